package io.reviewloop.rules;

import static io.reviewloop.rules.Earlier.answered;
import static io.reviewloop.rules.Earlier.diff;
import static io.reviewloop.rules.Earlier.hunk;
import static io.reviewloop.rules.Earlier.ledger;
import static io.reviewloop.rules.Earlier.pushed;
import static io.reviewloop.rules.Earlier.raised;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Scope;
import io.reviewloop.testing.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriftTest {
    private static final Scope SCOPE = new Scope(Set.of("a.txt"), 120);

    private static Drift.Commit commit(int round, String path, String removed, String added) {
        return new Drift.Commit(round, new CommitId("oid"), List.of(diff(path, hunk(1, removed, added))));
    }

    private static List<String> fired(Ledger ledger, Drift.Commit... commits) {
        return Drift.signals(SCOPE, List.of(commits), ledger).stream()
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
    void growthIsSetAgainstTheOriginalScope(String path, int lines, String signals) {
        assertThat(String.join(" ", fired(ledger(1, List.of()), commit(1, path, "", Samples.numberedLines(lines)))))
                .isEqualTo(signals);
    }

    @ParameterizedTest
    @CsvSource({"9, 4, false", "9, 5, true", "16, 5, false"})
    void rewritingAThirdOfOurOwnLinesIsSelfReversal(int added, int removed, boolean fires) {
        assertThat(fired(
                                ledger(2, List.of()),
                                commit(1, "a.txt", "", Samples.numberedLines(added)),
                                commit(2, "a.txt", Samples.numberedLines(removed), ""))
                        .contains("self-reversal"))
                .isEqualTo(fires);
    }

    @ParameterizedTest
    @CsvSource({"2, 0, false", "3, 3, true", "3, 4, false"})
    void findingsMostlyOnOurOwnCodeAreNeedlessMachinery(int onOurs, int onTheirs, boolean fires) {
        List<Finding> findings = IntStream.range(0, onOurs + onTheirs)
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
                                "@@ -1 +1 @@\n+" + (id < onOurs ? "retry();" : "sail();")),
                        Finding.Standing.OPEN,
                        Finding.Past.NONE,
                        null,
                        null,
                        null))
                .toList();

        assertThat(fired(ledger(2, findings), commit(1, "a.txt", "", "  retry();"))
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

        assertThat(Alarms.since(recapped, ledger(round, findings)).isPresent()).isEqualTo(fires);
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
    void strongDriftCallsTheGateEarly(String pathOfEachRound, int lines, boolean calls) {
        List<String> paths = List.of(pathOfEachRound.split(" ", -1));
        Change[] changes = IntStream.range(0, paths.size())
                .mapToObj(index -> {
                    var file = new FileStat(paths.get(index), lines, 0);
                    return pushed(index + 1, Change.Fate.STANDING, SCOPE.reachOf(List.of(file)), file);
                })
                .toArray(Change[]::new);

        assertThat(Alarms.since(0, ledger(paths.size(), List.of(), changes)).isPresent())
                .isEqualTo(calls);
    }
}
