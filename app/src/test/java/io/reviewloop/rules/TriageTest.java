package io.reviewloop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.config.Rubric;
import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.RepositoryRules;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriageTest {
    private static final Finding FINDING = new Finding(
            7,
            new Finding.Remark(Finding.Source.THREAD, "key", null, 1, "a.txt", 1, "A leak.", "url", "Copilot", ""),
            Finding.Standing.OPEN,
            Finding.Past.NONE,
            null,
            null,
            null);

    private static Decision accepted(Judgement... said) {
        return Triage.accept(FINDING, List.of(said), Rubric.of(RepositoryRules.DEFAULTS));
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
    void onlyASoundJudgementStands(long id, Action action, String rule, String rationale, String expected) {
        assertThat(accepted(new Judgement(id, new Decision(action, rule, rationale)))
                        .rule())
                .isEqualTo(expected);
    }

    @Test
    void twoMindsAreNoDecision() {
        assertThat(accepted(
                                new Judgement(7, new Decision(Action.FIX, "fix.defect", "Yes.")),
                                new Judgement(7, new Decision(Action.DECLINE, "decline.style", "No.")))
                        .action())
                .isEqualTo(Action.ESCALATE);
    }
}
