package io.reviewloop.enrolment;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.client.EnrolmentCandidateClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.runtime.PassFailurePolicy;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Finds the pull requests that the watch rules should check, and passes them to {@link AutoEnroller}. */
@Component
class EnrolmentCandidateSearch {
    private static final Logger log = LoggerFactory.getLogger(EnrolmentCandidateSearch.class);

    /** GitHub's search index lags behind changes, so each search overlaps the previous one by this much. */
    private static final Duration OVERLAP = Duration.ofMinutes(10);

    /** A search returns at most a thousand results. */
    private static final int MAX_PAGES = 10;

    /**
     * GitHub's timestamps have whole seconds, so until this long has passed a second change can have the same
     * timestamp.
     */
    private static final Duration TIMESTAMP_SETTLE_TIME = Duration.ofSeconds(3);

    private static final int MAX_FAILURES = 10;

    private final GitHubClientRegistry githubs;
    private final EnrolmentStore enrolmentStore;
    private final AutoEnroller autoEnroller;
    private final Clock clock;

    /** Avoids reading a pull request again when searches overlap. Losing an entry only costs API points. */
    private final ConcurrentLruCache<EnrolmentCandidateClient.SearchHit, AtomicBoolean> alreadyQueued =
            new ConcurrentLruCache<>(10_000, searchHit -> new AtomicBoolean());

    EnrolmentCandidateSearch(
            GitHubClientRegistry githubs, EnrolmentStore enrolmentStore, AutoEnroller autoEnroller, Clock clock) {
        this.githubs = githubs;
        this.enrolmentStore = enrolmentStore;
        this.autoEnroller = autoEnroller;
        this.clock = clock;
    }

    /** Runs one search for all watch rules of an owner, however many repositories they cover. */
    void search(String owner, List<WatchRule.Active> rules, ApiCostMeter apiCostMeter, EnrolmentJobState jobState) {
        Instant startedAt = clock.instant();
        Instant from = earliest(rules, WatchRule.Active::searchFrom);
        Instant complete = startedAt.minus(OVERLAP);
        Instant upTo = searchSince(from, owner, rules, apiCostMeter)
                .filter(complete::isAfter)
                .orElse(complete);
        for (WatchRule.Active each : rules) {
            enrolmentStore.markSearchedUpTo(each.rule(), upTo);
        }
        HourlyCatchUpSearch wide = jobState.hourlyCatchUpSearch(owner);
        Instant wideFrom = wide.searchStart(earliest(rules, WatchRule.Active::since), startedAt);
        if (wide.isDue(startedAt) && wideFrom.isBefore(from)) {
            // Record the catch-up search before running it, so that one that keeps failing does not cost points at
            // every poll.
            jobState.setWideSearch(owner, new HourlyCatchUpSearch(startedAt, wide.continueFrom()));
            Optional<Instant> resumeFrom = searchSince(wideFrom, owner, rules, apiCostMeter);
            jobState.setWideSearch(
                    owner,
                    new HourlyCatchUpSearch(
                            startedAt, resumeFrom.filter(from::isAfter).orElse(Instant.EPOCH)));
        }
    }

    private static Instant earliest(List<WatchRule.Active> rules, Function<WatchRule.Active, Instant> time) {
        return rules.stream().map(time).min(Comparator.naturalOrder()).orElseThrow();
    }

    /** Queues the search results. If there were too many, returns the time from which to continue. */
    private Optional<Instant> searchSince(
            Instant from, String owner, List<WatchRule.Active> rules, ApiCostMeter apiCostMeter) {
        List<String> patterns =
                rules.stream().map(each -> each.rule().repository()).distinct().toList();
        Instant startedAt = clock.instant();
        String repositories = patterns.size() == 1 ? patterns.get(0) : owner + "/*";
        List<EnrolmentCandidateClient.Page> pages = new ArrayList<>();
        String cursor = null;
        do {
            String after = cursor;
            EnrolmentCandidateClient.Page page = apiCostMeter.callAndCharge(
                    () -> githubs.clientFor(owner).candidateClient().search(repositories, from, after));
            page.hits().stream()
                    .filter(searchHit ->
                            rules.stream().anyMatch(each -> each.rule().covers(searchHit.ref())))
                    .forEach(searchHit -> cue(searchHit, startedAt));
            pages.add(page);
            cursor = page.next();
        } while (cursor != null && pages.size() < MAX_PAGES);

        return pages.size() < MAX_PAGES
                ? Optional.empty()
                : Optional.of(nextSearchStart(pages.get(MAX_PAGES - 1), from));
    }

    /**
     * Returns where to continue after a truncated search. The time always advances, even if a thousand changes share
     * one second.
     */
    private static Instant nextSearchStart(EnrolmentCandidateClient.Page last, Instant from) {
        return last.hits().stream()
                .map(EnrolmentCandidateClient.SearchHit::updatedAt)
                .min(Comparator.naturalOrder())
                .filter(from::isBefore)
                .orElse(from.plusSeconds(1));
    }

    private void cue(EnrolmentCandidateClient.SearchHit searchHit, Instant searched) {
        AtomicBoolean known = alreadyQueued.get(searchHit);
        if (!known.get()) {
            enrolmentStore.cue(searchHit.id(), searchHit.ref().owner(), clock.instant());
            known.set(searchHit.updatedAt().plus(TIMESTAMP_SETTLE_TIME).isBefore(searched));
        }
    }

    /**
     * Processes one batch of the owner's queued candidates, and returns whether another batch should follow
     * immediately.
     */
    boolean processQueued(String owner, List<WatchRule.Active> rules, ApiCostMeter apiCostMeter) {
        List<EnrolmentStore.QueuedCandidate> queued =
                enrolmentStore.listQueued(owner, EnrolmentCandidateClient.BATCH_SIZE);
        if (queued.isEmpty()) {
            return false;
        }
        try {
            return processQueued(queued, owner, rules, apiCostMeter)
                    && queued.size() == EnrolmentCandidateClient.BATCH_SIZE;
        } catch (GitHubException e) {
            // Do not count this failure against any candidate, or an outage would use up their attempts.
            if (e.kind() == GitHubException.Kind.UNAVAILABLE && queued.size() > 1) {
                processQueued(Lists.randomHalfOf(queued), owner, rules, apiCostMeter);
            }
            throw e;
        }
    }

    /** Returns whether all candidates were handled. */
    private boolean processQueued(
            List<EnrolmentStore.QueuedCandidate> queued,
            String owner,
            List<WatchRule.Active> rules,
            ApiCostMeter apiCostMeter) {
        List<NodeId> ids =
                queued.stream().map(EnrolmentStore.QueuedCandidate::nodeId).toList();
        EnrolmentCandidateClient.ReadResult readResult = apiCostMeter.callAndCharge(
                () -> githubs.clientFor(owner).candidateClient().read(ids));
        boolean allDone = true;
        for (EnrolmentStore.QueuedCandidate queuedCandidate : queued) {
            EnrolmentCandidate candidate = readResult.candidates().get(queuedCandidate.nodeId());
            boolean done = candidate == null
                    ? !readResult.failed().contains(queuedCandidate.nodeId())
                    : tryApplyRules(candidate, rules, apiCostMeter);
            recordResult(queuedCandidate, done);
            allDone &= done;
        }
        return allDone;
    }

    private boolean tryApplyRules(
            EnrolmentCandidate candidate, List<WatchRule.Active> rules, ApiCostMeter apiCostMeter) {
        try {
            autoEnroller.applyRules(candidate, rules, apiCostMeter::addPoint);
            return true;
        } catch (RuntimeException e) {
            log.atWarn()
                    .setCause(PassFailurePolicy.isExpected(e) ? null : e)
                    .log(
                            "{}: the watch rules could not be applied. {}",
                            candidate.pullRequest().ref(),
                            e.getMessage());
            return false;
        }
    }

    private void recordResult(EnrolmentStore.QueuedCandidate queuedCandidate, boolean done) {
        if (done) {
            enrolmentStore.remove(queuedCandidate);
            return;
        }
        EnrolmentOutcome.FAILED.count();
        if (queuedCandidate.failures() + 1 < MAX_FAILURES) {
            enrolmentStore.recordFailure(queuedCandidate);
        } else {
            log.warn(
                    "The watch rules pass over {} until it changes again, after {} failures.",
                    queuedCandidate.nodeId(),
                    MAX_FAILURES);
            enrolmentStore.remove(queuedCandidate);
        }
    }
}
