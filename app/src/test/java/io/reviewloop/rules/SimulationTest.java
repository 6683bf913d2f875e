package io.reviewloop.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import io.reviewloop.rules.simulation.Story;
import io.reviewloop.rules.simulation.Trouble;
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

/** Plays the real rules through random histories. The invariants are in {@code simulation.Witness}. */
class SimulationTest {
    private static final int HISTORIES = Integer.getInteger("simulation.histories", 2000);

    @Test
    void noHistoryBreaksAnInvariantAndTogetherTheyTakeEveryStep() {
        Long only = Long.getLong("simulation.seed");
        if (only != null) {
            assertThat(Story.play(only, Rules::decide).steps()).isNotEmpty();
            return;
        }

        Set<Object> reached = LongStream.range(0, HISTORIES)
                .parallel()
                .mapToObj(seed -> Story.play(seed, Rules::decide))
                .flatMap(outcome -> Stream.<Object>concat(
                        outcome.steps().stream()
                                .map(step -> step instanceof Step.Wait wait ? wait.cause() : step.getClass()),
                        outcome.met().stream()))
                .collect(Collectors.toSet());

        assertThat(reached).containsAll(EnumSet.allOf(Trouble.class));
        assertThat(reached)
                .containsAll(kindsOf(Step.class)
                        .filter(kind -> kind != Step.Wait.class)
                        .toList());
        // The other causes come from failures and hold-ups that the simulation does not have.
        assertThat(reached)
                .containsAll(EnumSet.complementOf(EnumSet.of(
                        Step.Cause.AGENT,
                        Step.Cause.CAPACITY,
                        Step.Cause.RATE_LIMIT,
                        Step.Cause.DISK,
                        Step.Cause.CREDENTIAL)));
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(SimulationTest::kindsOf)
                : Stream.of(type);
    }

    static Stream<Arguments> brokenRules() {
        return Stream.of(
                Arguments.of("converged with a finding unanswered", without(Step.AnswerInStatus.class::isInstance)),
                Arguments.of("converged on a fix that is gone", without(Step.Inspect.class::isInstance)),
                Arguments.of(
                        "converged with the head unreviewed",
                        instead(
                                Step.Wait.class,
                                (at, wait) -> wait.cause() == Step.Cause.QUIET
                                        ? new Step.Converge(Convergence.proof(at, List.of()), Watch.NONE, "Done.")
                                        : wait)),
                Arguments.of(
                        "a request past a due gate",
                        without(step -> step instanceof Step.RunRecap recap && !recap.limit())),
                Arguments.of(
                        "a request past max-rounds",
                        without(step -> step.reason().contains("max-rounds"))),
                Arguments.of(
                        "a request past the loop's spend cap",
                        without(step -> step.reason().contains("spend.per-loop"))),
                Arguments.of(
                        "a request past the day's spend cap",
                        without(step -> step.reason().contains("spend.per-day"))),
                Arguments.of(
                        "a person's thread resolved",
                        instead(
                                Step.Reply.class,
                                (at, reply) -> reply.findings().get(0).isBy(Rail.HUMAN_THREAD)
                                        ? new Step.Resolve(reply.findings(), "Resolving.")
                                        : reply)),
                Arguments.of(
                        "an unapproved push",
                        instead(
                                Step.AwaitApproval.class,
                                (at, waiting) -> at.prepared()
                                        .<Step>map(change ->
                                                new Step.Push(change, AfterPush.baseline(at, change), "Pushing."))
                                        .orElse(waiting))),
                Arguments.of(
                        "an unapproved request that could merge",
                        without(step -> step.reason().startsWith("The request for a review"))),
                Arguments.of(
                        "a review bought in an outage",
                        instead(
                                Step.Triage.class,
                                (at, triage) -> at.ledger().loop().status().state() == LoopState.BLOCKED
                                        ? Requests.request(at)
                                        : triage)),
                Arguments.of(
                        "a pass that does not come to rest",
                        instead(Step.Fix.class, (at, fix) -> new Step.Inspect(new CommitId(""), "Looking."))),
                Arguments.of(
                        "a run that does not end",
                        instead(
                                Step.Converge.class,
                                (at, proof) ->
                                        new Step.Wait(Step.Cause.RETRY, at.now().plusSeconds(60), "Waiting."))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("brokenRules")
    void aRuleBrokenOnPurposeIsCaught(String invariant, Story.Decider broken) {
        Stream<String> failures = LongStream.range(0, HISTORIES)
                .mapToObj(seed -> catchThrowable(() -> Story.play(seed, broken)))
                .filter(Objects::nonNull)
                .map(Throwable::getMessage);

        assertThat(failures.filter(message -> message.contains(invariant)).findFirst())
                .hasValueSatisfying(message -> assertThat(message).contains("-Dsimulation.seed=", "Options[mode="));
    }

    private static Story.Decider without(Predicate<Step> dropped) {
        return changed((at, step) -> Optional.of(step).filter(dropped.negate()));
    }

    private static <T extends Step> Story.Decider instead(Class<T> kind, BiFunction<Situation, T, Step> other) {
        return changed((at, step) -> Optional.of(kind.isInstance(step) ? other.apply(at, kind.cast(step)) : step));
    }

    private static Story.Decider changed(BiFunction<Situation, Step, Optional<Step>> change) {
        List<Function<Situation, Optional<Step>>> rules = Rules.BY_PRIORITY.stream()
                .<Function<Situation, Optional<Step>>>map(
                        rule -> at -> rule.apply(at).flatMap(step -> change.apply(at, step)))
                .toList();
        return (snapshot, ledger, policy, now) -> Rules.decide(rules, new Situation(snapshot, ledger, policy, now));
    }
}
