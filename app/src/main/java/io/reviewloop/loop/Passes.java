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
import io.reviewloop.rules.Intake;
import io.reviewloop.rules.Rules;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/** One pass over a loop: observe, decide, act and record, until there is nothing to do but wait or end. */
@Component
class Passes {
    /** If a pass dies without a trace, the next one is due after this. */
    static final Duration LEASE = Duration.ofMinutes(1);

    private static final Logger log = LoggerFactory.getLogger(Passes.class);
    /** Far more than any pull request needs: only a step that gets nowhere reaches it. */
    private static final int MOST_STEPS = 1000;

    private static final int MOST_CRASHES = 5;
    private static final Duration STALE = Duration.ofSeconds(5);

    private final GitHubs githubs;
    private final Store store;
    private final Repositories repositories;
    private final Steps steps;
    private final Proposing proposing;
    private final Outsourcing outsourcing;
    private final Progress progress;
    private final StatusComment statusComment;
    private final WorkSlots slots;
    private final RepositoryTurns turns;
    private final Recovery recovery;
    private final Waker waker;
    private final Policy.Limits limits;
    private final Clock clock;

    Passes(
            GitHubs githubs,
            Store store,
            Repositories repositories,
            Steps steps,
            Proposing proposing,
            Outsourcing outsourcing,
            Progress progress,
            StatusComment statusComment,
            WorkSlots slots,
            RepositoryTurns turns,
            Recovery recovery,
            Waker waker,
            Policy.Limits limits,
            Clock clock) {
        this.githubs = githubs;
        this.store = store;
        this.repositories = repositories;
        this.steps = steps;
        this.proposing = proposing;
        this.outsourcing = outsourcing;
        this.progress = progress;
        this.statusComment = statusComment;
        this.slots = slots;
        this.turns = turns;
        this.recovery = recovery;
        this.waker = waker;
        this.limits = limits;
        this.clock = clock;
    }

    void run(long loopId) {
        Loop loop = null;
        try {
            loop = claim(loopId).orElse(null);
            if (loop != null) {
                pass(loop);
            }
        } catch (RuntimeException e) {
            if (!DatabaseOutage.explains(e)) {
                throw e;
            }
            log.warn("Loop {} was interrupted. {}", loopId, DatabaseOutage.MESSAGE);
            // A pass that was claimed counts as unfinished: a database that fails each result must not buy model runs
            // for ever.
            waker.wakeAt(
                    loopId, clock.instant().plus(limits.backoff().after(loop == null ? 1 : loop.unfinishedPasses())));
        }
    }

    private Optional<Loop> claim(long loopId) {
        try {
            return store.loops().claim(loopId, clock.instant(), clock.instant().plus(LEASE));
        } catch (IllegalArgumentException | JacksonException e) {
            log.error("Loop {} cannot be read", loopId, e);
            store.loops()
                    .handOffUnread(
                            loopId,
                            "This loop's row in the database cannot be read; the service's log has the details. Mend it, then resume.",
                            clock.instant());
            return Optional.empty();
        }
    }

    private void pass(Loop loop) {
        boolean gaveWay = false;
        try {
            gaveWay = !turns.run(loop, () -> reconcileOrRecover(loop));
        } catch (Store.Superseded e) {
            log.debug("{}: this pass was superseded", loop.ref());
        }
        if (gaveWay) {
            store.loops().giveWay(loop.id());
        } else {
            store.loops().release(loop.id());
        }
    }

    /** False if it found no work slot. */
    private boolean reconcileOrRecover(Loop loop) {
        try {
            reconcile(loop);
        } catch (CancellationException e) {
            store.fenced(loop, () -> store.timers().setDue(loop.id(), clock.instant()));
        } catch (WorkSlots.NoneFree e) {
            progress.awaitSlot(store.reload(loop), clock.instant().plus(WorkSlots.LONGEST_WAIT));
            return false;
        } catch (RuntimeException | StackOverflowError e) {
            if (e instanceof Store.Superseded || DatabaseOutage.explains(e)) {
                throw e;
            }
            recovery.from(e, loop);
        }
        return true;
    }

    private void reconcile(Loop loop) {
        if (loop.unfinishedPasses() > MOST_CRASHES) {
            throw Problem.invalid(
                    "The service or its database died %d times in a row while working on this loop, and each try may cost a model run. Check the log, memory and disk, then resume."
                            .formatted(MOST_CRASHES));
        }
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
            Ledger ledger = observe(loop, snapshot, policy, now);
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
            progress.begin(ledger, step);
            outsourcing.carryOut(step, new Context(snapshot, ledger, requireNonNull(base)), steps::carryOut);
            progress.succeeded(ledger.loop());
        }
        throw Problem.invalid(
                "The loop took %d steps without coming to rest, which is a fault in ReviewLoop. Report it with the service's log."
                        .formatted(MOST_STEPS));
    }

    private Ledger observe(Loop loop, Snapshot snapshot, Policy policy, Instant now) {
        Ledger ledger = store.reload(loop);
        List<Observation> observations = Intake.observe(snapshot, ledger, policy, now);
        if (observations.isEmpty()) {
            return ledger;
        }
        store.record(loop, observations, clock.instant());
        return store.reload(loop);
    }
}
