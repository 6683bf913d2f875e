package io.reviewloop.loop.events;

import static java.util.Objects.requireNonNull;

import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Recap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a person's or an agent's request into events, or throws a {@link Problem} if the loop's state forbids it. */
public final class ManualActions {

    private ManualActions() {}

    /** Resuming after a hand-off overrules whatever caused it. The caller then starts a new run. */
    public static List<LoopEvent> resume(StoredLoop stored, Actor actor) {
        // A prepared revert that only waits for a branch rule to be lifted is still finished.
        if (stored.loop().status().state() != LoopState.HANDED_OFF
                || stored.changes(Change.State.PREPARED).stream().anyMatch(Change::isRevert)) {
            return List.of();
        }
        List<LoopEvent> events = cancelReverts(stored);
        stored.changes().stream()
                .filter(Change::checksReported)
                .forEach(change -> events.add(new ChangeEvent.BaselineChanged(change.id(), null)));
        if (stored.recaps().stream().anyMatch(recap -> !recap.letsLoopGoOn())) {
            events.add(new RunEvent.VerdictGiven(Recap.Verdict.CONTINUE, List.of(), actor.agent()));
        }
        return events;
    }

    /** {@code latest} is the latest comment by a person in the finding's thread. */
    public static List<LoopEvent> decide(
            StoredLoop stored, Finding finding, Decision decision, Finding.@Nullable Quote latest) {
        if (finding.isDecidedByRule(BuiltInRule.CHANGES_REQUESTED)) {
            throw Problem.conflict(
                    "Only its reviewer can lift a request for changes. Ask them to look again, or dismiss the review on GitHub.");
        }
        if (!finding.isDecidable()) {
            throw Problem.conflict(
                    "That finding is settled, or is being settled. To take it up again, reopen its thread on GitHub.");
        }
        if (stored.isPushUnconfirmed() && finding.fix() != null && finding.fix().awaitsPush()) {
            throw Problem.conflict(
                    "That finding's fix is being pushed, and may be on the branch already. Let the loop find that out first; resume it if it is not running.");
        }
        List<LoopEvent> events = StepOutcomes.discardPrepared(stored, change -> change.includes(finding));
        events.add(new FindingEvent.DecidedManually(finding.id(), decision, latest));
        return events;
    }

    /** Returns the open doubts and advice of the reviews that a person could have read at this time. */
    public static List<Finding> findingsToAccept(StoredLoop stored, Instant at) {
        List<NodeId> reviews = stored.reviews().stream()
                .filter(review -> !review.submittedAt().isAfter(at))
                .map(StoredReview::id)
                .toList();
        List<Finding> open = stored.findings(finding -> finding.isAboutWholeReview()
                && finding.is(Action.ESCALATE)
                && reviews.contains(finding.remark().reviewId()));
        if (open.isEmpty()) {
            throw Problem.invalid("There is no doubt or advice to accept.");
        }
        return open;
    }

    /** {@code findingIds} are the findings that the proposal would have answered. */
    public static List<LoopEvent> rejectProposal(StoredLoop stored, List<Long> findingIds) {
        List<LoopEvent> events = cancelReverts(stored);
        events.addAll(StepOutcomes.discardPrepared(stored, change -> true));
        findingIds.forEach(id -> events.add(new FindingEvent.ProposalRejected(id)));
        return events;
    }

    public static List<LoopEvent> giveVerdict(
            StoredLoop stored, Recap.Verdict verdict, List<Integer> revertRounds, Actor actor) {
        LoopState state = stored.loop().status().state();
        if (stored.recaps().isEmpty() || !(state.isRunning() || state.canResume())) {
            throw Problem.conflict(
                    "The loop of %s has no recap that a verdict could change. Pause, stop or resume it instead."
                            .formatted(stored.loop().ref()));
        }
        List<Integer> pushedRounds =
                stored.unrevertedFixes().stream().map(Change::round).distinct().toList();
        boolean reverts = verdict == Recap.Verdict.REVERT_AND_SHIP;
        if (reverts && !pushedRounds.containsAll(revertRounds)) {
            throw Problem.invalid(
                    "Only rounds in which ReviewLoop pushed can be reverted, and each only once. Choose from these: %s."
                            .formatted(pushedRounds));
        }
        if (reverts == revertRounds.isEmpty()) {
            throw Problem.invalid(
                    "revertRounds goes with REVERT_AND_SHIP only, and names rounds in which ReviewLoop pushed: %s."
                            .formatted(pushedRounds));
        }
        List<LoopEvent> events = reverts
                ? StepOutcomes.scheduleReverts(stored, change -> revertRounds.contains(change.round()))
                : cancelReverts(stored);
        events.add(new RunEvent.VerdictGiven(verdict, revertRounds, actor.agent()));
        return events;
    }

    /** Returns the change with this commit, or else the latest. An attempt to repair its checks is included. */
    public static List<Change> changesToRevert(StoredLoop stored, @Nullable String commit) {
        Loop loop = stored.loop();
        if (loop.status().state() == LoopState.CLOSED || loop.options().mode() == Mode.DRY_RUN) {
            throw Problem.conflict(
                    "The loop of %s is closed or a dry run, and so writes nothing. Revert by hand, or run the loop again in a mode that writes."
                            .formatted(loop.ref()));
        }
        Predicate<Change> matchesCommit = change -> commit == null
                || (commit.length() >= 7
                        && requireNonNull(change.commit()).value().startsWith(commit));
        List<Change> changes = stored.latestFixes().stream().anyMatch(matchesCommit)
                ? stored.latestFixes()
                : stored.unrevertedFixes().stream().filter(matchesCommit).toList();
        if (changes.isEmpty()) {
            List<String> choices = stored.unrevertedFixes().stream()
                    .map(change -> requireNonNull(change.commit()).abbreviated())
                    .toList();
            throw Problem.conflict("The loop of %s has no such commit to revert. %s"
                    .formatted(
                            loop.ref(),
                            choices.isEmpty()
                                    ? "It reverts only commits that it pushed, and each only once."
                                    : "Choose from these: %s.".formatted(String.join(", ", choices))));
        }
        return changes;
    }

    /** Adds these changes to those that are to be reverted already. */
    public static List<LoopEvent> revert(StoredLoop stored, List<Change> changes) {
        return StepOutcomes.scheduleReverts(stored, change -> changes.contains(change) || isToRevert(change));
    }

    private static List<LoopEvent> cancelReverts(StoredLoop stored) {
        return stored.unrevertedFixes().stream().anyMatch(ManualActions::isToRevert)
                ? StepOutcomes.scheduleReverts(stored, change -> false)
                : new ArrayList<>();
    }

    private static boolean isToRevert(Change change) {
        return change.revertState() == Change.RevertState.TO_REVERT;
    }
}
