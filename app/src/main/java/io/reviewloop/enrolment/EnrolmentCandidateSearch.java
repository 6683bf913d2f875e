package io.reviewloop.enrolment;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.reviewloop.enrolment.EnrolmentStore.QueuedCandidate;
import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.EnrolmentCandidateClient;
import io.reviewloop.github.client.EnrolmentCandidateClient.Page;
import io.reviewloop.github.client.EnrolmentCandidateClient.ReadResult;
import io.reviewloop.github.client.EnrolmentCandidateClient.SearchHit;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.runtime.PassFailurePolicy;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Finds the pull requests that the watch rules should check, and passes them to {@link AutoEnroller}. */
@Component
class EnrolmentCandidateSearch {
    private static final Logger log = LoggerFactory.getLogger(EnrolmentCandidateSearch.class);

    /** GitHub's search index lags behind changes, so each search overlaps the previous one by this much. */
    private static final Duration OVERLAP = Duration.ofMinutes(10);

    /** A search returns at most a thousand results. */
    private static final int MAX_PAGES = 10;

    /** GitHub's timestamps have whole seconds, so for this long a second change can have the same one. */
    private static final Duration TIMESTAMP_SETTLE_TIME = Duration.ofSeconds(3);

    private static final int MAX_FAILURES = 10;

    private final EnrolmentStore store;
    private final AutoEnroller autoEnroller;
    private final Clock clock;

    /** Avoids reading a pull request again when searches overlap. Losing an entry only costs API points. */
    private final LoadingCache<SearchHit, AtomicBoolean> alreadyQueued =
            Caffeine.newBuilder().maximumSize(10_000).build(hit -> new AtomicBoolean());

    EnrolmentCandidateSearch(EnrolmentStore store, AutoEnroller autoEnroller, Clock clock) {

        this.store = store;
        this.autoEnroller = autoEnroller;
        this.clock = clock;
    }

    /** Runs one search for all watch rules of an owner, however many repositories they cover. */
    void search(WatchedOwner owner) {
        Instant startedAt = clock.instant();
        Instant from = owner.earliest(WatchRule.Active::searchFrom);
        Instant complete = startedAt.minus(OVERLAP);
        Instant upTo = searchSince(from, owner).filter(complete::isAfter).orElse(complete);
        for (WatchRule.Active each : owner.rules()) {
            store.markSearchedUpTo(each.rule(), upTo);
        }
        EnrolmentJobState jobState = owner.jobState();
        HourlyCatchUpSearch catchUp = jobState.catchUpSearch(owner.name());
        Instant catchUpFrom = catchUp.searchStart(owner.earliest(WatchRule.Active::since), startedAt);
        if (catchUp.isDue(startedAt) && catchUpFrom.isBefore(from)) {
            // Record the search first, so that one that keeps failing does not cost points at every poll.
            jobState.setCatchUpSearch(owner.name(), new HourlyCatchUpSearch(startedAt, catchUp.continueFrom()));
            Optional<Instant> resumeFrom = searchSince(catchUpFrom, owner).filter(from::isAfter);
            jobState.setCatchUpSearch(
                    owner.name(), new HourlyCatchUpSearch(startedAt, resumeFrom.orElse(Instant.EPOCH)));
        }
    }

    /** Queues the search results. If there were too many, returns the time from which to continue. */
    private Optional<Instant> searchSince(Instant from, WatchedOwner owner) {
        List<String> patterns = owner.rules().stream()
                .map(each -> each.rule().repository())
                .distinct()
                .toList();
        Instant startedAt = clock.instant();
        String repositories = patterns.size() == 1 ? patterns.get(0) : owner.name() + "/*";
        String cursor = null;
        for (int count = 1; ; count++) {
            String after = cursor;
            Page page = owner.callAndCharge(client -> client.search(repositories, from, after));
            page.hits().stream().filter(hit -> owner.covers(hit.ref())).forEach(hit -> enqueue(hit, startedAt));
            if (count == MAX_PAGES) {
                return Optional.of(nextSearchStart(page, from));
            }
            cursor = page.next();
            if (cursor == null) {
                return Optional.empty();
            }
        }
    }

    /** Continues a truncated search. The time always advances, even if a thousand changes share one second. */
    private static Instant nextSearchStart(Page last, Instant from) {
        return last.hits().stream()
                .map(SearchHit::updatedAt)
                .min(Comparator.naturalOrder())
                .filter(from::isBefore)
                .orElse(from.plusSeconds(1));
    }

    private void enqueue(SearchHit hit, Instant searched) {
        AtomicBoolean known = alreadyQueued.get(hit);
        if (!known.get()) {
            store.enqueue(hit.id(), hit.ref().owner(), clock.instant());
            known.set(hit.updatedAt().plus(TIMESTAMP_SETTLE_TIME).isBefore(searched));
        }
    }

    /** Processes one batch of queued candidates, and returns whether another should follow at once. */
    boolean processQueued(WatchedOwner owner) {
        List<QueuedCandidate> queued = store.listQueued(owner.name(), EnrolmentCandidateClient.BATCH_SIZE);
        if (queued.isEmpty()) {
            return false;
        }
        try {
            return processQueued(queued, owner) && queued.size() == EnrolmentCandidateClient.BATCH_SIZE;
        } catch (GitHubException e) {
            // Do not count this failure against any candidate, or an outage would use up their attempts.
            if (e.kind() == GitHubException.Kind.UNAVAILABLE && queued.size() > 1) {
                processQueued(Lists.randomHalfOf(queued), owner);
            }
            throw e;
        }
    }

    /** Returns whether all candidates were handled. */
    private boolean processQueued(List<QueuedCandidate> queued, WatchedOwner owner) {
        List<NodeId> ids = queued.stream().map(QueuedCandidate::nodeId).toList();
        ReadResult readResult = owner.callAndCharge(client -> client.read(ids));
        boolean allDone = true;
        for (QueuedCandidate entry : queued) {
            EnrolmentCandidate candidate = readResult.candidates().get(entry.nodeId());
            boolean done =
                    candidate == null ? !readResult.failed().contains(entry.nodeId()) : tryApplyRules(candidate, owner);
            recordResult(entry, done);
            allDone &= done;
        }
        return allDone;
    }

    private boolean tryApplyRules(EnrolmentCandidate candidate, WatchedOwner owner) {
        try {
            autoEnroller.applyRules(candidate, owner);
            return true;
        } catch (RuntimeException e) {
            PullRequestRef ref = candidate.pullRequest().ref();
            log.atWarn()
                    .setCause(PassFailurePolicy.isExpected(e) ? null : e)
                    .log("{}: the watch rules could not be applied. {}", ref, e.getMessage());
            return false;
        }
    }

    private void recordResult(QueuedCandidate entry, boolean done) {
        if (done) {
            store.remove(entry);
            return;
        }
        EnrolmentOutcome.FAILED.count();
        if (entry.failures() + 1 < MAX_FAILURES) {
            store.recordFailure(entry);
        } else {
            log.warn(
                    "The watch rules skip {} until it changes again, after {} failures.", entry.nodeId(), MAX_FAILURES);
            store.remove(entry);
        }
    }
}
