package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Everything that a rule may read. */
record RuleInput(Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
    Loop loop() {
        return stored.loop();
    }

    CommitId head() {
        return snapshot.head();
    }

    int round() {
        return stored.roundAt(snapshot);
    }

    ReviewerRoles roles() {
        return snapshot.listed().roles();
    }

    RepositorySettings settings() {
        return policy.repository();
    }

    List<Finding> findings(Predicate<Finding> test) {
        return stored.findings(test);
    }

    boolean hasFinding(Predicate<Finding> test) {
        return stored.findings().stream().anyMatch(test);
    }

    LoopPolicy.Limits limits() {
        return policy.limits();
    }

    /** What a {@code reviewloop run} continues from. */
    Optional<CarriedState> earlier() {
        return Optional.ofNullable(policy.earlier());
    }

    /** Whether an earlier {@code reviewloop run} has counted this head as a round. */
    boolean wasCountedEarlier(String head) {
        return earlier()
                .filter(state -> state.reviews().countedHeads().contains(head))
                .isPresent();
    }

    Duration backoff(int failures) {
        return limits().backoff().after(failures);
    }

    int run() {
        return loop().run();
    }

    Mode mode() {
        return loop().options().mode();
    }

    boolean singleIteration() {
        return loop().options().singleIteration();
    }

    boolean follows() {
        return loop().options().follow();
    }

    boolean isRunning() {
        return loop().status().state().isRunning();
    }

    PullRequest pullRequest() {
        return snapshot.pullRequest();
    }

    /** {@link SnapshotObserver} has stored this for every running loop. */
    PullRequestTracking tracking() {
        return requireNonNull(loop().tracking());
    }

    Optional<Change> preparedChange() {
        return Lists.last(stored.changes(Change.State.PREPARED));
    }

    /** Returns our latest push, if its commit is the head. */
    Optional<Change> ownPushAtHead() {
        return stored.lastPush().filter(push -> snapshot.head().equals(push.commit()));
    }

    StoredReview seen(Review review) {
        return stored.seen(review).orElseThrow();
    }

    /** When to check again for a write that GitHub does not show yet. */
    Instant nextReadBack(Instant writtenAt) {
        return Collections.min(List.of(now.plus(backoff(1)), writtenAt.plus(limits().readLag())));
    }

    /** Returns a wait step, or empty if {@code until} has already passed. */
    Optional<Step> waitUntil(Instant until, Cause.Waiting cause) {
        return now.isBefore(until) ? Optional.of(new Step.Wait(cause, until)) : Optional.empty();
    }

    static Optional<Step> handOff(Cause.HandOff cause) {
        return Optional.of(new Step.HandOff(cause));
    }

    String reviewerName() {
        return snapshot.reviewer().name();
    }

    /** Counts this run's pushes, without reverts and without repairs of checks that we broke. */
    long countFixPushesInRun() {
        return stored.changes(Change.State.PUSHED).stream()
                .filter(push -> push.run() == run() && !push.isRevert() && !stored.repairsFailedCheck(push))
                .count();
    }

    /** Where each reviewer stood at the last pass. Empty if that pass saw another head. */
    List<ReviewerStatus> storedReviewersOnHead() {
        var tracking = loop().tracking();
        return tracking != null && tracking.head().equals(head()) ? tracking.reviewers() : List.of();
    }

    List<ReviewRequest> requestsForHead(String reviewer) {
        return stored.requests().stream()
                .filter(request ->
                        request.reviewer().equals(reviewer) && request.headOid().equals(head()))
                .toList();
    }

    /** The requests to Copilot that no review has answered, oldest first. */
    List<ReviewRequest> unansweredRequests() {
        return unansweredRequests(reviewerName());
    }

    List<ReviewRequest> unansweredRequests(String reviewer) {
        return stored.requests().stream()
                .filter(request ->
                        request.answeredBy() == null && request.reviewer().equals(reviewer))
                .toList();
    }

    Set<NodeId> storedReviewIds() {
        return stored.reviews().stream().map(StoredReview::id).collect(Collectors.toSet());
    }

    /** Whether the snapshot has a review by Copilot that is not stored yet. */
    boolean hasNewReview() {
        return !storedReviewIds()
                .containsAll(snapshot.reviews().stream().map(Review::id).toList());
    }
}
