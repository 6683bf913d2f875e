package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.EarlierRoundFixtures.answered;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.diff;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.hunk;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.pushed;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.raised;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.PullRequestScope;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.testing.SampleData;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.FileStat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriftDetectorTest {
    private static final PullRequestScope SCOPE = new PullRequestScope(Set.of("a.txt"), 120);

    private static DriftDetector.Commit commit(int round, String path, String removed, String added) {
        return new DriftDetector.Commit(round, new CommitId("oid"), List.of(diff(path, hunk(1, removed, added))));
    }

    private static List<String> fired(StoredLoop stored, DriftDetector.Commit... commits) {
        return DriftDetector.signals(SCOPE, List.of(commits), stored).stream()
                .filter(Recap.Signal::fired)
                .map(Recap.Signal::name)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "a.txt, 120, ''",
        "a.txt, 121, swelling-diff",
        "b.txt, 60, unrelated-changes",
        "b.txt, 61, unrelated-changes own-pull-request",
        "src/test/ATest.java, 300, ''",
        "CHANGELOG.md, 3, ''"
    })
    void growthIsComparedWithTheOriginalScope(String path, int lines, String signals) {
        assertThat(String.join(" ", fired(stored(1, List.of()), commit(1, path, "", SampleData.numberedLines(lines)))))
                .isEqualTo(signals);
    }

    @ParameterizedTest
    @CsvSource({"9, 4, false", "9, 5, true", "16, 5, false"})
    void rewritingAThirdOfOurOwnLinesIsSelfReversal(int added, int removed, boolean fires) {
        assertThat(fired(
                                stored(2, List.of()),
                                commit(1, "a.txt", "", SampleData.numberedLines(added)),
                                commit(2, "a.txt", SampleData.numberedLines(removed), ""))
                        .contains("self-reversal"))
                .isEqualTo(fires);
    }

    @ParameterizedTest
    @CsvSource({"2, 0, false", "3, 3, true", "3, 4, false"})
    void findingsMostlyOnOurOwnCodeAreNeedlessMachinery(int onOurLines, int onAuthorsLines, boolean fires) {
        List<Finding> findings = IntStream.range(0, onOurLines + onAuthorsLines)
                .mapToObj(id -> new Finding(
                        id,
                        new Finding.Remark(
                                Finding.Source.THREAD,
                                "key",
                                new NodeId("review"),
                                2,
                                "a.txt",
                                1,
                                "",
                                "url",
                                "Copilot",
                                "@@ -1 +1 @@\n+" + (id < onOurLines ? "retry();" : "sail();")),
                        Finding.ThreadState.OPEN,
                        Finding.PriorState.NONE,
                        null,
                        null,
                        null))
                .toList();

        assertThat(fired(stored(2, findings), commit(1, "a.txt", "", "  retry();"))
                        .contains("needless-machinery"))
                .isEqualTo(fires);
    }

    @ParameterizedTest
    @CsvSource({
        "2 1 2, fix.local, 0, true",
        "1 1 1, decline.style, 0, true",
        "3 3 2, fix.local, 0, false",
        "2 0 2, fix.local, 0, false",
        "2 2, fix.local, 0, false",
        "2 2 2, fix.defect, 0, false",
        "2 2 2, fix.local, 1, false"
    })
    void aPlateauIsThreeRoundsSinceTheRecapThatNeitherFallNorFixADefect(
            String counts, String rule, int recapped, boolean fires) {
        List<Finding> findings = new ArrayList<>();
        int round = 0;
        for (String count : List.of(counts.split(" ", -1))) {
            round++;
            findings.addAll(
                    Collections.nCopies(Integer.parseInt(count), answered(raised(0, round, "a.txt", 1, ""), rule)));
        }

        assertThat(EarlyRecapRules.findTriggerSince(recapped, stored(round, findings))
                        .isPresent())
                .isEqualTo(fires);
    }

    @ParameterizedTest
    @CsvSource({
        "b.txt c.txt d.txt, 1, true",
        "b.txt c.txt a.txt, 1, false",
        "b.txt b.txt b.txt, 1, false",
        "a.txt a.txt, 120, false",
        "a.txt a.txt, 121, true",
        "test/a.txt test/a.txt, 121, false"
    })
    void strongDriftTriggersAnEarlyRecap(String pathOfEachRound, int lines, boolean triggers) {
        List<String> paths = List.of(pathOfEachRound.split(" ", -1));
        Change[] changes = IntStream.range(0, paths.size())
                .mapToObj(index -> {
                    var file = new FileStat(paths.get(index), lines, 0);
                    return pushed(index + 1, Change.RevertState.STANDING, SCOPE.excessOf(List.of(file)), file);
                })
                .toArray(Change[]::new);

        assertThat(EarlyRecapRules.findTriggerSince(0, stored(paths.size(), List.of(), changes))
                        .isPresent())
                .isEqualTo(triggers);
    }
}
