package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Step;
import java.time.Instant;
import java.util.Optional;

/** Giving way to what people do to the branch: their pushes, conflicts and drafts. */
final class GivingWay {
    private GivingWay() {}

    /** The pull request as this snapshot shows it, in the light of the earlier ones. */
    static Sighting sight(Situation at) {
        PullRequest now = at.pullRequest();
        Sighting before = requireNonNullElse(at.ledger().loop().sighting(), Sighting.first(now, at.now()));
        boolean sameRun = before.run() == at.run();
        boolean sameHead = before.head().equals(now.headOid());
        // A review that is under way is of the old diff too.
        int reviewsSoFar = at.snapshot().reviews().size() + reviewsUnderWay(at);
        return new Sighting(
                at.run(),
                now.headOid(),
                sameHead ? before.headSince() : at.now(),
                sameRun && (before.headMoved() || !sameHead),
                now.baseBranch(),
                before.baseBranch().equals(now.baseBranch()) ? before.staleReviews() : reviewsSoFar,
                now.draft() && (before.runsAsDraft() || !sameRun),
                now.merging().mergeable() != PullRequest.Mergeable.UNKNOWN
                        ? null
                        : requireNonNullElse(sameHead ? before.undecidedSince() : null, at.now()),
                // Every push to the base makes it undecided for a moment, which must not let a step through.
                now.merging().mergeable() == PullRequest.Mergeable.CONFLICTING
                        || (now.merging().mergeable() == PullRequest.Mergeable.UNKNOWN
                                && before.conflicted()
                                && sameHead
                                && before.baseBranch().equals(now.baseBranch())),
                at.snapshot().checks().state() == Checks.State.UNKNOWN,
                AfterPush.judged(at).orElse(before.judgedPush()),
                at.policy().builds().warnings());
    }

    /** The list of requested reviewers can empty while Copilot works, so the requests on record count too. */
    private static int reviewsUnderWay(Situation at) {
        int arrived = at.snapshot().reviews().size() - at.ledger().reviews().size();
        return Math.max(
                at.snapshot().copilotRequested() ? 1 : 0, Requests.accepted(at).size() - arrived);
    }

    static Optional<Step> draft(Situation at) {
        return at.pullRequest().draft() && !at.sighting().runsAsDraft()
                ? Optional.of(
                        new Step.Pause(
                                "The pull request was turned into a draft. Mark it ready for review, or resume the loop to work on the draft."))
                : Optional.empty();
    }

    static Optional<Step> quietPeriod(Situation at) {
        if (!at.sighting().headMoved()
                || at.ourHead().isPresent()
                || at.ledger().isPushUnconfirmed()) {
            return Optional.empty();
        }
        return at.waitUntil(
                at.sighting().headSince().plus(at.limits().quietPeriod()),
                Step.Cause.QUIET,
                "Somebody has pushed. Waiting until the branch has been quiet for %s; nothing is wanted from you."
                        .formatted(Prose.duration(at.limits().quietPeriod())));
    }

    static Optional<Step> inspect(Situation at) {
        CommitId since = at.ledger().loop().inspectedHead();
        return since == null
                        || since.equals(at.snapshot().head())
                        || at.ledger().standingFixes().isEmpty()
                        || at.ledger().isPushUnconfirmed()
                ? Optional.empty()
                : Optional.of(
                        new Step.Inspect(since, "Checking that our fixes are still in %s.".formatted(at.shortHead())));
    }

    /** The probe sees a push to the head. A push to the base can clear it too, so there is a deadline as well. */
    static Optional<Step> conflict(Situation at) {
        if (at.mode() == Mode.DRY_RUN || !at.sighting().conflicted()) {
            return Optional.empty();
        }
        return Optional.of(new Step.Wait(
                Step.Cause.CONFLICT,
                at.now().plus(at.backoff(at.sighting().undecidedSince() == null ? 6 : 3)),
                "The pull request conflicts with %s, and ReviewLoop never merges or rebases. Resolve the conflict, and the loop goes on by itself."
                        .formatted(at.pullRequest().baseBranch())));
    }

    /** If it turns out to conflict, a review is wasted and a proof misleads. GitHub may never say, so this wait is short. */
    static Optional<Step> conflictUndecided(Situation at) {
        Instant since = at.sighting().undecidedSince();
        return since == null || !at.now().isBefore(since.plus(at.backoff(5)))
                ? Optional.empty()
                : at.waitUntil(
                        at.now().plus(at.backoff(1)),
                        Step.Cause.READ_BACK,
                        "Waiting for GitHub to say whether the pull request has conflicts.");
    }
}
