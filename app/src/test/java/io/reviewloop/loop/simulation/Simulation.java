package io.reviewloop.loop.simulation;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.BotSignals;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.events.StepOutcomes;
import io.reviewloop.loop.rules.CommitStatusRules;
import io.reviewloop.loop.rules.PlainTextBot;
import io.reviewloop.loop.rules.ReadLagRules;
import io.reviewloop.loop.rules.SnapshotObserver;
import io.reviewloop.loop.runtime.PassFailurePolicy;
import io.reviewloop.platform.Backoff;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.Reviewers;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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
                    ? "%s    %s: %s".formatted(at, step.getClass().getSimpleName(), step.cause())
                    : "%s  %s".formatted(at, event);
        }
    }

    private final List<LogEntry> entries = new ArrayList<>();
    private final SimulatedGitHub github = new SimulatedGitHub();
    private final Decider decider;
    private final SeededRandom random;
    private final LoopPolicy policy;
    private final SimulatedReviewer reviewer;
    private final SimulatedWorker worker;
    private int failures;
    private InMemoryLoopStore store;
    private InvariantChecker invariants;
    private Step finalStep;
    private boolean eventful = true;

    private Simulation(long seed, Decider decider) {
        this.decider = decider;
        random = new SeededRandom(seed);
        policy = policy(
                seed % 3 == 0,
                seed % 4 == 0 || seed % 16 == 3 ? RepositorySettings.FixChecks.ALL : RepositorySettings.FixChecks.OWN,
                seed % 4 == 3 ? addBots() : ReviewerRoles.NONE);
        reviewer = new SimulatedReviewer(github, random);
        worker = new SimulatedWorker(github, random, policy.limits().spend());
        if (random.percent(35)) {
            int longest = (int) policy.limits().readLag().toSeconds() - 1;
            github.lagInSeconds = () -> random.oneOf(List.of(0, 3, 15, 15, 60, longest));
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
        return new Outcome(steps, simulation.github.faultsMet);
    }

    /** Lists one or two other bots in random roles. The first reviewer is required, so that one always is. */
    private ReviewerRoles addBots() {
        ReviewerRole copilot = random.oneOf(
                List.of(ReviewerRole.REQUIRED, ReviewerRole.REQUIRED, ReviewerRole.OPTIONAL, ReviewerRole.ANSWER));
        List<ReviewerRole> roles =
                List.of(ReviewerRole.REQUIRED, ReviewerRole.REQUIRED, ReviewerRole.OPTIONAL, ReviewerRole.ANSWER);
        ReviewerRole first = copilot == ReviewerRole.REQUIRED ? random.oneOf(roles) : ReviewerRole.REQUIRED;
        github.bots.add(new SimulatedBot(new PlainTextBot("Heron", random.percent(70)), first, github, random));
        if (random.percent(40)) {
            github.bots.add(new SimulatedBot(
                    new PlainTextBot("Wren", random.percent(30)), random.oneOf(roles), github, random));
        }
        github.bots.forEach(SimulatedBot::onPush);
        return new ReviewerRoles(Stream.concat(
                        Stream.of(ReviewerRoles.Entry.of(Reviewers.DEFAULT, copilot)),
                        github.bots.stream().map(bot -> ReviewerRoles.Entry.of(bot.profile, bot.role)))
                .toList());
    }

    /** The limits are low, so that short histories reach them. */
    private LoopPolicy policy(
            boolean publishesCommitStatus, RepositorySettings.FixChecks fixChecks, ReviewerRoles reviewers) {
        var limits = new LoopPolicy.Limits(
                Duration.ofMinutes(20),
                Duration.ofHours(1),
                Duration.ofMinutes(5),
                ReviewerRoles.COPILOT_ALONE,
                new Backoff(Duration.ofSeconds(5)),
                Duration.ofMinutes(2),
                random.between(2, 5),
                random.between(2, 5),
                null,
                Duration.ofMinutes(2),
                Duration.ofMinutes(4),
                new LoopPolicy.SpendCaps(
                        random.percent(20) ? 4 : 50,
                        random.percent(15) ? Double.valueOf(3) : null,
                        4 * SimulatedWorker.TOKENS_PER_RUN),
                new PrivacyPolicy(false, List.of()));
        var rules = new RepositorySettings(
                BuildCommands.UNSTATED,
                RepositorySettings.Unverified.PUSH,
                List.of(),
                random.oneOf(List.of(RepositorySettings.HumanThreads.values())),
                RepositorySettings.Suggestions.SPELLING,
                RepositorySettings.MergeGuard.ON,
                random.oneOf(List.of(RepositorySettings.ConvergeOn.values())),
                fixChecks,
                random.percent(50) ? List.of("build") : List.of(),
                null,
                List.of(),
                Map.of(),
                reviewers);
        return new LoopPolicy(
                limits, rules, new LoopPolicy.Builds(random.percent(8), List.of(), null), publishesCommitStatus);
    }

    private Loop.Options options() {
        Mode mode = random.percent(75) ? Mode.AUTO : random.oneOf(List.of(Mode.APPROVE, Mode.APPROVE, Mode.DRY_RUN));
        return new Loop.Options(mode, random.percent(12), null, random.percent(40), false);
    }

    private void run() {
        github.reviewsOnPush = random.percent(30);
        github.autoMerge = random.percent(10);
        github.lockedFork = random.percent(4);
        github.build = random.oneOf(
                List.of(Checks.State.NONE, Checks.State.PASSED, Checks.State.PASSED, Checks.State.UNKNOWN));
        log(policy.limits());
        log(policy.reviewers());
        log("ruleset " + github.reviewsOnPush + ", auto-merge " + github.autoMerge + ", checks " + github.build);
        while (random.percent(35)) {
            github.startReview(true);
            log(reviewer.answerOldestRequest());
        }
        register();
        for (int count = 0; count < EVENTFUL_PASSES; count++) {
            pass();
            betweenPasses();
        }
        eventful = false;
        github.mergeable = PullRequest.Mergeable.MERGEABLE;
        log("all is calm from here on");
        for (int count = 0; count == 0 || store.state().isRunning(); count++) {
            InvariantChecker.failIf(count == MAX_CALM_PASSES, "a run that does not end");
            pass();
            betweenPasses();
        }
    }

    private void register() {
        store = new InMemoryLoopStore(github, options());
        invariants = new InvariantChecker(github, policy);
        log(store.loop().options());
    }

    /** Runs one pass, and handles a failure as the real service does. */
    private void pass() {
        finalStep = null;
        try {
            reconcile();
        } catch (SimulatedStepExecutor.NoResponseException e) {
            log(e.getMessage());
        } catch (RuntimeException e) {
            Step.EndOfPass next = e instanceof SimulatedWorker.CapReachedException cap
                    ? cap.step
                    : PassFailurePolicy.after(++failures, policy.limits().backoff(), github.now)
                            .stepFor(e)
                            .orElseThrow(() -> e);
            log(next);
            if (store.state().isRunning()) {
                store.setStatus(LoopStatus.during(next, store.read()));
                finalStep = next;
            }
        }
    }

    /** Mirrors the real reconciler, with people acting between any two steps. */
    private void reconcile() {
        for (int count = 0;
                store.state().isRunning() || store.loop().status().watch() != MonitoringMode.NONE;
                count++) {
            InvariantChecker.failIf(count == MAX_STEPS_PER_PASS, "a pass that does not come to rest");
            Snapshot snapshot = github.snapshot(eventful && random.percent(1) && random.percent(25))
                    .forReviewers(policy.reviewers(), BotSignals.NONE);
            StoredLoop stored = store.read();
            Step step = awaitOurWrites(snapshot, stored).orElse(null);
            if (step == null) {
                store.record(SnapshotObserver.observe(snapshot, stored, policy, github.now));
                stored = store.read();
                step = decider.decide(snapshot, stored, policy, github.now);
            }
            log(step);
            invariants.check(step, store);
            if (step.changesStatus() && !step.isReadBack()) {
                publishCommitStatus(step, snapshot, stored);
            }
            boolean onlyMonitors = step instanceof Step.Wait && !store.state().isRunning();
            if (step.changesStatus() && !onlyMonitors) {
                store.record(StepOutcomes.ofStatus(step, stored));
                store.setStatus(LoopStatus.during(step, stored));
            }
            if (step instanceof Step.EndOfPass) {
                finalStep = step;
                return;
            }
            ((Step.Executable) step)
                    .accept(new SimulatedStepExecutor(github, store, stored, random, worker, invariants));
            failures = 0;
            github.now = github.now.plusSeconds(1);
            maybePeopleAct(12);
        }
    }

    private void publishCommitStatus(Step step, Snapshot snapshot, StoredLoop stored) {
        for (CommitStatus status :
                CommitStatusRules.toWrite(LoopStatus.during(step, stored), snapshot, stored, policy, github.now)) {
            invariants.checkStatusWrite(status, store);
            github.commitStatuses.put(status.commit(), status);
            store.record(new RunEvent.CommitStatusSent(new SentCommitStatus(status, github.now, true, null)));
        }
        invariants.checkSuccess(snapshot.head(), store);
    }

    private Optional<Step.Wait> awaitOurWrites(Snapshot snapshot, StoredLoop stored) {
        store.unseen.removeIf(write -> !write.at().isAfter(ReadLagRules.lagHorizon(github.now, policy.limits())));
        ReadLagRules.Result lag = ReadLagRules.check(store.unseen, snapshot, stored, policy, github.now);
        store.unseen.removeAll(lag.seen());
        if (lag.pause().isPresent() && store.unseen.stream().anyMatch(write -> !write.confirmed())) {
            github.faultsMet.add(SimulatedFault.UNCONFIRMED_WRITE_NOT_SHOWN);
        }
        return lag.pause();
    }

    private void betweenPasses() {
        var controls = new SimulatedLoopControls(github, store);
        if (finalStep instanceof Step.AwaitApproval waiting) {
            if (eventful && random.percent(10) && controls.reject(waiting)) {
                log("a person rejects the round");
            } else if ((!eventful || random.percent(80)) && controls.approve(waiting)) {
                invariants.recordApproval(waiting);
                log("a person approves the round");
            }
        }
        maybePeopleAct(45);
        boolean news = !github.pending.isEmpty() && random.percent(80);
        if (news) {
            log(reviewer.answerOldestRequest());
        }
        for (SimulatedBot bot : github.bots) {
            if (bot.isReading() && random.percent(80)) {
                log(bot.finish());
                news = true;
            }
        }
        if (github.build == Checks.State.PENDING && random.percent(85)) {
            github.build = random.percent(80) ? Checks.State.PASSED : Checks.State.FAILED;
            log("the build has " + github.build);
        }
        if (github.build == Checks.State.FAILED && eventful && random.percent(20)) {
            github.rerun();
            log("a person runs the build again");
        }
        // A wait for a bot asks for a snapshot every few seconds, and most of those would show nothing new.
        github.now = !news && finalStep instanceof Step.Wait wait
                ? wait.until().plusSeconds(wait.cause() instanceof Cause.ReviewersPending ? random.between(0, 900) : 0)
                : github.now.plusSeconds(random.between(1, 200));
        if (finalStep instanceof Step.EndOfPass waiting && waiting.isReadBack()) {
            // A pass may start late, so that a long read lag takes fewer passes.
            github.now = github.now.plusSeconds(random.between(0, 40));
        }
        if (eventful) {
            maybeStartAgain(controls);
        }
    }

    private void maybeStartAgain(SimulatedLoopControls controls) {
        if (random.percent(25) && controls.resume(github.now)) {
            log("a person resumes");
        } else if (random.percent(20) && controls.register(options(), github.now)) {
            log("it is registered again with " + store.loop().options());
        } else if (random.percent(1) && github.pending.isEmpty() && github.base.equals("main")) {
            log("the database is lost");
            // Everything that is not recorded in a marker is lost with the database.
            github.commands.clear();
            github.catchUp();
            github.threads.values().forEach(SimulatedThread::forgetUnmarkedState);
            github.reviews.replaceAll(
                    review -> review.pointedAt(review.request().head()));
            register();
        }
    }

    private void maybePeopleAct(int chance) {
        while (eventful && random.percent(chance)) {
            new SimulatedPeople(github, store, random).actRandomly().ifPresent(this::log);
        }
    }

    private void log(Object event) {
        entries.add(new LogEntry(github.now, event));
        if (invariants != null && event instanceof String) {
            invariants.recordExternalEvent();
        }
    }
}
