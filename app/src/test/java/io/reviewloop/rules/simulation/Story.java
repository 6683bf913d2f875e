package io.reviewloop.rules.simulation;

import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.FailedPasses;
import io.reviewloop.model.Backoff;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Commands;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Privacy;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import io.reviewloop.rules.Intake;
import io.reviewloop.rules.ReadLag;
import io.reviewloop.rules.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One random history of a pull request: an eventful time, and then a calm one in which its loop has to end. */
public final class Story {
    private static final int EVENTFUL_PASSES = 10;
    private static final int MOST_CALM_PASSES = 160;
    private static final int MOST_STEPS_IN_A_PASS = 60;

    /** The signature of {@link Rules#decide}. */
    public interface Decider {
        Step decide(Snapshot snapshot, Ledger ledger, Policy policy, Instant now);
    }

    /** The steps that the loop took, and the trouble that it met. */
    public record Outcome(List<Step> steps, Set<Trouble> met) {}

    /** A parallel stream would wrap a plain AssertionError, and leave its message behind. */
    private static final class Breach extends AssertionError {
        Breach(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private record Line(Instant at, Object what) {
        @Override
        public String toString() {
            return what instanceof Step step
                    ? "%s    %s: %s".formatted(at, step.getClass().getSimpleName(), step.reason())
                    : "%s  %s".formatted(at, what);
        }
    }

    private final List<Line> lines = new ArrayList<>();
    private final World world = new World();
    private final Decider decider;
    private final Dice dice;
    private final Policy policy;
    private final Reviewer reviewer;
    private final Worker worker;
    private int failures;
    private Books books;
    private Witness witness;
    private Step rest;
    private boolean eventful = true;

    private Story(long seed, Decider decider) {
        this.decider = decider;
        dice = new Dice(seed);
        policy = policy();
        reviewer = new Reviewer(world, dice);
        worker = new Worker(world, dice);
        if (dice.percent(35)) {
            int longest = (int) policy.limits().readLag().toSeconds() - 1;
            world.lagInSeconds = () -> dice.oneOf(List.of(0, 3, 15, 15, 60, longest));
        }
    }

    /** If a step breaks an invariant, the error tells the history up to there. */
    public static Outcome play(long seed, Decider decider) {
        var story = new Story(seed, decider);
        try {
            story.play();
        } catch (AssertionError | RuntimeException e) {
            throw new Breach(
                    "Seed %d: %s. Play it again with -Dsimulation.seed=%d%n%s"
                            .formatted(
                                    seed,
                                    e.getMessage(),
                                    seed,
                                    story.lines.stream().map(Line::toString).collect(joining("\n"))),
                    e);
        }
        List<Step> steps = story.lines.stream()
                .map(Line::what)
                .filter(Step.class::isInstance)
                .map(Step.class::cast)
                .toList();
        return new Outcome(steps, story.world.met);
    }

    /** The limits are low, so that short histories reach them. */
    private Policy policy() {
        var limits = new Policy.Limits(
                Duration.ofMinutes(20),
                Duration.ofHours(1),
                new Backoff(Duration.ofSeconds(5)),
                Duration.ofMinutes(2),
                dice.between(2, 5),
                dice.between(2, 5),
                null,
                Duration.ofMinutes(2),
                Duration.ofMinutes(4),
                new Policy.SpendCaps(dice.percent(20) ? 4 : 50, dice.percent(15) ? Double.valueOf(3) : null),
                new Privacy(false, List.of()));
        var rules = new RepositoryRules(
                Commands.UNSTATED,
                RepositoryRules.Unverified.PUSH,
                List.of(),
                dice.oneOf(List.of(RepositoryRules.HumanThreads.values())),
                RepositoryRules.Suggestions.SPELLING,
                RepositoryRules.MergeGuard.ON,
                dice.percent(50) ? List.of("build") : List.of(),
                null,
                List.of(),
                Map.of());
        return new Policy(limits, rules, new Policy.Builds(dice.percent(8), List.of(), null));
    }

    private Loop.Options options() {
        Mode mode = dice.percent(75) ? Mode.AUTO : dice.oneOf(List.of(Mode.APPROVE, Mode.APPROVE, Mode.DRY_RUN));
        return new Loop.Options(mode, dice.percent(12), null, dice.percent(40), false);
    }

    private void play() {
        world.reviewsOnPush = dice.percent(30);
        world.autoMerge = dice.percent(10);
        world.lockedFork = dice.percent(4);
        world.build =
                dice.oneOf(List.of(Checks.State.NONE, Checks.State.PASSED, Checks.State.PASSED, Checks.State.UNKNOWN));
        tell(policy.limits());
        tell("ruleset " + world.reviewsOnPush + ", auto-merge " + world.autoMerge + ", checks " + world.build);
        while (dice.percent(35)) {
            world.startReview(true);
            tell(reviewer.answer());
        }
        register();
        for (int count = 0; count < EVENTFUL_PASSES; count++) {
            pass();
            meanwhile();
        }
        eventful = false;
        world.mergeable = PullRequest.Mergeable.MERGEABLE;
        tell("all is calm from here on");
        for (int count = 0; count == 0 || books.status.state().isRunning(); count++) {
            Witness.never(count == MOST_CALM_PASSES, "a run that does not end");
            pass();
            meanwhile();
        }
    }

    private void register() {
        books = new Books(world, options());
        witness = new Witness(world, policy.limits());
        tell(books.options);
    }

    /** As {@code Passes} and {@code Recovery} have it. */
    private void pass() {
        rest = null;
        try {
            reconcile();
        } catch (Executors.NoAnswer e) {
            tell(e.getMessage());
        } catch (RuntimeException e) {
            Step.Rest next =
                    FailedPasses.stepAfter(e, ++failures, policy.limits().backoff(), world.now);
            tell(next);
            if (books.status.state().isRunning()) {
                books.status = Status.during(next, books.read());
                rest = next;
            }
        }
    }

    /** As {@code Reconciler} has it, with people acting between any two steps. */
    private void reconcile() {
        for (int count = 0; books.status.state().isRunning() || books.status.watch() != Watch.NONE; count++) {
            Witness.never(count == MOST_STEPS_IN_A_PASS, "a pass that does not come to rest");
            Snapshot snapshot = world.snapshot(eventful && dice.percent(1) && dice.percent(25));
            Ledger ledger = books.read();
            Step step = awaitOurWrites(snapshot, ledger).orElse(null);
            if (step == null) {
                List<Observation> news = Intake.observe(snapshot, ledger, policy, world.now);
                news.forEach(books::record);
                ledger = news.isEmpty() ? ledger : books.read();
                step = decider.decide(snapshot, ledger, policy, world.now);
            }
            tell(step);
            witness.check(step, books);
            boolean onlyLooks =
                    step instanceof Step.Wait && !books.status.state().isRunning();
            if (!(step instanceof Step.Aside) && !onlyLooks) {
                books.status = Status.during(step, ledger);
            }
            if (step instanceof Step.HandOff handOff) {
                handOff.unjudged().forEach(id -> books.finding(id).handedOff = true);
            }
            if (step instanceof Step.Rest) {
                rest = step;
                return;
            }
            new Executors(world, books, dice, worker, witness).carryOut(step, ledger);
            failures = 0;
            world.now = world.now.plusSeconds(1);
            maybePeopleAct(12);
        }
    }

    private Optional<Step.Wait> awaitOurWrites(Snapshot snapshot, Ledger ledger) {
        books.unseen.removeIf(write -> !write.at().isAfter(ReadLag.horizon(world.now, policy.limits())));
        ReadLag.Result lag = ReadLag.check(books.unseen, snapshot, ledger, policy, world.now);
        books.unseen.removeAll(lag.seen());
        if (lag.pause().isPresent() && books.unseen.stream().anyMatch(write -> !write.confirmed())) {
            world.met.add(Trouble.UNCONFIRMED_WRITE_NOT_SHOWN);
        }
        return lag.pause();
    }

    private void meanwhile() {
        var controls = new Controls(world, books);
        if (rest instanceof Step.AwaitApproval waiting) {
            if (eventful && dice.percent(10) && controls.reject(waiting)) {
                tell("a person rejects the round");
            } else if ((!eventful || dice.percent(80)) && controls.approve(waiting)) {
                witness.approved(waiting);
                tell("a person approves the round");
            }
        }
        maybePeopleAct(45);
        boolean news = !world.pending.isEmpty() && dice.percent(80);
        if (news) {
            tell(reviewer.answer());
        }
        if (world.build == Checks.State.PENDING && dice.percent(85)) {
            world.build = dice.percent(80) ? Checks.State.PASSED : Checks.State.FAILED;
            tell("the build has " + world.build);
        }
        if (world.build == Checks.State.FAILED && eventful && dice.percent(20)) {
            world.rerun();
            tell("a person runs the build again");
        }
        world.now =
                !news && rest instanceof Step.Wait wait ? wait.until() : world.now.plusSeconds(dice.between(1, 200));
        if (rest instanceof Step.Rest waiting && waiting.isReadBack()) {
            // A pass may start late, and a long lag then takes fewer of them.
            world.now = world.now.plusSeconds(dice.between(0, 40));
        }
        if (eventful) {
            maybeStartAgain(controls);
        }
    }

    private void maybeStartAgain(Controls controls) {
        if (dice.percent(25) && controls.resume()) {
            tell("a person resumes");
        } else if (dice.percent(20) && controls.register(options())) {
            tell("it is registered again with " + books.options);
        } else if (dice.percent(1) && world.pending.isEmpty() && world.base.equals("main")) {
            tell("the database is lost");
            // With it goes what no marker holds.
            world.commands.clear();
            world.catchUp();
            world.threads.values().forEach(Talk::forget);
            world.reviews.replaceAll(review -> review.pointedAt(review.of().head()));
            register();
        }
    }

    private void maybePeopleAct(int chance) {
        while (eventful && dice.percent(chance)) {
            new People(world, books, dice).doSomething().ifPresent(this::tell);
        }
    }

    private void tell(Object what) {
        lines.add(new Line(world.now, what));
        if (witness != null && what instanceof String) {
            witness.somethingHappened();
        }
    }
}
