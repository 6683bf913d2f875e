package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.rules.NoModelWorker;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the steps that follow when part of a review's body is not a plain finding. */
class DoubtRulesTest {
    private static final String CLEAN = "18-e-clean.md";
    private static final String ADVICE = "34-e-closer-look-advice.md";
    private static final CommitId OLD_HEAD = new CommitId("b".repeat(40));
    private static final Decision ACCEPTED = new Decision(Action.DECLINE, BuiltInRule.PERSON.id(), "I read it.");

    static Stream<String> doubtfulBodies() {
        return Stream.of(
                "",
                SampleData.reviewBody("30-synthetic-future-reworded-status.md"),
                SampleData.reviewBody("19-e-inline-code-block-says-clean.md"),
                SampleData.reviewBody("32-synthetic-renamed-section.md").replace("`app/routes/sailings.tsx:76`", ""),
                SampleData.reviewBody("33-b-one-file-of-three.md").replace("1/3", "0/3"),
                "### 🟡 Changes recommended\n\nIt deletes data.\n\n**No open issues**",
                "### 🔴 Do not merge\n\nIt deletes data.\n\n**No open issues**",
                "### 🔵 Needs a closer look\n\n**No open issues**");
    }

    @ParameterizedTest
    @MethodSource("doubtfulBodies")
    void aDoubtIsOneItemThatBlocksUntilItIsAcceptedAndBuysNoReview(String body) {
        var given = new Given().reviewWithBody(body, Given.HEAD, 0).observed();

        assertThat(given.findings()).singleElement().matches(Finding::isDecidable);
        assertThat(given.decide()).isInstanceOf(Step.HandOff.class);
        assertThat(given.resumed().observed().decide()).isInstanceOf(Step.HandOff.class);
        assertThat(given.answered(ACCEPTED).observed().decide()).isInstanceOf(Step.Converge.class);
    }

    @ParameterizedTest
    @MethodSource("doubtfulBodies")
    void aLaterCleanReviewDoesNotSettleADoubt(String body) {
        var given = new Given().reviewWithBody(body, OLD_HEAD, 0);

        assertThat(given.decide()).as("the new head still needs its review").isInstanceOf(Step.RequestReview.class);
        assertThat(given.review(CLEAN).decide()).isInstanceOf(Step.HandOff.class);
        assertThat(given.singleIteration().decide()).isInstanceOf(Step.HandOff.class);
    }

    @Test
    void threadsThatWereResolvedBeforeRegistrationExplainAnOldReviewsCount() {
        String twoOpen = SampleData.reviewBody("19-e-inline-code-block-says-clean.md");
        var given = new Given()
                .unseenReview(twoOpen.replace("2 open issues", "1 open issue"), Given.NOON)
                .thread("a.txt", 1, true)
                .unseenReview(twoOpen, Given.NOON)
                .thread("a.txt", 2, true)
                .unseenReview(SampleData.reviewBody(CLEAN), Given.NOON);

        assertThat(given.observed().decide()).isInstanceOf(Step.Converge.class);
    }

    @ParameterizedTest
    @CsvSource({
        "DECLINE, decline.advice, Converge",
        "DECLINE, decline.hypothetical, Converge",
        "FIX, fix.defect, Fix",
        "ESCALATE, escalate.design, HandOff",
        "ESCALATE, rail.no-model, HandOff",
        "ESCALATE, rail.advice, HandOff",
        "FIX, fix.invented, HandOff"
    })
    void theOpeningTextOfACloserLookVerdictIsTriagedAndOnlyAdviceConverges(Action action, String rule, String next) {
        var given = new Given().review(ADVICE);
        assertThat(given.decide()).isInstanceOf(Step.Triage.class);
        Finding summary = given.findings().get(0);

        given.answered(WorkerAnswerValidator.toDecision(
                summary,
                List.of(new JudgeAnswer(summary.id(), new Decision(action, rule, "Because."))),
                Rubric.of(RepositorySettings.DEFAULTS)));

        assertThat(given.decide().getClass().getSimpleName()).isEqualTo(next);
        assertThat(given.resumed().observed().decide().getClass().getSimpleName())
                .isEqualTo(next);
        assertThat(given.findings().get(0).needsYou()).isEqualTo(action != Action.FIX || next.equals("HandOff"));
    }

    @Test
    void withNoModelACloserLookVerdictIsLeftToAPersonUntilItIsAccepted() throws Exception {
        var given = new Given().review(ADVICE);
        Finding summary = given.findings().get(0);
        List<JudgeAnswer> answers = new NoModelWorker("")
                .triage(
                        WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE),
                        List.of(new Worker.Assignment(summary, null)),
                        null)
                .orElseThrow();

        given.answered(WorkerAnswerValidator.toDecision(summary, answers, Rubric.of(RepositorySettings.DEFAULTS)));

        assertThat(CauseText.forOperator(given.decide().cause()))
                .contains("how crew sign in", "takes a model", "/reviewloop accept");
        assertThat(given.resumed().observed().decide()).isInstanceOf(Step.HandOff.class);
        assertThat(given.answered(ACCEPTED).observed().decide()).isInstanceOf(Step.Converge.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"31-c-vote-tagged-findings.md", "32-synthetic-renamed-section.md", ADVICE, "29-empty.md"})
    void bodyTextThatAnEarlierReleaseSkippedStartsNoWorkAndIsADoubtOnlyInTheFinalReview(String sample) {
        String body = SampleData.reviewBody(sample);
        var settled = new Given().storedReview(body, OLD_HEAD, 0).review(CLEAN).observed();
        var proof = new Given().storedReview(body, Given.HEAD, 0).observed().observed();

        assertThat(settled.findings()).isEmpty();
        assertThat(settled.decide()).isInstanceOf(Step.Converge.class);
        assertThat(proof.findings()).singleElement().matches(Finding::isOpenDoubt);
        assertThat(proof.decide()).isInstanceOf(Step.HandOff.class);
    }

    @ParameterizedTest
    @CsvSource({"src/seats.py, 41, 1, 2", "src/seats.py, 42, 1, 3", "src/upload.py, 41, 1, 3", "src/seats.py, 41, 2, 3"
    })
    void aVoteTaggedEntryIsMatchedOnlyToTheOneThreadOnItsLine(String path, int line, int threads, int leftInBody) {
        var given = new Given().unseenReview(SampleData.reviewBody("31-c-vote-tagged-findings.md"), Given.NOON);
        IntStream.range(0, threads).forEach(unused -> given.thread(path, line, false));

        assertThat(given.observed().observed().findings())
                .hasSize(threads + leftInBody)
                .allMatch(FixRules::isUntriaged);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            33-b-one-file-of-three.md | Copilot did not read 2 of 3 changed files, and does not say which.
            05-a-some-files-prose-says-suppressed.md | Copilot did not read 2 of 4 changed files: package-lock.json, test/snapshots/tabs.snap.
            """)
    void theReasonAndTheProofSayWhatWasNotRead(String sample, String sentence) {
        Step step = new Given().review(sample).decide();

        assertThat(CauseText.forOperator(step.cause())).contains(sentence);
        assertThat(((Step.Converge) step).proof().unreadFiles().sentence("Copilot"))
                .isEqualTo(sentence);
    }
}
