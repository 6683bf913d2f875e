package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerAnswerValidatorTest {
    private static final Finding FINDING = new Finding(
            7,
            new Finding.Remark(Finding.Source.THREAD, "key", null, 1, "a.txt", 1, "A leak.", "url", "Copilot", ""),
            Finding.ThreadState.OPEN,
            Finding.PriorState.NONE,
            null,
            null,
            null);

    private static Decision accepted(JudgeAnswer... said) {
        return WorkerAnswerValidator.toDecision(FINDING, List.of(said), Rubric.of(RepositorySettings.DEFAULTS));
    }

    @ParameterizedTest
    @CsvSource({
        "7, FIX, fix.defect, Real., fix.defect",
        "8, FIX, fix.defect, Of another finding., escalate.unsure",
        "7, FIX, fix.everything, Not in the rubric., escalate.unsure",
        "7, DECLINE, fix.defect, The rule says otherwise., escalate.unsure",
        "7, DECLINE, rail.repeat, A rail is not the judge's to cite., escalate.unsure",
        "7, DECLINE, decline.style, '', escalate.unsure"
    })
    void onlyAValidJudgeAnswerIsAccepted(long id, Action action, String rule, String rationale, String expected) {
        assertThat(accepted(new JudgeAnswer(id, new Decision(action, rule, rationale)))
                        .rule())
                .isEqualTo(expected);
    }

    @Test
    void twoConflictingAnswersAreEscalated() {
        assertThat(accepted(
                                new JudgeAnswer(7, new Decision(Action.FIX, "fix.defect", "Yes.")),
                                new JudgeAnswer(7, new Decision(Action.DECLINE, "decline.style", "No.")))
                        .action())
                .isEqualTo(Action.ESCALATE);
    }
}
