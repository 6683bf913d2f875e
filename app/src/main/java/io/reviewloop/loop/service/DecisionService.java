package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.ManualActions;
import io.reviewloop.loop.precedent.PrecedentRecorder;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.steps.ManualDecisionHandler;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lets people decide escalated findings, give verdicts on recaps, and request reverts. */
@Service
public record DecisionService(
        LoopDatabase database,
        LoopLifecycle lifecycle,
        PullRequestLookup lookups,
        ManualDecisionHandler decisions,
        PrecedentRecorder precedents,
        LoopViewFactory views,
        PassScheduler scheduler,
        LoopAuthorizer authorizer) {

    /** A paused loop acts on the decision when it is resumed. Any other acts on it now, even if it had ended. */
    public FindingView decide(Requester requester, long findingId, Action action, String rationale) {
        Decision decision = ManualDecisionHandler.decision(action, rationale, requester.asActor());
        Supplier<Problem> notFound = () ->
                Problem.notFound("There is no finding %d. `reviewloop status` shows the ids of those that need you."
                        .formatted(findingId));
        long loopId = database.findings().findLoopId(findingId).orElseThrow(notFound);
        Loop loop = authorizer.require(requester, Permission.WRITE, loopId, notFound);
        // The thread may have been discussed or resolved since the loop's last pass.
        Snapshot snapshot = lookups.fetchSnapshot(loop);
        checkStillOpen(snapshot, loopId, findingId);
        return FindingView.of(commitAndWake(() -> {
            Loop locked = lifecycle.lock(loopId);
            if (locked.status().state() == LoopState.PAUSED) {
                // A running pass may have read the thread before its latest comment. If it stored that state after the
                // decision, the comment would seem to be newer than the decision, and would overrule it.
                lifecycle.restartPass(locked);
            }
            return decisions.apply(locked, snapshot, findingId, decision, requester.asActor());
        }));
    }

    private void checkStillOpen(Snapshot snapshot, long loopId, long findingId) {
        if (!snapshot.pullRequest().isOpen()) {
            throw Problem.conflict(
                    "The pull request is closed, so there is nothing to decide. To go on, reopen it on GitHub.");
        }
        Finding finding = database.load(lifecycle.find(loopId)).finding(findingId);
        if (finding.remark().hasThread()
                && snapshot.threadOf(finding).map(ReviewThread::resolved).orElse(true)) {
            database.runInTransaction(() -> {
                Loop loop = lifecycle.lock(loopId);
                var closed = new Finding.ThreadState(
                        false,
                        finding.threadState().claim(),
                        finding.threadState().latest());
                database.recordUnfenced(loopId, List.of(new FindingEvent.ThreadStateChanged(findingId, closed)));
                lifecycle.recountNeedsYou(loop);
            });
            throw Problem.conflict(
                    "That thread is resolved on GitHub, so it no longer needs you. To have it answered again, reopen it and run the loop again.");
        }
    }

    /** Overrides the verdict of the latest recap. */
    public LoopView giveVerdict(Requester requester, long loopId, Recap.Verdict verdict, List<Integer> revertRounds) {
        authorizer.requireWrite(requester, loopId);
        return views.of(commitAndWake(() -> {
            Loop loop = lifecycle.lock(loopId);
            LoopState state = loop.status().state();
            StoredLoop stored = database.load(loop);
            database.recordUnfenced(
                    loopId, ManualActions.giveVerdict(stored, verdict, revertRounds, requester.asActor()));
            precedents.recordRevertRequest(
                    stored, change -> revertRounds.contains(change.round()), requester.asActor());
            database.audit(
                    loopId,
                    requester
                            .auditEvent("Gave the verdict %s.".formatted(verdict))
                            .with("rounds", revertRounds.isEmpty() ? null : revertRounds));

            if (verdict == Recap.Verdict.CONTINUE) {
                return state.canResume()
                        ? lifecycle.start(
                                loop,
                                loop.options(),
                                "Continuing, as %s said to."
                                        .formatted(requester.asActor().publicName()))
                        : loop;
            }
            if (verdict == Recap.Verdict.HAND_OFF && state == LoopState.HANDED_OFF) {
                // The loop is already handed off, and the person has now acknowledged that.
                database.loops().dismiss(loopId);
                return loop;
            }
            return continueUnlessStopped(
                    loop,
                    "Carrying out the verdict of %s on the recap."
                            .formatted(requester.asActor().publicName()));
        }));
    }

    /** A loop that a person paused or stopped stays that way, and acts on the request when it is resumed. */
    private Loop continueUnlessStopped(Loop loop, String reason) {
        LoopState state = loop.status().state();
        return state == LoopState.PAUSED || state == LoopState.STOPPED
                ? lifecycle.updateCause(loop, new Cause.WaitsForResume(new Cause.Working(reason)))
                : lifecycle.continueRun(loop, reason);
    }

    /** A null {@code commit} means our latest, together with any attempt to fix the checks that it broke. */
    public LoopView revert(Requester requester, long loopId, @Nullable String commit) {
        authorizer.requireWrite(requester, loopId);
        return views.of(commitAndWake(() -> {
            Loop loop = lifecycle.lock(loopId);
            StoredLoop stored = database.load(loop);
            List<Change> changes = ManualActions.changesToRevert(stored, commit);
            database.recordUnfenced(loopId, ManualActions.revert(stored, changes));
            precedents.recordRevertRequest(stored, changes::contains, requester.asActor());
            database.audit(
                    loopId,
                    requester
                            .auditEvent("Asked for a revert.")
                            .with(
                                    "commits",
                                    changes.stream().map(Change::commit).toList()));
            return continueUnlessStopped(loop, "A person asked to have our commit reverted.");
        }));
    }

    private <T> T commitAndWake(Supplier<T> change) {
        T result = database.inTransaction(change);
        scheduler.wakeDue();
        return result;
    }
}
