package io.reviewloop.loop.rules;

import static io.reviewloop.github.CommitStatus.State.FAILURE;
import static io.reviewloop.github.CommitStatus.State.PENDING;
import static io.reviewloop.github.CommitStatus.State.SUCCESS;
import static io.reviewloop.loop.rules.Given.HEAD;
import static io.reviewloop.loop.rules.Given.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.BeanUtils;

class CommitStatusRulesTest {
    private static final String CLEAN = "18-e-clean.md";

    private static Given reviewed() {
        return new Given().publishingStatus().review(CLEAN);
    }

    private static Given converged() {
        Given given = reviewed();
        return given.statusAfter(given.decide());
    }

    private static List<CommitStatus> writes(Given given, Duration after) {
        RuleInput input = given.inputAfter(after);
        LoopStatus status = LoopStatus.during(given.decideAfter(after), input.stored());
        return CommitStatusRules.toWrite(status, input.snapshot(), input.stored(), input.policy(), input.now());
    }

    private static List<CommitStatus> writes(Given given) {
        return writes(given, Duration.ZERO);
    }

    /** Only the cause's type matters, so its components are empty. */
    private static Cause causeOf(Class<?> type) {
        var constructor = type.getDeclaredConstructors()[0];
        Object[] components = Stream.of(constructor.getParameterTypes())
                .map(component -> component == List.class ? List.of() : null)
                .toArray();
        return (Cause) BeanUtils.instantiateClass(constructor, components);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CONVERGED")
    void noOtherStateIsASuccessWhateverItsCauseAndEvenWithAProof(LoopState state) {
        RuleInput input = converged().inputAfter(Duration.ZERO);
        Set<String> blockedOnAPerson =
                Set.of("merge_conflict", "reviewer_quota", "credential_rejected", "disk_full", "waits_for_resume");
        for (Class<?> type : Cause.types()) {
            Cause cause = causeOf(type);
            var status = new LoopStatus(
                    state, Phase.IDLE, cause, 1, 0, input.loop().status().proof(), null, MonitoringMode.PEOPLE);
            boolean continuesByItself = state == LoopState.ACTIVE
                    || (state == LoopState.BLOCKED && !blockedOnAPerson.contains(cause.wireName()))
                    || (state == LoopState.PAUSED && cause.wireName().equals("draft"));

            CommitStatus wanted = CommitStatusRules.wanted(input, status);

            assertThat(wanted.state()).as(cause.wireName()).isEqualTo(continuesByItself ? PENDING : FAILURE);
            assertThat(wanted.description()).matches("[ -~]{1,140}");
        }
    }

    private static Arguments row(String name, UnaryOperator<Given> event, CommitStatus.State state, String words) {
        return Arguments.of(name, event, state, words);
    }

    static Stream<Arguments> afterConvergence() {
        return Stream.of(
                row("nothing", given -> given, SUCCESS, "nothing is left"),
                row("an approval", Given::approvedByTeammate, SUCCESS, "nothing is left"),
                row("a clean review", given -> unseen(given, CLEAN), SUCCESS, "nothing is left"),
                row("a failure notice", given -> unseen(given, "21-fail-error.md"), SUCCESS, "nothing is left"),
                row("a resolved thread", given -> given.thread("a.txt", 1, true), SUCCESS, "nothing is left"),
                row("an open thread", given -> given.thread("a.txt", 1, false), FAILURE, "is new"),
                row("findings in a body", given -> unseen(given, "20-e-several-missed.md"), FAILURE, "is new"),
                row("an unreadable review", given -> unseen(given, "29-empty.md"), FAILURE, "is new"),
                row("a reopened thread", Given::threadOpenAfterOurResolve, FAILURE, "reopened"),
                row("another base", given -> given.baseWas("release"), FAILURE, "base has changed"),
                row(
                        "a force-push to the base",
                        given -> given.timeline(new PullRequestTimeline(null, NOON.plusSeconds(9))),
                        FAILURE,
                        "base has changed"));
    }

    private static Given unseen(Given given, String sample) {
        return given.unseenReview(SampleData.reviewBody(sample), NOON.plusSeconds(9));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void afterConvergence(String name, UnaryOperator<Given> event, CommitStatus.State state, String words) {
        assertThat(writes(event.apply(converged()))).singleElement().satisfies(status -> {
            assertThat(status.state()).isEqualTo(state);
            assertThat(status.description()).contains(words).matches("[ -~]{1,140}");
        });
    }

    @Test
    void aSuccessWaitsUntilTheProofIsStoredAndTheLoopStaysMonitored() {
        assertThat(reviewed().decide().watch()).isEqualTo(MonitoringMode.PEOPLE);
        assertThat(writes(reviewed())).isEmpty();
    }

    @Test
    void aSingleIterationFailsAndIsNotHeld() {
        assertThat(writes(reviewed().singleIteration().autoMerge()))
                .singleElement()
                .matches(status ->
                        status.state() == FAILURE && status.description().contains("single iteration"));
    }

    @Test
    void nothingIsWrittenInADryRunOrWithoutTheSetting() {
        assertThat(writes(reviewed().mode(Mode.DRY_RUN))).isEmpty();
        assertThat(writes(new Given())).isEmpty();
        assertThat(new Given().review(CLEAN).autoMerge().decide()).isInstanceOf(Step.Converge.class);
    }

    @Test
    void aSuccessThatCouldMergeNeedsItsOwnApproval() {
        Step request = new Given().autoMerge().decide();
        Given given = reviewed().autoMerge().approved(request.proposal());

        Step held = given.decide();

        assertThat(held.cause()).isEqualTo(new Cause.StatusNeedsApproval(HEAD, false));
        given.statusAfter(given.approved(held.proposal()).decide());
        assertThat(writes(given)).extracting(CommitStatus::state).containsExactly(SUCCESS);
        assertThat(reviewed().autoMerge().repositoryFile("merge-guard: off").decide())
                .isInstanceOf(Step.Converge.class);
    }

    @Test
    void aConvergedLoopWakesToAskOnlyIfItsSuccessIsStillToBeWritten() {
        CommitStatus success = writes(converged()).get(0);

        assertThat(converged().autoMerge().decide()).isInstanceOf(Step.Reactivate.class);
        assertThat(converged()
                        .autoMerge()
                        .commitStatus(new SentCommitStatus(success, NOON, true, null), success)
                        .decide())
                .isInstanceOf(Step.StayInactive.class);
    }

    /** The loop wants a failure. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # sent  | outcome   | shown   | minutes later | writes
                    |           |         | 0  | true
                    |           | FAILURE | 0  | true
            FAILURE | confirmed |         | 90 | false
            FAILURE | confirmed | SUCCESS | 1  | false
            FAILURE | confirmed | SUCCESS | 3  | true
            FAILURE | confirmed | PENDING | 3  | false
            SUCCESS | confirmed | FAILURE | 0  | true
            SUCCESS | lost      |         | 0  | true
            FAILURE | lost      | FAILURE | 3  | false
            FAILURE | lost      | PENDING | 3  | true
            FAILURE | rejected  |         | 59 | false
            FAILURE | rejected  |         | 60 | true
            PENDING | rejected  |         | 0  | true
            """)
    void aStatusIsWrittenOnlyOnChange(
            CommitStatus.State sent, String outcome, CommitStatus.State shown, int minutes, boolean writes) {
        Given given = converged().baseWas("release");
        String text = writes(given).get(0).description();
        given.commitStatus(
                sent == null
                        ? null
                        : new SentCommitStatus(
                                new CommitStatus(HEAD, sent, text),
                                NOON,
                                outcome.equals("confirmed"),
                                outcome.equals("rejected") ? "Forbidden." : null),
                shown == null ? null : new CommitStatus(HEAD, shown, text));

        assertThat(writes(given, Duration.ofMinutes(minutes))).hasSize(writes ? 1 : 0);
    }

    @Test
    void theSuccessOfAnEarlierHeadIsWithdrawn() {
        var earlier = new CommitId("b".repeat(40));
        var sent = new SentCommitStatus(new CommitStatus(earlier, SUCCESS, "Done."), NOON, true, null);

        assertThat(writes(new Given().publishingStatus().commitStatus(sent, null)))
                .extracting(CommitStatus::commit, CommitStatus::state)
                .containsExactly(tuple(earlier, PENDING), tuple(HEAD, PENDING));
    }
}
