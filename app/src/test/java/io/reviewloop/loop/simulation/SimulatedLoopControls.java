package io.reviewloop.loop.simulation;

import io.reviewloop.github.PullRequest;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ManualActions;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Recap;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/**
 * Simulates what a person can tell the service to do: control a loop, decide a finding, or give a verdict. Each method
 * returns false if the service would reject the request.
 */
record SimulatedLoopControls(SimulatedGitHub github, InMemoryLoopStore store) {

    private static final Actor PERSON = Actor.person("teammate");

    boolean interrupt(LoopState state) {
        return store.loop().isLive() && setState(state);
    }

    boolean resume(Instant requestedAt) {
        return store.state().canResume()
                && record(stored -> ManualActions.resume(stored, PERSON))
                && startRun(store.loop().options(), requestedAt);
    }

    boolean register(Loop.Options options, Instant requestedAt) {
        return store.state().hasEnded() && github.state == PullRequest.State.OPEN && startRun(options, requestedAt);
    }

    boolean decide(Finding finding, Action action) {
        SimulatedThread thread = github.threads.get(finding.remark().key());
        Finding.Quote latest =
                thread == null ? null : thread.asRead().latestByOthers().orElse(null);
        var decision = new Decision(action, BuiltInRule.PERSON.id(), "A person said so.");
        return (thread == null || !thread.resolved)
                && record(stored -> ManualActions.decide(stored, stored.finding(finding.id()), decision, latest))
                && (store.state() == LoopState.PAUSED || setState(LoopState.ACTIVE));
    }

    boolean accept(Instant at) {
        try {
            return ManualActions.findingsToAccept(store.read(), at).stream()
                    .allMatch(finding -> decide(finding, Action.DECLINE));
        } catch (Problem rejected) {
            return false;
        }
    }

    boolean approve(Step.AwaitApproval waiting) {
        return store.state() == LoopState.AWAITING_APPROVAL
                && waiting.proposal().headOid().equals(github.head())
                && store.approved.add(waiting.proposal())
                && setState(LoopState.ACTIVE);
    }

    boolean reject(Step.AwaitApproval waiting) {
        List<Long> findingIds = waiting.findings().stream().map(Finding::id).toList();
        return store.state() == LoopState.AWAITING_APPROVAL
                && record(stored -> ManualActions.rejectProposal(stored, findingIds))
                && setState(LoopState.PAUSED);
    }

    boolean giveVerdict(Recap.Verdict verdict, List<Integer> rounds) {
        return record(stored -> ManualActions.giveVerdict(stored, verdict, rounds, PERSON))
                && switch (verdict) {
                    case CONTINUE ->
                        !store.state().canResume() || startRun(store.loop().options(), github.now);
                    case HAND_OFF -> store.state() == LoopState.HANDED_OFF || continueUnlessStopped();
                    case REVERT_AND_SHIP -> continueUnlessStopped();
                };
    }

    boolean revertLatest() {
        return record(stored -> ManualActions.revert(stored, ManualActions.changesToRevert(stored, null)))
                && continueUnlessStopped();
    }

    private boolean record(Function<StoredLoop, List<LoopEvent>> action) {
        try {
            store.record(action.apply(store.read()));
            return true;
        } catch (Problem rejected) {
            return false;
        }
    }

    private boolean startRun(Loop.Options options, Instant requestedAt) {
        store.record(new RunEvent.Started(options, requestedAt));
        // What happens next must be later than the start of the run.
        github.now = github.now.plusSeconds(1);
        return setState(LoopState.ACTIVE);
    }

    private boolean continueUnlessStopped() {
        return store.state() == LoopState.PAUSED || store.state() == LoopState.STOPPED || setState(LoopState.ACTIVE);
    }

    private boolean setState(LoopState state) {
        store.setStatus(
                store.loop().status().with(state, Phase.IDLE, new Cause.Working("A person said so.")),
                state != LoopState.ACTIVE);
        return true;
    }
}
