package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Observation;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a loop does while it is paused or has ended: it keeps "needs you" true, and knows when to wake. */
final class Vigil {
    private static final Pattern NEED_YOU = Pattern.compile("^\\d+ needs? you\\. ");

    private Vigil() {}

    static Step decide(Situation at) {
        Status status = at.ledger().loop().status();
        if (!at.pullRequest().isOpen()) {
            // A proof is worth keeping, and a person's stop stands.
            boolean unfinished = status.state() == LoopState.PAUSED || status.state() == LoopState.HANDED_OFF;
            boolean wouldWake = status.watch() == Watch.REOPENING || status.watch() == Watch.READY || isFollowing(at);
            return unfinished || wouldWake
                    ? close(at, wouldWake)
                    : new Step.Remain(status.state(), status.proof(), Watch.NONE, status.reason());
        }
        return news(at, status).<Step>map(Step.Wake::new).orElseGet(() -> remain(at, status));
    }

    /** People close and reopen a pull request just to have its checks run again. */
    static Step close(Situation at, boolean goesOnIfReopened) {
        if (at.pullRequest().state() == PullRequest.State.MERGED) {
            return new Step.Close(Watch.NONE, "The pull request was merged.");
        }
        return goesOnIfReopened && at.mode() != Mode.DRY_RUN
                ? new Step.Close(Watch.REOPENING, "The pull request was closed. If it is reopened, the loop goes on.")
                : new Step.Close(Watch.NONE, "The pull request was closed.");
    }

    private static boolean isFollowing(Situation at) {
        return at.follows() && at.ledger().loop().status().state() == LoopState.CONVERGED;
    }

    private static Optional<String> news(Situation at, Status status) {
        if (status.watch() == Watch.REOPENING) {
            return Optional.of("The pull request was reopened.");
        }
        if (status.watch() == Watch.READY && !at.pullRequest().draft()) {
            return Optional.of("The pull request is ready for review.");
        }
        if (status.watch() == Watch.CHECKS && AfterPush.haveRecovered(at)) {
            return Optional.of("The checks have passed.");
        }
        boolean reviewed =
                at.snapshot().reviews().size() > at.ledger().reviews().size();
        if (at.follows() && status.state() == LoopState.HANDED_OFF && reviewed && Requests.wasRefused(at)) {
            return Optional.of("Copilot has reviewed.");
        }
        if (!isFollowing(at)) {
            return Optional.empty();
        }
        if (!at.snapshot().head().equals(at.sighting().head())) {
            return Optional.of("There is a new push.");
        }
        if (!at.pullRequest().baseBranch().equals(at.sighting().baseBranch())) {
            return Optional.of("The base branch has changed.");
        }
        boolean said = Intake.everything(at).stream()
                .anyMatch(news -> news instanceof Observation.NewFinding || news instanceof Observation.Reopened);
        List<Long> announced = requireNonNull(status.proof()).escalated();
        boolean claimed = !at.ledger()
                .findings(finding -> finding.needsYou() && !announced.contains(finding.id()))
                .isEmpty();
        return reviewed || said || claimed ? Optional.of("There is a new review or comment.") : Optional.empty();
    }

    private static Step remain(Situation at, Status status) {
        String reason = status.proof() == null
                ? status.reason()
                : Convergence.withNeedsYou(at, NEED_YOU.matcher(status.reason()).replaceFirst(""));
        return new Step.Remain(status.state(), status.proof(), status.watch(), reason);
    }
}
