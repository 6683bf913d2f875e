package io.reviewloop.loop.messages;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.rules.Given;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Recap;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusCommentTextTest {
    @Test
    void aLongHistoryIsShortenedToFitAndKeepsTheNewAnswers() {
        List<Finding> findings = LongStream.range(0, 500)
                .mapToObj(id -> new Finding(
                        id,
                        new Finding.Remark(
                                Finding.Source.BODY,
                                "key",
                                null,
                                1,
                                "file" + id,
                                1,
                                "<".repeat(1000),
                                "url",
                                "Copilot",
                                ""),
                        Finding.ThreadState.OPEN,
                        Finding.PriorState.NONE,
                        Decision.unsure("<".repeat(4000)),
                        null,
                        id < 10 ? null : new Finding.Answer(Instant.EPOCH, "url", null, false)))
                .toList();

        StatusCommentText text = statusOf(findings, findings.subList(0, 10));

        assertThat(text.body())
                .hasSizeLessThan(65_536)
                .contains("500 need you", "`file0:1`, round 1", "`file9:1`, round 1", "Older entries are left out");
        assertThat(CommentMarkers.statusDigest(text.body())).hasValue(text.digest());
    }

    @Test
    void aRecapAtRound156ListsEveryRoundAndFits() {
        String url =
                "https://github.com/a-long-organisation-name/a-long-repository-name/pull/12345#pullrequestreview-3456789012";
        List<StoredReview> reviews = IntStream.rangeClosed(1, 156)
                .mapToObj(round -> new StoredReview(
                        new NodeId("r" + round),
                        "Copilot",
                        1,
                        round,
                        url,
                        new CommitId("a".repeat(40)),
                        null,
                        0,
                        0,
                        "BALANCED",
                        Instant.EPOCH,
                        Instant.EPOCH,
                        false))
                .toList();
        List<Finding> findings = IntStream.rangeClosed(1, 156)
                .mapToObj(round -> new Finding(
                        round,
                        new Finding.Remark(
                                Finding.Source.BODY,
                                "key" + round,
                                null,
                                round,
                                "a.txt",
                                1,
                                "A long remark. ".repeat(40),
                                url,
                                "Copilot",
                                ""),
                        Finding.ThreadState.OPEN,
                        Finding.PriorState.NONE,
                        new Decision(Action.FIX, "fix.defect", ""),
                        new Finding.Fix(null, true, "A long summary. ".repeat(40), new CommitId("b".repeat(40)), null),
                        new Finding.Answer(Instant.EPOCH, url, null, true)))
                .toList();
        List<Recap.Signal> signals =
                Collections.nCopies(6, new Recap.Signal("signal", true, "Evidence. ".repeat(100), List.of()));
        List<Recap> recaps = IntStream.rangeClosed(1, 30)
                .mapToObj(number -> new Recap(
                        5 * number + 6,
                        Recap.Verdict.CONTINUE,
                        false,
                        Recap.Verdict.CONTINUE,
                        "Why. ".repeat(800),
                        List.of(),
                        signals,
                        false,
                        Instant.EPOCH))
                .toList();

        String body = StatusCommentText.of(
                        new LoopStatus(
                                LoopState.ACTIVE,
                                Phase.RECAPPING,
                                new Cause.Working("Recapping."),
                                156,
                                0,
                                null,
                                null,
                                MonitoringMode.NONE),
                        new StoredLoop(
                                Given.freshLoop(),
                                reviews,
                                List.of(),
                                findings,
                                List.of(),
                                recaps,
                                List.of(),
                                null,
                                List.of(),
                                StoredLoop.EstimatedSpend.NONE),
                        List.of(),
                        List.of())
                .body();

        assertThat(body).hasSizeLessThan(65_536).contains("Recap at round 156");
        assertThat(body.lines().filter(line -> line.startsWith("| [") && line.contains("b".repeat(40))))
                .hasSize(156);
    }

    @Test
    void aFixThatIsOfferedForAFindingWithNoThreadIsShown() {
        var offered = new Finding(
                1,
                new Finding.Remark(Finding.Source.BODY, "key", null, 1, "a.txt", 1, "A leak.", "url", "Copilot", ""),
                Finding.ThreadState.OPEN,
                Finding.PriorState.NONE,
                new Decision(
                        Action.ESCALATE,
                        BuiltInRule.CANNOT_PUSH.id(),
                        "Here it is.",
                        null,
                        new Decision.Offer(false, "+close();\n")),
                null,
                null);

        assertThat(statusOf(List.of(offered), List.of(offered)).body()).contains("-->\n\n```diff\n+close();\n```\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | false | HAND_OFF
            true  | false | HAND_OFF, by a person
            false | true  | HAND_OFF, by an agent
            """)
    void aRecapSaysWhoGaveItsVerdict(boolean byPerson, boolean byAgent, String expected) {
        var recap = new Recap(
                10,
                Recap.Verdict.HAND_OFF,
                byPerson,
                byAgent,
                Recap.Verdict.CONTINUE,
                "Why.",
                List.of(),
                List.of(),
                false,
                Instant.EPOCH,
                null);
        var stored = new StoredLoop(
                Given.freshLoop(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(recap),
                List.of(),
                null,
                List.of(),
                StoredLoop.EstimatedSpend.NONE);
        var status = new LoopStatus(
                LoopState.ACTIVE,
                Phase.RECAPPING,
                new Cause.Working("Recapping."),
                10,
                0,
                null,
                null,
                MonitoringMode.NONE);

        assertThat(StatusCommentText.of(status, stored, List.of(), List.of()).body())
                .contains("Recap at round 10: " + expected + "\n");
    }

    private static StatusCommentText statusOf(List<Finding> findings, List<Finding> answering) {
        return StatusCommentText.of(
                new LoopStatus(
                        LoopState.ACTIVE,
                        Phase.REPLYING,
                        new Cause.Working("Answering."),
                        1,
                        findings.size(),
                        null,
                        null,
                        MonitoringMode.NONE),
                new StoredLoop(
                        Given.freshLoop(),
                        List.of(),
                        List.of(),
                        findings,
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        List.of(),
                        StoredLoop.EstimatedSpend.NONE),
                answering,
                List.of());
    }
}
