package io.reviewloop.facade;

import static java.util.Objects.requireNonNull;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.RevertOrders;
import io.reviewloop.loop.Rulings;
import io.reviewloop.loop.Runs;
import io.reviewloop.loop.Views;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Recap;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The part of the facade through which people settle what is theirs: escalations, recaps and reverts. */
@Service
public class DecisionService {

    private final Store store;
    private final Runs runs;
    private final Lookups lookups;
    private final Rulings rulings;
    private final RevertOrders reverts;
    private final Views views;
    private final Waker waker;
    private final Permits permits;

    DecisionService(
            Store store,
            Runs runs,
            Lookups lookups,
            Rulings rulings,
            RevertOrders reverts,
            Views views,
            Waker waker,
            Permits permits) {
        this.store = store;
        this.runs = runs;
        this.lookups = lookups;
        this.rulings = rulings;
        this.reverts = reverts;
        this.views = views;
        this.waker = waker;
        this.permits = permits;
    }

    /** A paused loop keeps the decision until it is resumed; any other carries it out, even if it had ended. */
    public FindingView decide(Requester who, long findingId, Action action, String rationale) {
        Decision decision = Rulings.decision(action, rationale, who.asActor());
        Supplier<Problem> unknown = () ->
                Problem.notFound("There is no finding %d. A loop's findings list their ids.".formatted(findingId));
        long loopId = store.findings().loopOf(findingId).orElseThrow(unknown);
        Loop loop = permits.require(who, Permission.WRITE, loopId, unknown);
        // The thread may have been discussed or resolved since the loop last looked.
        Snapshot snapshot = lookups.snapshotOf(loop);
        checkStillOpen(snapshot, loopId, findingId);
        return FindingView.of(
                thenWake(() -> rulings.rule(runs.lock(loopId), snapshot, findingId, decision, who.asActor())));
    }

    private void checkStillOpen(Snapshot snapshot, long loopId, long findingId) {
        if (!snapshot.pullRequest().isOpen()) {
            throw Problem.conflict(
                    "The pull request is closed, so there is nothing to decide. Dismiss the loop, or reopen the pull request.");
        }
        Finding finding = store.ledger(runs.find(loopId)).finding(findingId);
        if (finding.remark().hasThread()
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
            throw Problem.conflict(
                    "That thread is resolved on GitHub, so it no longer needs you. To take it up again, reopen it and register the pull request again.");
        }
    }

    /** Overrules the latest recap. */
    public LoopView giveVerdict(Requester who, long loopId, Recap.Verdict verdict, List<Integer> revertRounds) {
        permits.write(who, loopId);
        return views.of(thenWake(() -> {
            Loop loop = runs.lock(loopId);
            LoopState state = loop.status().state();
            if (store.recaps().of(loopId).isEmpty() || !(state.isRunning() || state.canResume())) {
                throw Problem.conflict(
                        "Loop %d has no recap that a verdict could change. Pause, stop or resume it instead."
                                .formatted(loopId));
            }
            checkRounds(loop, verdict, revertRounds);
            store.recaps().giveVerdict(loopId, verdict, revertRounds, who.asActor());
            store.journal()
                    .add(
                            loopId,
                            who.did("Gave the verdict %s.".formatted(verdict))
                                    .with("rounds", revertRounds.isEmpty() ? null : revertRounds));
            if (verdict == Recap.Verdict.REVERT_AND_SHIP) {
                reverts.place(store.ledger(loop), change -> revertRounds.contains(change.round()));
            } else {
                reverts.cancel(store.ledger(loop));
            }
            if (verdict == Recap.Verdict.CONTINUE) {
                return state.canResume()
                        ? runs.start(
                                loop,
                                loop.options(),
                                "Continuing, as %s said to."
                                        .formatted(who.asActor().inPublic()))
                        : loop;
            }
            if (verdict == Recap.Verdict.HAND_OFF && state == LoopState.HANDED_OFF) {
                // They have it already, and now they have said so.
                store.loops().dismiss(loopId);
                return loop;
            }
            return carryOut(
                    loop, "The verdict of %s is %s.".formatted(who.asActor().inPublic(), verdict));
        }));
    }

    /** A loop that a person has halted stays halted, and meets the order if it is resumed. */
    private Loop carryOut(Loop loop, String reason) {
        LoopState state = loop.status().state();
        return state == LoopState.PAUSED || state == LoopState.STOPPED
                ? runs.remind(loop, reason + " That waits until the loop is resumed.")
                : runs.goOn(loop, reason);
    }

    /** With no {@code commit}, our latest. A try at mending its checks goes with it. */
    public LoopView revert(Requester who, long loopId, @Nullable String commit) {
        permits.write(who, loopId);
        return views.of(thenWake(() -> {
            Loop loop = runs.lock(loopId);
            Ledger ledger = store.ledger(loop);
            if (loop.status().state() == LoopState.CLOSED || loop.options().mode() == Mode.DRY_RUN) {
                throw Problem.conflict(
                        "Loop %d is closed or a dry run, and so writes nothing. Revert by hand, or register the pull request again."
                                .formatted(loopId));
            }
            Predicate<Change> named = change -> commit == null
                    || (commit.length() >= 7
                            && requireNonNull(change.commit()).value().startsWith(commit));
            List<Change> changes = ledger.latestFixes().stream().anyMatch(named)
                    ? ledger.latestFixes()
                    : ledger.standingFixes().stream().filter(named).toList();
            if (changes.isEmpty()) {
                throw Problem.conflict(
                        "Loop %d has no such commit to revert. Its rounds list the commits that it pushed; each can be reverted once."
                                .formatted(loopId));
            }
            reverts.place(ledger, change -> changes.contains(change) || change.fate() == Change.Fate.TO_REVERT);
            store.journal()
                    .add(
                            loopId,
                            who.did("Asked for a revert.")
                                    .with(
                                            "commits",
                                            changes.stream().map(Change::commit).toList()));
            return carryOut(loop, "A person asked to have our commit reverted.");
        }));
    }

    private void checkRounds(Loop loop, Recap.Verdict verdict, List<Integer> revertRounds) {
        List<Integer> ours = store.ledger(loop).standingFixes().stream()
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
}
