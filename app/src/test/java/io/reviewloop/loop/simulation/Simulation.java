package io.reviewloop.loop.simulation;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Observation;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.loop.Status;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.rules.ReadLagRules;
import io.reviewloop.loop.rules.SnapshotObserver;
import io.reviewloop.loop.steps.FailedPasses;
import io.reviewloop.platform.Backoff;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One random history of a pull request: first a period of random events, and then a calm period in which the loop must
 * end.
 */
public final class Simulation {
    private static final int EVENTFUL_PASSES = 10;
    private static final int MAX_CALM_PASSES = 160;
    private static final int MAX_STEPS_PER_PASS = 60;

    /** The signature of {@code Rules.decide}. */
    public interface Decider {
        Step decide(Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now);
    }

    /** The steps that the loop took, and the faults that it encountered. */
    public record Outcome(List<Step> steps, Set<SimulatedFault> faultsMet) {}

    /** A separate type, because a parallel stream would wrap a plain AssertionError and lose its message. */
    private static final class InvariantViolation extends AssertionError {
        InvariantViolation(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private record LogEntry(Instant at, Object event) {
        @Override
        public String toString() {
            return event instanceof Step step
                    ? "%s    %s: %s".formatted(at, step.getClass().getSimpleName(), step.reason())
                    : "%s  %s".formatted(at, event);
        }
    }

    private final List<LogEntry> entries = new ArrayList<>();
    private final SimulatedGitHub simulatedGitHub = new SimulatedGitHub();
    private final Decider decider;
    private final SeededRandom seededRandom;
    private final LoopPolicy policy;
    private final SimulatedReviewer reviewer;
    private final SimulatedWorker worker;
    private int failures;
    private InMemoryLoopStore inMemoryLoopStore;
    private InvariantChecker invariantChecker;
    private Step finalStep;
    private boolean eventful = true;

    private Simulation(long seed, Decider decider) {
        this.decider = decider;
        seededRandom = new SeededRandom(seed);
        policy = policy();
        reviewer = new SimulatedReviewer(simulatedGitHub, seededRandom);
        worker = new SimulatedWorker(simulatedGitHub, seededRandom);
        if (seededRandom.percent(35)) {
            int longest = (int) policy.limits().readLag().toSeconds() - 1;
            simulatedGitHub.lagInSeconds = () -> seededRandom.oneOf(List.of(0, 3, 15, 15, 60, longest));
        }
    }

    /** Runs one simulation. If a step breaks an invariant, the error contains the history up to that step. */
    public static Outcome run(long seed, Decider decider) {
        var simulation = new Simulation(seed, decider);
        try {
            simulation.run();
        } catch (AssertionError | RuntimeException e) {
            throw new InvariantViolation(
                    "Seed %d: %s. Play it again with -Dsimulation.seed=%d%n%s"
                            .formatted(
                                    seed,
                                    e.getMessage(),
                                    seed,
                                    simulation.entries.stream()
                                            .map(LogEntry::toString)
                                            .collect(joining("\n"))),
                    e);
        }
        List<Step> steps = simulation.entries.stream()
                .map(LogEntry::event)
                .filter(Step.class::isInstance)
                .map(Step.class::cast)
                .toList();
        return new Outcome(steps, simulation.simulatedGitHub.faultsMet);
    }

    /** The limits are low, so that short histories reach them. */
    private LoopPolicy policy() {
        var limits = new LoopPolicy.Limits(
                Duration.ofMinutes(20),
                Duration.ofHours(1),
                new Backoff(Duration.ofSeconds(5)),
                Duration.ofMinutes(2),
                seededRandom.between(2, 5),
                seededRandom.between(2, 5),
                null,
                Duration.ofMinutes(2),
                Duration.ofMinutes(4),
                new LoopPolicy.SpendCaps(
                        seededRandom.percent(20) ? 4 : 50, seededRandom.percent(15) ? Double.valueOf(3) : null),
                new PrivacyPolicy(false, List.of()));
        var rules = new RepositorySettings(
                BuildCommands.UNSTATED,
                RepositorySettings.Unverified.PUSH,
                List.of(),
                seededRandom.oneOf(List.of(RepositorySettings.HumanThreads.values())),
                RepositorySettings.Suggestions.SPELLING,
                RepositorySettings.MergeGuard.ON,
                seededRandom.percent(50) ? List.of("build") : List.of(),
                null,
                List.of(),
                Map.of());
        return new LoopPolicy(limits, rules, new LoopPolicy.Builds(seededRandom.percent(8), List.of(), null));
    }

    private Loop.Options options() {
        Mode mode = seededRandom.percent(75)
                ? Mode.AUTO
                : seededRandom.oneOf(List.of(Mode.APPROVE, Mode.APPROVE, Mode.DRY_RUN));
        return new Loop.Options(mode, seededRandom.percent(12), null, seededRandom.percent(40), false);
    }

    private void run() {
        simulatedGitHub.reviewsOnPush = seededRandom.percent(30);
        simulatedGitHub.autoMerge = seededRandom.percent(10);
        simulatedGitHub.lockedFork = seededRandom.percent(4);
        simulatedGitHub.build = seededRandom.oneOf(
                List.of(Checks.State.NONE, Checks.State.PASSED, Checks.State.PASSED, Checks.State.UNKNOWN));
        log(policy.limits());
        log("ruleset " + simulatedGitHub.reviewsOnPush + ", auto-merge " + simulatedGitHub.autoMerge + ", checks "
                + simulatedGitHub.build);
        while (seededRandom.percent(35)) {
            simulatedGitHub.startReview(true);
            log(reviewer.answerOldestRequest());
        }
        register();
        for (int count = 0; count < EVENTFUL_PASSES; count++) {
            pass();
            betweenPasses();
        }
        eventful = false;
        simulatedGitHub.mergeable = PullRequest.Mergeable.MERGEABLE;
        log("all is calm from here on");
        for (int count = 0; count == 0 || inMemoryLoopStore.status.state().isRunning(); count++) {
            InvariantChecker.failIf(count == MAX_CALM_PASSES, "a run that does not end");
            pass();
            betweenPasses();
        }
    }

    private void register() {
        inMemoryLoopStore = new InMemoryLoopStore(simulatedGitHub, options());
        invariantChecker = new InvariantChecker(simulatedGitHub, policy.limits());
        log(inMemoryLoopStore.options);
    }

    /** Runs one pass, and handles a failure as the real service does. */
    private void pass() {
        finalStep = null;
        try {
            reconcile();
        } catch (SimulatedStepExecutor.NoResponseException e) {
            log(e.getMessage());
        } catch (RuntimeException e) {
            Step.EndOfPass next =
                    FailedPasses.stepAfter(e, ++failures, policy.limits().backoff(), simulatedGitHub.now);
            log(next);
            if (inMemoryLoopStore.status.state().isRunning()) {
                inMemoryLoopStore.status = Status.during(next, inMemoryLoopStore.read());
                finalStep = next;
            }
        }
    }

    /** Mirrors the real reconciler, with people acting between any two steps. */
    private void reconcile() {
        for (int count = 0;
                inMemoryLoopStore.status.state().isRunning() || inMemoryLoopStore.status.watch() != MonitoringMode.NONE;
                count++) {
            InvariantChecker.failIf(count == MAX_STEPS_PER_PASS, "a pass that does not come to rest");
            Snapshot snapshot =
                    simulatedGitHub.snapshot(eventful && seededRandom.percent(1) && seededRandom.percent(25));
            StoredLoop stored = inMemoryLoopStore.read();
            Step step = awaitOurWrites(snapshot, stored).orElse(null);
            if (step == null) {
                List<Observation> news = SnapshotObserver.observe(snapshot, stored, policy, simulatedGitHub.now);
                news.forEach(inMemoryLoopStore::record);
                stored = news.isEmpty() ? stored : inMemoryLoopStore.read();
                step = decider.decide(snapshot, stored, policy, simulatedGitHub.now);
            }
            log(step);
            invariantChecker.check(step, inMemoryLoopStore);
            boolean onlyMonitors = step instanceof Step.Wait
                    && !inMemoryLoopStore.status.state().isRunning();
            if (step.changesStatus() && !onlyMonitors) {
                inMemoryLoopStore.status = Status.during(step, stored);
            }
            if (step instanceof Step.HandOff handOff) {
                handOff.unjudged().forEach(id -> inMemoryLoopStore.finding(id).handedOff = true);
            }
            if (step instanceof Step.EndOfPass) {
                finalStep = step;
                return;
            }
            new SimulatedStepExecutor(simulatedGitHub, inMemoryLoopStore, seededRandom, worker, invariantChecker)
                    .execute((Step.Executable) step, stored);
            failures = 0;
            simulatedGitHub.now = simulatedGitHub.now.plusSeconds(1);
            maybePeopleAct(12);
        }
    }

    private Optional<Step.Wait> awaitOurWrites(Snapshot snapshot, StoredLoop stored) {
        inMemoryLoopStore.unseen.removeIf(
                write -> !write.at().isAfter(ReadLagRules.lagHorizon(simulatedGitHub.now, policy.limits())));
        ReadLagRules.Result lag =
                ReadLagRules.check(inMemoryLoopStore.unseen, snapshot, stored, policy, simulatedGitHub.now);
        inMemoryLoopStore.unseen.removeAll(lag.seen());
        if (lag.pause().isPresent() && inMemoryLoopStore.unseen.stream().anyMatch(write -> !write.confirmed())) {
            simulatedGitHub.faultsMet.add(SimulatedFault.UNCONFIRMED_WRITE_NOT_SHOWN);
        }
        return lag.pause();
    }

    private void betweenPasses() {
        var controls = new SimulatedLoopControls(simulatedGitHub, inMemoryLoopStore);
        if (finalStep instanceof Step.AwaitApproval waiting) {
            if (eventful && seededRandom.percent(10) && controls.reject(waiting)) {
                log("a person rejects the round");
            } else if ((!eventful || seededRandom.percent(80)) && controls.approve(waiting)) {
                invariantChecker.recordApproval(waiting);
                log("a person approves the round");
            }
        }
        maybePeopleAct(45);
        boolean news = !simulatedGitHub.pending.isEmpty() && seededRandom.percent(80);
        if (news) {
            log(reviewer.answerOldestRequest());
        }
        if (simulatedGitHub.build == Checks.State.PENDING && seededRandom.percent(85)) {
            simulatedGitHub.build = seededRandom.percent(80) ? Checks.State.PASSED : Checks.State.FAILED;
            log("the build has " + simulatedGitHub.build);
        }
        if (simulatedGitHub.build == Checks.State.FAILED && eventful && seededRandom.percent(20)) {
            simulatedGitHub.rerun();
            log("a person runs the build again");
        }
        simulatedGitHub.now = !news && finalStep instanceof Step.Wait wait
                ? wait.until()
                : simulatedGitHub.now.plusSeconds(seededRandom.between(1, 200));
        if (finalStep instanceof Step.EndOfPass waiting && waiting.isReadBack()) {
            // A pass may start late, so that a long read lag takes fewer passes.
            simulatedGitHub.now = simulatedGitHub.now.plusSeconds(seededRandom.between(0, 40));
        }
        if (eventful) {
            maybeStartAgain(controls);
        }
    }

    private void maybeStartAgain(SimulatedLoopControls controls) {
        if (seededRandom.percent(25) && controls.resume()) {
            log("a person resumes");
        } else if (seededRandom.percent(20) && controls.register(options())) {
            log("it is registered again with " + inMemoryLoopStore.options);
        } else if (seededRandom.percent(1)
                && simulatedGitHub.pending.isEmpty()
                && simulatedGitHub.base.equals("main")) {
            log("the database is lost");
            // Everything that is not recorded in a marker is lost with the database.
            simulatedGitHub.commands.clear();
            simulatedGitHub.catchUp();
            simulatedGitHub.threads.values().forEach(SimulatedThread::forgetUnmarkedState);
            simulatedGitHub.reviews.replaceAll(
                    review -> review.pointedAt(review.request().head()));
            register();
        }
    }

    private void maybePeopleAct(int chance) {
        while (eventful && seededRandom.percent(chance)) {
            new SimulatedPeople(simulatedGitHub, inMemoryLoopStore, seededRandom)
                    .actRandomly()
                    .ifPresent(this::log);
        }
    }

    private void log(Object event) {
        entries.add(new LogEntry(simulatedGitHub.now, event));
        if (invariantChecker != null && event instanceof String) {
            invariantChecker.recordExternalEvent();
        }
    }
}
