package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.simulation.SimulatedFault;
import io.reviewloop.loop.simulation.Simulation;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BuiltInRule;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the real rules through random histories. The invariants are in {@code simulation.InvariantChecker}. */
class SimulationTest {
    /** The ci profile plays 2,000. */
    private static final int HISTORIES = Integer.getInteger("simulation.histories", 600);

    /** The search ends at the first history that catches the broken rule, so a high limit costs nothing. */
    private static final int HISTORIES_FOR_A_BROKEN_RULE = 2000;

    @Test
    void noHistoryBreaksAnInvariantAndTogetherTheyTakeEveryStep() {
        Long only = Long.getLong("simulation.seed");
        if (only != null) {
            assertThat(Simulation.run(only, Rules::decide).steps()).isNotEmpty();
            return;
        }

        Set<Object> reached = LongStream.range(0, HISTORIES)
                .parallel()
                .mapToObj(seed -> Simulation.run(seed, Rules::decide))
                .flatMap(outcome -> Stream.<Object>concat(
                        outcome.steps().stream()
                                .map(step -> step instanceof Step.Wait wait
                                        ? wait.cause().getClass()
                                        : step.getClass()),
                        outcome.faultsMet().stream()))
                .collect(Collectors.toSet());

        assertThat(reached).containsAll(EnumSet.allOf(SimulatedFault.class));
        assertThat(reached)
                .containsAll(kindsOf(Step.class)
                        .filter(kind -> kind != Step.Wait.class)
                        .toList());
        // The other waits come from failures and delays that the simulation does not model.
        assertThat(reached)
                .contains(
                        Cause.ReviewPending.class,
                        Cause.ReviewersPending.class,
                        Cause.ReviewErrored.class,
                        Cause.WriteNotShown.class,
                        Cause.WriteUnconfirmed.class,
                        Cause.QuietPeriod.class,
                        Cause.ChecksPending.class,
                        Cause.MergeConflict.class,
                        Cause.DailySpendCap.class,
                        Cause.ReviewerQuota.class,
                        Cause.WorkerUnavailable.class);
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(SimulationTest::kindsOf)
                : Stream.of(type);
    }

    static Stream<Arguments> brokenRules() {
        return Stream.of(
                Arguments.of("converged with a finding unanswered", without(Step.AnswerInStatus.class::isInstance)),
                Arguments.of("converged on a fix that is gone", without(Step.InspectFixes.class::isInstance)),
                Arguments.of(
                        "converged with the head unreviewed",
                        instead(
                                Step.Wait.class,
                                (input, wait) -> wait.cause() instanceof Cause.QuietPeriod
                                        ? new Step.Converge(
                                                ConvergenceRules.proof(input, List.of()),
                                                MonitoringMode.NONE,
                                                wait.cause())
                                        : wait)),
                Arguments.of(
                        "converged without evidence from a required reviewer",
                        instead(
                                Step.Wait.class,
                                (input, wait) -> wait.cause() instanceof Cause.ReviewersPending
                                                && ConvergenceRules.isProvenByCopilot(input)
                                        ? new Step.Converge(
                                                ConvergenceRules.proof(input, List.of()),
                                                MonitoringMode.NONE,
                                                wait.cause())
                                        : wait)),
                Arguments.of(
                        "work past a due recap",
                        without(step -> step instanceof Step.RunRecap recap && !recap.limit())),
                Arguments.of(
                        "a request past a due gate",
                        without(step -> step instanceof Step.RunRecap recap && !recap.limit())),
                Arguments.of("a request past max-rounds", without(step -> step.cause() instanceof Cause.RoundLimit)),
                Arguments.of(
                        "a request past the loop's spend cap",
                        without(step -> step.cause() instanceof Cause.LoopSpendCap)),
                Arguments.of(
                        "a request past the day's spend cap",
                        without(step -> step.cause() instanceof Cause.DailySpendCap
                                || step.cause() instanceof Cause.ReviewExceedsDailyCap)),
                Arguments.of(
                        "a person's thread resolved",
                        instead(
                                Step.Reply.class,
                                (input, reply) -> reply.findings().get(0).isDecidedByRule(BuiltInRule.HUMAN_THREAD)
                                        ? new Step.Resolve(reply.findings(), "Resolving.")
                                        : reply)),
                Arguments.of(
                        "an unapproved push",
                        instead(
                                Step.AwaitApproval.class,
                                (input, waiting) -> input.preparedChange()
                                        .<Step>map(change -> new Step.Push(
                                                change, PostPushCheckRules.baseline(input, change), "Pushing."))
                                        .orElse(waiting))),
                Arguments.of(
                        "an unapproved request that could merge",
                        without(step -> step.cause() instanceof Cause.RequestNeedsApproval)),
                Arguments.of(
                        "a review bought in an outage",
                        instead(
                                Step.Triage.class,
                                (input, triage) ->
                                        input.stored().loop().status().state() == LoopState.BLOCKED
                                                ? ReviewerRules.request(
                                                        input, input.snapshot().reviewer())
                                                : triage)),
                Arguments.of(
                        "a pass that does not come to rest",
                        instead(Step.Fix.class, (input, fix) -> new Step.InspectFixes(new CommitId(""), "Looking."))),
                Arguments.of(
                        "a run that does not end",
                        instead(
                                Step.Converge.class,
                                (input, proof) -> new Step.Wait(
                                        new Cause.ReviewErrored("Copilot"),
                                        input.now().plusSeconds(60)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("brokenRules")
    void aRuleBrokenOnPurposeIsCaught(String invariant, Simulation.Decider broken) {
        Stream<String> failures = LongStream.range(0, HISTORIES_FOR_A_BROKEN_RULE)
                .mapToObj(seed -> catchThrowable(() -> Simulation.run(seed, broken)))
                .filter(Objects::nonNull)
                .map(Throwable::getMessage);

        assertThat(failures.filter(message -> message.contains(invariant)).findFirst())
                .hasValueSatisfying(message -> assertThat(message).contains("-Dsimulation.seed=", "Options[mode="));
    }

    private static Simulation.Decider without(Predicate<Step> dropped) {
        return changed((input, step) -> Optional.of(step).filter(dropped.negate()));
    }

    private static <T extends Step> Simulation.Decider instead(Class<T> kind, BiFunction<RuleInput, T, Step> other) {
        return changed(
                (input, step) -> Optional.of(kind.isInstance(step) ? other.apply(input, kind.cast(step)) : step));
    }

    private static Simulation.Decider changed(BiFunction<RuleInput, Step, Optional<Step>> change) {
        List<Function<RuleInput, Optional<Step>>> rules = Rules.BY_PRIORITY.stream()
                .<Function<RuleInput, Optional<Step>>>map(
                        rule -> input -> rule.apply(input).flatMap(step -> change.apply(input, step)))
                .toList();
        return (snapshot, stored, policy, now) -> Rules.decide(rules, new RuleInput(snapshot, stored, policy, now));
    }
}
