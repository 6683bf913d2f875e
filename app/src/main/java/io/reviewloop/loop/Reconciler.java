package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Step;
import io.reviewloop.rules.AfterRestore;
import io.reviewloop.rules.Intake;
import io.reviewloop.rules.ReadLag;
import io.reviewloop.rules.Rules;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Observe, decide, act and record, until there is nothing to do but wait or end. */
@Component
record Reconciler(
        GitHubs githubs,
        Store store,
        Repositories repositories,
        Steps steps,
        Proposing proposing,
        Outsourcing outsourcing,
        Progress progress,
        StatusComment statusComment,
        WorkSlots slots,
        Policy.Limits limits,
        Clock clock) {
    /** Far more than any pull request needs: only a step that gets nowhere reaches it. */
    private static final int MOST_STEPS = 1000;

    private static final Duration STALE = Duration.ofSeconds(5);

    void reconcile(Loop loop) {
        Repositories.Base base = null;
        PullRequest basedOn = null;
        for (int count = 0; count < MOST_STEPS; count++) {
            slots.checkNotStopping();
            Instant taken = clock.instant();
            GitHub.Look look = githubs.of(loop.ref()).look(loop.nodeId());
            store.timers().noteLook(loop.id(), look.pulse(), look.points());
            Snapshot snapshot = look.snapshot();
            // The base branch of a closed pull request may be gone, and its rules no longer matter.
            PullRequest pullRequest = snapshot.pullRequest();
            if (pullRequest.isOpen() && (basedOn == null || !basedOn.hasBaseOf(pullRequest))) {
                basedOn = pullRequest;
                base = repositories.baseOf(pullRequest, snapshot.baseTip());
                // A first fetch can take minutes, which is too long to go on trusting the snapshot.
                if (clock.instant().isAfter(taken.plus(STALE))) {
                    continue;
                }
            }
            var policy = base == null
                    ? new Policy(limits, RepositoryRules.DEFAULTS, Policy.Builds.HERE)
                    : new Policy(limits, base.rules(), base.builds());
            Instant now = clock.instant();
            Ledger known = store.reload(loop);
            ReadLag.Result lag = ReadLag.check(
                    store.intents().unseenSince(loop.id(), ReadLag.horizon(taken, limits)),
                    snapshot,
                    known,
                    policy,
                    now);
            if (!lag.seen().isEmpty()) {
                store.intents().markSeen(lag.seen());
            }
            if (lag.pause().isPresent()) {
                progress.rest(known, lag.pause().get());
                return;
            }
            Ledger ledger = observe(known, snapshot, policy, now);
            Step step = Rules.decide(snapshot, ledger, policy, now);
            if (step instanceof Step.Converge || step instanceof Step.RequestReview) {
                new Context(snapshot, ledger, requireNonNull(base)).branch().confirmAt(snapshot.head());
            }
            Optional<Step.Wait> forAgent = outsourcing.waitInsteadOf(step, snapshot, loop);
            if (forAgent.isPresent()) {

                progress.rest(ledger, forAgent.get());
                return;
            }
            if (step instanceof Step.Rest rest) {
                statusComment.update(snapshot, ledger, rest);
                if (rest instanceof Step.Propose propose) {
                    proposing.keep(propose, ledger, policy.repository());
                }

                progress.rest(ledger, rest);
                return;
            }
            if (!AfterRestore.allows(step) && store.loops().runPredatesRestore(loop.id())) {
                throw Problem.conflict(AfterRestore.REASON);
            }
            progress.begin(ledger, step);
            outsourcing.carryOut(step, new Context(snapshot, ledger, requireNonNull(base)), steps::carryOut);
            progress.succeeded(ledger.loop());
        }
        throw Problem.invalid(
                "The loop took %d steps without coming to rest, which is a fault in ReviewLoop. Report it with the service's log."
                        .formatted(MOST_STEPS));
    }

    private Ledger observe(Ledger ledger, Snapshot snapshot, Policy policy, Instant now) {
        Loop loop = ledger.loop();
        List<Observation> observations = Intake.observe(snapshot, ledger, policy, now);
        if (observations.isEmpty()) {
            return ledger;
        }
        store.record(loop, observations, clock.instant());
        return store.reload(loop);
    }
}
