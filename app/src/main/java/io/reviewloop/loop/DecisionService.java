package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Problem;
import io.reviewloop.model.ProposalView;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import io.reviewloop.worker.Worker;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

/** The part of the facade through which people settle what is theirs: proposals, escalations and recaps. */
@Service
public class DecisionService {
    private static final int LONGEST_RATIONALE = 1500;

    private final Store store;
    private final Runs runs;
    private final Admission admission;
    private final Worker worker;
    private final Views views;
    private final Waker waker;

    DecisionService(Store store, Runs runs, Admission admission, Worker worker, Views views, Waker waker) {
        this.store = store;
        this.runs = runs;
        this.admission = admission;
        this.worker = worker;
        this.views = views;
        this.waker = waker;
    }

    /** What waits for approval, or what a dry run would have written. */
    public Optional<ProposalView> proposal(long loopId) {
        return Optional.ofNullable(runs.find(loopId).status().proposalId()).map(store.proposals()::view);
    }

    public LoopView approve(long loopId, String proposalId) {
        // The rules would not act on a lapsed approval anyway. Asking GitHub now lets the person know at once.
        Loop loop = awaiting(runs.find(loopId), proposalId);
        if (admission
                .headOf(loop)
                .filter(head -> !head.equals(store.proposals().view(proposalId).headOid()))
                .isPresent()) {
            waker.wake(loopId);
            throw conflict(
                    "That proposal has lapsed: the head has moved since. A new one follows; look at it before you approve.");
        }
        return views.of(thenWake(() -> {
            Loop locked = awaiting(runs.lock(loopId), proposalId);
            store.proposals().approve(proposalId);
            return runs.goOn(locked, "Approved by a person.");
        }));
    }

    public LoopView reject(long loopId, String proposalId) {
        return views.of(store.inTransaction(() -> {
            Loop loop = awaiting(runs.lock(loopId), proposalId);
            store.ledger(loop)
                    .changes(Change.State.PREPARED)
                    .forEach(change -> store.changes().discard(loop, change));
            store.proposals()
                    .view(proposalId)
                    .replies()
                    .forEach(reply -> store.findings().forgetJudgement(reply.findingId()));
            return runs.halt(
                    loop,
                    LoopState.PAUSED,
                    "A person rejected the round, and nothing of it was written. Resume to have it worked out again.");
        }));
    }

    private static Loop awaiting(Loop loop, String proposalId) {
        if (loop.status().state() != LoopState.AWAITING_APPROVAL) {
            throw conflict(
                    "Loop %d is %s, so that proposal has lapsed or was dealt with. Wait until the loop awaits approval again."
                            .formatted(loop.id(), loop.status().state()));
        }
        if (!proposalId.equals(loop.status().proposalId())) {
            throw conflict(
                    "That proposal has lapsed, and another has taken its place. Look at the new one, and answer that.");
        }
        return loop;
    }

    /** A paused loop keeps the decision until it is resumed; any other carries it out, even if it had ended. */
    public FindingView decide(long findingId, Action action, String rationale) {
        Decision decision = ruling(action, rationale);
        long loopId = store.findings()
                .loopOf(findingId)
                .orElseThrow(() -> new Problem(
                        Problem.Kind.NOT_FOUND,
                        "There is no finding %d. A loop's findings list their ids.".formatted(findingId)));
        // A loop that has ended is not watched, so the thread may have been discussed or resolved since.
        Snapshot snapshot = admission.snapshotOf(runs.find(loopId));
        checkStillOpen(snapshot, loopId, findingId);
        return FindingView.of(thenWake(() -> {
            Loop loop = runs.lock(loopId);
            Ledger ledger = store.ledger(loop);
            Finding finding = ledger.finding(findingId);
            checkDecidable(ledger, finding, action);
            ledger.changes(Change.State.PREPARED).stream()
                    .filter(finding::isIn)
                    .forEach(change -> store.changes().discard(loop, change));
            store.findings()
                    .rule(
                            finding,
                            decision,
                            snapshot.threadOf(finding)
                                    .flatMap(ReviewThread::latestByOthers)
                                    .orElse(null));
            if (loop.status().state() == LoopState.PAUSED) {
                runs.recount(loop);
            } else {
                runs.goOn(loop, "Carrying out a person's decision.");
            }
            return store.ledger(loop).finding(findingId);
        }));
    }

    private void checkStillOpen(Snapshot snapshot, long loopId, long findingId) {
        if (!snapshot.pullRequest().isOpen()) {
            throw conflict(
                    "The pull request is closed, so there is nothing to decide. Dismiss the loop, or reopen the pull request.");
        }
        Finding finding = store.ledger(runs.find(loopId)).finding(findingId);
        if (finding.remark().source() == Finding.Source.THREAD
                && snapshot.threadOf(finding).map(ReviewThread::resolved).orElse(true)) {
            store.inTransaction(() -> {
                Loop loop = runs.lock(loopId);
                store.findings()
                        .setStanding(
                                findingId,
                                new Finding.Standing(
                                        false,
                                        finding.standing().claim(),
                                        finding.standing().latest()));
                return runs.recount(loop);
            });
            throw conflict(
                    "That thread is resolved on GitHub, so it no longer needs you. To take it up again, reopen it and register the pull request again.");
        }
    }

    private static Decision ruling(Action action, String rationale) {
        if (action == Action.ESCALATE) {
            throw Problem.invalid("action must be FIX or DECLINE.");
        }
        if (action == Action.DECLINE && rationale.isBlank()) {
            throw Problem.invalid("A decline needs a reason, which is posted as the reply. Give it as the rationale.");
        }
        if (rationale.length() > LONGEST_RATIONALE) {
            throw Problem.invalid("The rationale has %d characters, and a reply quotes %d at most. Shorten it."
                    .formatted(rationale.length(), LONGEST_RATIONALE));
        }
        return new Decision(action, Rail.PERSON.id(), Prose.storable(rationale.strip()));
    }

    private void checkDecidable(Ledger ledger, Finding finding, Action action) {
        if (!finding.isDecidable()) {
            throw conflict(
                    "Finding %d is settled, or is being settled. To take it up again, reopen its thread on GitHub."
                            .formatted(finding.id()));
        }
        boolean pushUnderWay =
                ledger.openIntent() != null && ledger.openIntent().kind() == Intent.Kind.PUSH;
        if (pushUnderWay && finding.fix() != null && finding.commit() == null) {
            throw conflict(
                    "The fix for finding %d is being pushed, and may be on the branch already. Let the loop find that out first; resume it if it is not running."
                            .formatted(finding.id()));
        }
        if (action == Action.FIX && !worker.canFix(finding)) {
            throw conflict(
                    "The %s worker cannot make this fix, as the comment has no suggestion to apply. Fix it yourself, decline it, or set reviewloop.worker.command."
                            .formatted(worker.name()));
        }
    }

    /** Overrules the latest recap. */
    public LoopView giveVerdict(long loopId, Recap.Verdict verdict, List<Integer> revertRounds) {
        return views.of(thenWake(() -> {
            Loop loop = runs.lock(loopId);
            LoopState state = loop.status().state();
            if (store.recaps().of(loopId).isEmpty() || !(state.isRunning() || state.canResume())) {
                throw conflict("Loop %d has no recap that a verdict could change. Pause, stop or resume it instead."
                        .formatted(loopId));
            }
            checkRounds(loop, verdict, revertRounds);
            store.recaps().giveVerdict(loopId, verdict, revertRounds);
            if (verdict == Recap.Verdict.CONTINUE) {
                return state.canResume() ? runs.start(loop, loop.options(), "A person said to continue.") : loop;
            }
            if (verdict == Recap.Verdict.HAND_OFF && state == LoopState.HANDED_OFF) {
                // They have it already, and now they have said so.
                store.loops().dismiss(loopId);
                return loop;
            }
            // A loop that a person has halted stays halted, and meets the verdict if it is resumed.
            return state == LoopState.PAUSED || state == LoopState.STOPPED
                    ? loop
                    : runs.goOn(loop, "A person gave the verdict %s.".formatted(verdict));
        }));
    }

    private void checkRounds(Loop loop, Recap.Verdict verdict, List<Integer> revertRounds) {
        List<Integer> ours = store.ledger(loop).changes(Change.State.PUSHED).stream()
                .map(Change::round)
                .distinct()
                .toList();
        boolean reverts = verdict == Recap.Verdict.REVERT_AND_SHIP;
        if (reverts == revertRounds.isEmpty() || !new HashSet<>(ours).containsAll(revertRounds)) {
            throw Problem.invalid(
                    "revertRounds goes with REVERT_AND_SHIP only, and names rounds in which ReviewLoop pushed: %s."
                            .formatted(ours));
        }
    }

    private <T> T thenWake(Supplier<T> change) {
        T result = store.inTransaction(change);
        waker.wakeDue();
        return result;
    }

    private static Problem conflict(String message) {
        return new Problem(Problem.Kind.CONFLICT, message);
    }
}
