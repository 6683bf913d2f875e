package io.reviewloop.loop.simulation;

import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Step;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.function.Predicate;

/**
 * Simulates what a person can tell the service to do: control a loop, decide a finding, or give a verdict. Each method
 * returns false if the service would reject the request.
 */
record SimulatedLoopControls(SimulatedGitHub simulatedGitHub, InMemoryLoopStore inMemoryLoopStore) {
    private LoopState state() {
        return inMemoryLoopStore.status.state();
    }

    boolean interrupt(LoopState state) {
        return inMemoryLoopStore.read().loop().isLive() && setState(state);
    }

    boolean resume() {
        if (!state().canResume()) {
            return false;
        }
        if (isHandedOver()) {
            if (!cancelReverts()) {
                return false;
            }
            if (inMemoryLoopStore.status.reason().contains("resume to go on with")) {
                inMemoryLoopStore.changes.stream()
                        .filter(change -> change.state == Change.State.PUSHED)
                        .forEach(change -> change.baseline = null);
            }
            if (inMemoryLoopStore.recaps.stream().anyMatch(recap -> !recap.letsLoopGoOn())) {
                inMemoryLoopStore.setVerdict(Recap.Verdict.CONTINUE, true, List.of(), false);
            }
        }
        return startRun();
    }

    boolean register(Loop.Options options) {
        if (!state().hasEnded() || simulatedGitHub.state != PullRequest.State.OPEN || !startRun()) {
            return false;
        }
        inMemoryLoopStore.options = options;
        return true;
    }

    boolean decide(SimulatedFindingRow finding, Action action) {
        boolean beingPushed =
                inMemoryLoopStore.read().isPushUnconfirmed() && finding.fix != null && finding.fix.awaitsPush();
        SimulatedThread thread = simulatedGitHub.threads.get(finding.remark.key());
        if (!finding.read().isDecidable() || beingPushed || (thread != null && thread.resolved)) {
            return false;
        }
        inMemoryLoopStore.prepared().filter(finding::isIn).ifPresent(inMemoryLoopStore::discard);
        finding.decideManually(
                new Decision(action, BuiltInRule.PERSON.id(), "A person said so."),
                thread == null ? null : thread.asRead().latestByOthers().orElse(null));
        return state() == LoopState.PAUSED || activate();
    }

    boolean accept() {
        List<SimulatedFindingRow> open = inMemoryLoopStore.findings.stream()
                .filter(row -> row.read().isAboutWholeReview() && row.read().is(Action.ESCALATE))
                .toList();
        open.forEach(row -> decide(row, Action.DECLINE));
        return !open.isEmpty();
    }

    boolean approve(Step.AwaitApproval waiting) {
        if (state() != LoopState.AWAITING_APPROVAL
                || !waiting.proposal().headOid().equals(simulatedGitHub.head())) {
            return false;
        }
        inMemoryLoopStore.approved.add(waiting.proposal());
        return activate();
    }

    boolean reject(Step.AwaitApproval waiting) {
        if (state() != LoopState.AWAITING_APPROVAL || !cancelReverts()) {
            return false;
        }
        inMemoryLoopStore.prepared().ifPresent(inMemoryLoopStore::discard);
        waiting.findings()
                .forEach(finding -> inMemoryLoopStore.finding(finding.id()).clearJudgement());
        return setState(LoopState.PAUSED);
    }

    boolean giveVerdict(Recap.Verdict verdict, List<Integer> rounds) {
        boolean reverts = verdict == Recap.Verdict.REVERT_AND_SHIP;
        if (inMemoryLoopStore.recaps.isEmpty()
                || !(state().isRunning() || state().canResume())
                || reverts == rounds.isEmpty()
                || !(reverts ? orderReverts(change -> rounds.contains(change.round)) : cancelReverts())) {
            return false;
        }
        inMemoryLoopStore.setVerdict(verdict, true, rounds, false);
        if (verdict == Recap.Verdict.CONTINUE) {
            return !state().canResume() || startRun();
        }
        return (!reverts && state() == LoopState.HANDED_OFF) || activateUnlessHalted();
    }

    boolean revertLatest() {
        List<Change> latest = inMemoryLoopStore.read().latestFixes();
        return state() != LoopState.CLOSED
                && inMemoryLoopStore.options.mode() != Mode.DRY_RUN
                && !latest.isEmpty()
                && orderReverts(change -> latest.contains(change.read()) || change.fate == Change.RevertState.TO_REVERT)
                && activateUnlessHalted();
    }

    boolean orderReverts(Predicate<SimulatedChangeRow> filter) {
        if (inMemoryLoopStore.read().isPushUnconfirmed()) {
            return false;
        }
        inMemoryLoopStore.prepared().ifPresent(inMemoryLoopStore::discard);
        inMemoryLoopStore
                .activeFixes()
                .forEach(change ->
                        change.fate = filter.test(change) ? Change.RevertState.TO_REVERT : Change.RevertState.STANDING);
        return true;
    }

    private boolean cancelReverts() {
        return inMemoryLoopStore.activeFixes().stream().noneMatch(change -> change.fate == Change.RevertState.TO_REVERT)
                || orderReverts(change -> false);
    }

    private boolean isHandedOver() {
        return state() == LoopState.HANDED_OFF
                && inMemoryLoopStore
                        .prepared()
                        .filter(change -> !change.reverts.isEmpty())
                        .isEmpty();
    }

    private boolean startRun() {
        if (state() == LoopState.SHIPPED) {
            Recap last = inMemoryLoopStore.recaps.get(inMemoryLoopStore.recaps.size() - 1);
            inMemoryLoopStore.setVerdict(last.verdict(), last.byPerson(), last.revertRounds(), true);
        }
        inMemoryLoopStore.run++;
        inMemoryLoopStore.runStartedAt = simulatedGitHub.now;
        // What happens next must be later than the start of the run.
        simulatedGitHub.now = simulatedGitHub.now.plusSeconds(1);
        inMemoryLoopStore.findings.stream()
                .filter(finding -> finding.decision != null && finding.decision.citesRule(BuiltInRule.NO_MODEL))
                .forEach(finding -> finding.decision = null);
        return activate();
    }

    private boolean activateUnlessHalted() {
        return state() == LoopState.PAUSED || state() == LoopState.STOPPED || activate();
    }

    private boolean activate() {
        inMemoryLoopStore.obstacle = null;
        return setState(LoopState.ACTIVE);
    }

    private boolean setState(LoopState state) {
        inMemoryLoopStore.status = inMemoryLoopStore.status.with(state, Phase.IDLE, "A person said so.");
        return true;
    }
}
