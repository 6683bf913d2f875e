package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.messages.CauseText;
import java.time.Duration;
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

    private static Given declinedRound(boolean autoMerge) {
        var given = new Given().review("18-e-clean.md").declinedThread(0, 0);
        return autoMerge ? given.autoMerge() : given;
    }
}
