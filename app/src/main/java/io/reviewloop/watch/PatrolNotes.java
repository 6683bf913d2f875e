package io.reviewloop.watch;

import io.reviewloop.github.GitHub;
import io.reviewloop.rules.WatchPace;
import java.time.Instant;
import org.quartz.JobDataMap;

/** What one {@link Patrol} leaves for the next, on whichever node. Quartz stores it with the job. */
record PatrolNotes(JobDataMap stored) {
    private static final String PAID_UNTIL = "paidUntil ";
    private static final String SEARCHED = "searched ";
    private static final String SEARCHED_WIDELY = "searchedWidely ";
    private static final String WIDE_FROM = "wideFrom ";
    private static final String COMPLAINT = "complaint ";

    WatchPace paceOf(GitHub github) {
        return new WatchPace(time(PAID_UNTIL + github.name()));
    }

    void setPace(GitHub github, WatchPace pace) {
        stored.put(PAID_UNTIL + github.name(), pace.paidUntil().toString());
    }

    Instant lastSearch(String owner) {
        return time(SEARCHED + owner);
    }

    void setLastSearch(String owner, Instant time) {
        stored.put(SEARCHED + owner, time.toString());
    }

    WideSearch wideSearch(String owner) {
        return new WideSearch(time(SEARCHED_WIDELY + owner), time(WIDE_FROM + owner));
    }

    void setWideSearch(String owner, WideSearch search) {
        stored.put(SEARCHED_WIDELY + owner, search.lastAt().toString());
        stored.put(WIDE_FROM + owner, search.continueFrom().toString());
    }

    /** False if it is the same as the last, which need not be logged again. */
    boolean addComplaint(String owner, String complaint) {
        return !complaint.equals(stored.put(COMPLAINT + owner, (Object) complaint));
    }

    void removeComplaint(String owner) {
        stored.remove(COMPLAINT + owner);
    }

    private Instant time(String key) {
        return stored.containsKey(key) ? Instant.parse(stored.getString(key)) : Instant.EPOCH;
    }
}
