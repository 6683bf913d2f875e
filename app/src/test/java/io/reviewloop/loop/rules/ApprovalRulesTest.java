package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CauseText;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApprovalRulesTest {
    /** The person approves a round that declines one thread. Resolving that thread could complete a merge. */
    @ParameterizedTest
    @CsvSource({"false, false, Resolve", "false, true, AwaitApproval", "true, true, Resolve"})
    void anApprovalCoversAMergeOnlyIfAutoMergeWasOnWhenItWasGiven(boolean onAtApproval, boolean onNow, String step) {
        Given given = declinedRound(onNow);
        RuleInput atApproval = declinedRound(onAtApproval).inputAfter(Duration.ZERO);

        given.approved(Proposal.of(
                atApproval.stored().loop(), Given.HEAD, null, given.findings(), ApprovalRules.mergeRisk(atApproval)));

        assertThat(given.decide().getClass().getSimpleName()).isEqualTo(step);
        assertThat(CauseText.forOperator(given.decide().cause()).contains("Auto-merge is on"))
                .isEqualTo(step.equals("AwaitApproval"));
    }

    @Test
    void aDryRunRequestsNoReview() {
        Step step = new Given().mode(Mode.DRY_RUN).decide();

        assertThat(step.state()).isEqualTo(LoopState.STOPPED);
        assertThat(CauseText.forOperator(step.cause())).contains("no reply to post");
    }

    /** A proposal is made again after each decision on one of its fixes. */
    @ParameterizedTest
    @CsvSource({"APPROVE, AwaitApproval", "AUTO, HandOff"})
    void discardedProposalsDoNotCountAsAMovingHead(Mode mode, String step) {
        var given = new Given().mode(mode).roundsOfOlderHeads(1);
        IntStream.range(0, 4).forEach(time -> given.change(Change.State.DISCARDED, Given.HEAD));

        assertThat(given.change(Change.State.PREPARED, Given.HEAD)
                        .decide()
                        .getClass()
                        .getSimpleName())
                .isEqualTo(step);
    }

    private static Given declinedRound(boolean autoMerge) {
        var given = new Given().review("18-e-clean.md").declinedThread(0, 0);
        return autoMerge ? given.autoMerge() : given;
    }
}
