package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Change;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Policy;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Review;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** All that a rule may look at. */
record Situation(Snapshot snapshot, Ledger ledger, Policy policy, Instant now) {
    Policy.Limits limits() {
        return policy.limits();
    }

    Duration backoff(int failures) {
        return limits().backoff().after(failures);
    }

    int run() {
        return ledger.loop().run();
    }

    Mode mode() {
        return ledger.loop().options().mode();
    }

    boolean singleIteration() {
        return ledger.loop().options().singleIteration();
    }

    boolean follows() {
        return ledger.loop().options().follow();
    }

    boolean isRunning() {
        return ledger.loop().status().state().isRunning();
    }

    PullRequest pullRequest() {
        return snapshot.pullRequest();
    }

    /** {@link Intake} has recorded one for every loop that is running. */
    Sighting sighting() {
        return requireNonNull(ledger.loop().sighting());
    }

    Optional<Change> prepared() {
        return Lists.last(ledger.changes(Change.State.PREPARED));
    }

    /** The push of ours that the head is, if it is one. */
    Optional<Change> ourHead() {
        return ledger.lastPush().filter(push -> snapshot.head().equals(push.commit()));
    }

    String shortHead() {
        return snapshot.head().abbreviated();
    }

    SeenReview seen(Review review) {
        return ledger.seen(review).orElseThrow();
    }

    List<Change> pushesInThisRun() {
        return ledger.changes(Change.State.PUSHED).stream()
                .filter(change -> change.run() == run())
                .toList();
    }

    /** When to look again for a write that GitHub does not show yet. */
    Instant nextReadBack(Instant writtenAt) {
        return Collections.min(List.of(now.plus(backoff(1)), writtenAt.plus(limits().readLag())));
    }

    /** A wait, unless its time has come already. */
    Optional<Step> waitUntil(Instant until, Step.Cause cause, String reason) {
        return now.isBefore(until) ? Optional.of(new Step.Wait(cause, until, reason)) : Optional.empty();
    }

    static Optional<Step> handOff(String reason) {
        return Optional.of(new Step.HandOff(reason));
    }
}
