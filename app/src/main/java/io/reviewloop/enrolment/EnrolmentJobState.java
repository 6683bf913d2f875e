package io.reviewloop.enrolment;

import io.reviewloop.github.client.GitHubClient;
import java.time.Instant;
import org.quartz.JobDataMap;

/** What one run of {@link EnrolmentJob} leaves for the next, on any node. Quartz stores it with the job. */
record EnrolmentJobState(JobDataMap jobData) {
    private static final String PAID_UNTIL = "paidUntil ";
    private static final String SEARCHED = "searched ";
    private static final String CAUGHT_UP = "searchedWidely ";
    private static final String CATCH_UP_FROM = "wideFrom ";
    private static final String LAST_ERROR = "complaint ";

    EnrolmentRateLimiter paceOf(GitHubClient github) {
        return new EnrolmentRateLimiter(time(PAID_UNTIL + github.name()));
    }

    void setPace(GitHubClient github, EnrolmentRateLimiter pace) {
        jobData.put(PAID_UNTIL + github.name(), pace.paidUntil().toString());
    }

    Instant lastSearch(String owner) {
        return time(SEARCHED + owner);
    }

    void setLastSearch(String owner, Instant time) {
        jobData.put(SEARCHED + owner, time.toString());
    }

    HourlyCatchUpSearch catchUpSearch(String owner) {
        return new HourlyCatchUpSearch(time(CAUGHT_UP + owner), time(CATCH_UP_FROM + owner));
    }

    void setCatchUpSearch(String owner, HourlyCatchUpSearch search) {
        jobData.put(CAUGHT_UP + owner, search.lastAt().toString());
        jobData.put(CATCH_UP_FROM + owner, search.continueFrom().toString());
    }

    /** Stores the owner's latest error. Returns false if it equals the previous one, so that it is not logged again. */
    boolean recordError(String owner, String errorMessage) {
        return !errorMessage.equals(jobData.put(LAST_ERROR + owner, (Object) errorMessage));
    }

    void clearError(String owner) {
        jobData.remove(LAST_ERROR + owner);
    }

    private Instant time(String key) {
        return jobData.containsKey(key) ? Instant.parse(jobData.getString(key)) : Instant.EPOCH;
    }
}
