package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.review.SecondOpinion.Verdict;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.worker.DeclineChecks;
import io.reviewloop.worker.DeclineChecks.EvidenceRequirement;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclineRulesTest {
    private static final Finding FINDING = WorkerTaskFixtures.finding(7, "fare.py", "It divides by zero.", null, null);
    private static final DeclineChecks BUILT_IN = new DeclineChecks(EvidenceRequirement.ALWAYS, true);

    private static DeclineRules rules(DeclineChecks checks, String commit, String code) {
        return new DeclineRules(
                checks,
                new QuoteChecker(path -> Optional.of(code), commit + "/"),
                text -> text.contains("hunter2") ? "Withheld." : text);
    }

    private static DeclineRules rules(DeclineChecks checks) {
        return rules(checks, "c1", "if seats == 0: return");
    }

    private static List<Evidence> evidence(String quote) {
        return quote == null ? List.of() : List.of(new Evidence("fare.py", 1, 1, quote));
    }

    private static List<JudgeAnswer> says(String rule, Boolean defect, String quote) {
        Action action = Action.valueOf(rule.substring(0, rule.indexOf('.')).toUpperCase(Locale.ROOT));
        return List.of(new JudgeAnswer(
                7, new Decision(action, rule, "The first reason.").withGrounds(new Grounds(defect, evidence(quote)))));
    }

    private static Decision decide(DeclineChecks checks, List<JudgeAnswer> answers) {
        return rules(checks).decide(FINDING, answers, Rubric.of(RepositorySettings.DEFAULTS));
    }

    private static Finding awaiting() {
        return FINDING.withDecision(decide(BUILT_IN, says("decline.incorrect", true, "seats == 0")));
    }

    private static List<SecondOpinion.Answer> opinion(long id, Verdict verdict, String rationale, String quote) {
        return List.of(new SecondOpinion.Answer(id, new SecondOpinion(verdict, rationale, evidence(quote))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALWAYS             | true  | decline.incorrect       | true  | seats == 0 | second opinion
            ALWAYS             | true  | decline.incorrect       | true  | seats == 1 | rail.evidence
            ALWAYS             | true  | decline.incorrect       | false | seats == 0 | second opinion
            ALWAYS             | true  | decline.hypothetical    | false |            | rail.evidence
            ALWAYS             | true  | decline.style           |       |            | rail.evidence
            ALWAYS             | true  | decline.out-of-scope    | true  |            | rail.evidence
            ALWAYS             | true  | decline.style           | false |            | decline.style
            ALWAYS             | true  | decline.style           | false | seats == 1 | rail.evidence
            ALWAYS             | true  | fix.defect              | true  | seats == 1 | fix.defect
            ALWAYS             | false | decline.intended        | true  | seats == 0 | decline.intended
            IF_DEFECT_IS_GIVEN | false | decline.hypothetical    |       |            | decline.hypothetical
            IF_DEFECT_IS_GIVEN | true  | decline.hypothetical    |       |            | second opinion
            IF_DEFECT_IS_GIVEN | true  | decline.style           |       |            | decline.style
            IF_DEFECT_IS_GIVEN | false | decline.hypothetical    |       | seats == 1 | rail.evidence
            IF_DEFECT_IS_GIVEN | false | decline.hypothetical    | false |            | rail.evidence
            IF_DEFECT_IS_GIVEN | false | decline.style           | true  |            | rail.evidence
            IF_DEFECT_IS_GIVEN | false | decline.already-handled |       |            | rail.evidence
            NEVER              | true  | decline.hypothetical    | true  |            | second opinion
            NEVER              | false | decline.incorrect       | true  |            | rail.evidence
            """)
    void aDeclinedDefectNeedsWhatTheSettingsAskFor(
            EvidenceRequirement evidence,
            boolean secondOpinion,
            String rule,
            Boolean defect,
            String quote,
            String expected) {
        Finding judged =
                FINDING.withDecision(decide(new DeclineChecks(evidence, secondOpinion), says(rule, defect, quote)));

        assertThat(judged.effectiveDecision().map(Decision::rule).orElse("second opinion"))
                .isEqualTo(expected);
        assertThat(judged.decision().evidence())
                .allMatch(cited -> cited.quote().equals("seats == 0") && cited.url() != null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            7 | AGREE    | It holds.   |            | decline.incorrect | The first reason.
            7 | AGREE    | It holds.   | seats == 1 | rail.evidence     | not at those lines
            7 | DISAGREE | It fails.   | seats == 1 | rail.disagreement | disagrees: It fails.
            7 | DISAGREE | Try hunter2 |            | rail.disagreement | disagrees: Withheld.
            7 | UNSURE   | ''          |            | rail.disagreement | could not confirm
            8 | AGREE    | It holds.   |            | rail.disagreement | no single answer
            """)
    void onlyAnAgreementLetsTheDeclineStand(
            long id, Verdict verdict, String rationale, String quote, String rule, String words) {
        Decision decision = rules(BUILT_IN).afterSecondOpinion(awaiting(), opinion(id, verdict, rationale, quote));

        assertThat(decision.rule()).isEqualTo(rule);
        assertThat(decision.rationale()).contains("The first reason.", words);
        assertThat(decision.grounds().secondOpinionDue()).isFalse();
        assertThat(decision.grounds().secondOpinion().evidence()).isEmpty();
    }

    @Test
    void aDeclineWhoseCodeChangedBeforeItsSecondOpinionIsEscalated() {
        assertThat(rules(BUILT_IN, "c2", "return 1 / seats")
                        .afterSecondOpinion(awaiting(), opinion(7, Verdict.AGREE, "", null))
                        .rule())
                .isEqualTo("rail.evidence");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            REPEAT    | confirmed            |       | if seats == 0: | true
            REPEAT    | confirmed            | true  | if seats == 0: | true
            REPEAT    | confirmed            |       | return 1       | false
            REPEAT    | decline.style        |       | return 1       | true
            REPEAT    | decline.style        | false | return 1       | true
            REPEAT    | decline.style        | true  | return 1       | false
            REPEAT    | decline.hypothetical |       | return 1       | false
            REPEAT    | rail.person          | true  | return 1       | true
            DUPLICATE | confirmed            | true  | if seats == 0: | true
            DUPLICATE | decline.style        | true  | return 1       | false
            """)
    void aRepeatFollowsOnlyADeclineThatCoversItsClaim(
            BuiltInRule kind, String earlierRule, Boolean judgeSeesDefect, String code, boolean follows) {
        Decision earlier = earlierRule.equals("confirmed")
                ? rules(BUILT_IN).afterSecondOpinion(awaiting(), opinion(7, Verdict.AGREE, "", null))
                : new Decision(Action.DECLINE, earlierRule, "No.");
        List<JudgeAnswer> answers = judgeSeesDefect == null ? List.of() : says("decline.style", judgeSeesDefect, null);

        assertThat(rules(BUILT_IN, "c2", code)
                        .checkRepeat(FINDING, new Decision(Action.DECLINE, kind.id(), "As before."), earlier, answers)
                        .isPresent())
                .isEqualTo(follows);
    }

    @ParameterizedTest
    @CsvSource({
        "REPEAT, fix.defect, true, rail.disagreement",
        "REPEAT, escalate.unsure, true, rail.disagreement",
        "DUPLICATE, fix.defect, true, rail.disagreement",
        "REPEAT, fix.local, false, rail.repeat"
    })
    void aRepeatIsEscalatedIfTheJudgeNowTakesTheDefectToBeReal(
            BuiltInRule kind, String rule, boolean defect, String expected) {
        Decision earlier = rules(BUILT_IN).afterSecondOpinion(awaiting(), opinion(7, Verdict.AGREE, "", null));
        var repeat = new Decision(Action.DECLINE, kind.id(), "As before.");

        assertThat(rules(BUILT_IN).checkRepeat(FINDING, repeat, earlier, says(rule, defect, null)))
                .map(Decision::rule)
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALWAYS             | true  | fix.defect | false | rail.disagreement
            ALWAYS             | true  | fix.local  |       | rail.disagreement
            ALWAYS             | true  | fix.local  | false | rail.fixer-declined
            IF_DEFECT_IS_GIVEN | true  | fix.defect |       | rail.disagreement
            IF_DEFECT_IS_GIVEN | false | fix.defect |       | rail.fixer-declined
            """)
    void aFixerCannotDeclineADefectAlone(
            EvidenceRequirement evidence, boolean secondOpinion, String rule, Boolean defect, String expected) {
        Finding toFix =
                FINDING.withDecision(decide(new DeclineChecks(evidence, secondOpinion), says(rule, defect, null)));

        assertThat(WorkerAnswerValidator.withoutEdit(
                                toFix, new FindingFixResult(7, FindingFixResult.Status.DECLINED, "It is fine."))
                        .rule())
                .isEqualTo(expected);
    }
}
