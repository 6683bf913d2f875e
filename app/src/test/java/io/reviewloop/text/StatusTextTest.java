package io.reviewloop.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Status;
import io.reviewloop.model.Watch;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StatusTextTest {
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
                        Finding.Standing.OPEN,
                        Finding.Past.NONE,
                        Decision.unsure("<".repeat(4000)),
                        null,
                        id < 10 ? null : new Finding.Answer(Instant.EPOCH, "url", null, false)))
                .toList();
        var status = new Status(LoopState.ACTIVE, Phase.REPLYING, "Answering.", 1, 500, null, null, Watch.NONE);

        StatusText text = StatusText.of(
                status,
                new Ledger(
                        null,
                        List.of(),
                        List.of(),
                        findings,
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        List.of(),
                        new Ledger.Spent(0, 0)),
                findings.subList(0, 10));

        assertThat(text.body())
                .hasSizeLessThan(65_536)
                .contains("500 need you", "`file0:1`, round 1", "`file9:1`, round 1", "Older entries are left out");
        assertThat(Markers.statusDigest(text.body())).hasValue(text.digest());
    }
}
