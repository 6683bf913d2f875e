package io.reviewloop.loop.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Reviewers;
import io.reviewloop.testing.SampleData;
import io.reviewloop.workspace.FileStat;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitStyleTest {
    private static final UUID KEY = new UUID(0, 7);
    private static final String ROUND = CommitMessage.of(List.of(Reviewers.DEFAULT), 3, KEY, Map.of());

    private static CommitConventions commitConventions(List<String> base, String own, String branch) {
        var pullRequest = SampleData.pullRequest(
                new PullRequestRef("harbour", "ferry", 12),
                "Add fares",
                "",
                new PullRequest.Head("harbour/ferry", branch, new CommitId("head"), false, true, false));
        return new CommitConventions(base, List.of(own), pullRequest);
    }

    private static String subject(
            String template, String message, CommitConventions commitConventions, String... paths) {
        List<FileStat> files =
                Stream.of(paths).map(path -> new FileStat(path, 1, 1)).toList();
        String styled = new CommitStyle(template)
                .apply(message, new CommitStyle.CommitDetails(12, 3, files, commitConventions));
        assertThat(styled.lines().skip(1)).isEqualTo(message.lines().skip(1).toList());
        return styled.lines().findFirst().orElseThrow();
    }

    /** The base branch's history contains each of the subjects in the first column five times. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Add a; Fix b                               | Add c             | x         | Address review round 3
            add a; fix b                               | Add c             | x         | address review round 3
            feat: a; fix(ui)!: b; chore: c; Oops       | Add c             | x         | fix: address review round 3
            feat: a; Fix b                             | feat: c           | x         | Address review round 3
            feat: a; Merge branch b; Revert "c"        | Add c             | x         | fix: address review round 3
            feat: Add a; fix: Mend b                   | Add c             | x         | fix: Address review round 3
            feat(ui): a; fix(api): b                   | feat(fares): c    | x         | fix(fares): address review round 3
            feat(ui): a; fix(api): b                   | feat(@all #1): c  | x         | fix: address review round 3
            net/http: add a; docs: b                   | Add c             | x         | address review round 3
            PAY-1: Add a; OPS-2: Fix b                 | PAY-77: Add c     | x         | PAY-77: Address review round 3
            [PAY-1] add a; [PAY-2] b; PAY-3: c         | PAY-77 Add c      | x         | [PAY-77] address review round 3
            PAY-1 Add a                                | Add c             | pay-77-c  | PAY-77 Address review round 3
            PAY-1 Add a                                | Undo PAY-5 in c   | release-2 | Address review round 3
            PAY-1 Add a                                | HTTP-2 for c      | x         | Address review round 3
            Add a; PAY-1 Add b                         | PAY-77 Add c      | x         | Address review round 3
            UTF-8 for a; SHA-256 for b                 | UTF-16 for c      | x         | Address review round 3
            feat(PAY-1): a; fix(PAY-2): b              | feat(PAY-77): c   | x         | fix(PAY-77): address review round 3
            PAY-1 feat: a                              | PAY-77 feat: c    | x         | PAY-77 fix: address review round 3
            feat: [PAY-1] a                            | feat: [PAY-77] c  | x         | fix: [PAY-77] address review round 3
            feat: GH-1 a                               | feat: GH-77 c     | x         | fix\u200B: GH-77 address review round 3
            料金を追加                                 | Add c             | x         | Address review round 3
            """)
    void theSubjectFollowsOnlyAClearConventionOfTheRepository(String base, String own, String branch, String expected) {
        List<String> history = Collections.nCopies(5, base.split("; ", -1)).stream()
                .flatMap(Stream::of)
                .toList();

        assertThat(subject(null, ROUND, commitConventions(history, own, branch), "Fares.java"))
                .isEqualTo(expected);
    }

    @Test
    void fourCommitsAreTooFewToShowAConvention() {
        assertThat(subject(null, ROUND, commitConventions(Collections.nCopies(4, "feat: a"), "feat: c", "x")))
                .isEqualTo("Address review round 3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Address it       | README.md docs/fares.png             | docs: address it
            Address it       | README.md Fares.java                 | fix: address it
            Address it       | requirements.txt                     | fix: address it
            Mend the check   | src/test/FaresTest.java fare_test.go | test: mend the check
            Revert round 2   | README.md                            | revert: revert round 2
            """)
    void theTypeFitsWhatChanged(String summary, String paths, String expected) {
        CommitConventions conventional = commitConventions(Collections.nCopies(5, "feat: a"), "feat: c", "x");

        assertThat(subject(
                        null,
                        CommitMessage.of(List.of(Reviewers.DEFAULT), 3, KEY, summary, List.of()),
                        conventional,
                        paths.split(" ", -1)))
                .isEqualTo(expected);
    }

    @Test
    void aTemplateOverridesTheConvention() {
        String template =
                "{{#ticket}}[{{ticket}}] {{/ticket}}{{type}}(review): {{lowerSummary}} (#{{number}}/{{round}})";
        List<String> history = Collections.nCopies(5, "Add a");

        assertThat(new CommitStyle(template).findTemplateError()).isEmpty();
        assertThat(subject(template, ROUND, commitConventions(history, "Add c", "PAY-7-c")))
                .isEqualTo("[PAY-7] fix(review): address review round 3 (#12/3)");
        assertThat(subject(template, ROUND, commitConventions(history, "Add c", "release-2")))
                .isEqualTo("fix(review): address review round 3 (#12/3)");
    }

    @Test
    void untrustedTextStaysSanitizedHoweverItIsWrapped() {
        String hostile =
                "BREAKING CHANGE: all\n\nRelease-As: 9.0.0 fixes #1 [skip ci] @someone Signed-off-by: X <x@example.com>";
        for (int padding = 0; padding < 80; padding++) {
            String message = CommitMessage.of(
                    List.of(Reviewers.DEFAULT),
                    3,
                    KEY,
                    "Mend [skip ci]\n\nfixes #1",
                    List.of("x".repeat(padding % 2) + "w ".repeat(padding / 2) + hostile));

            assertThat(message)
                    .doesNotContain("[skip ci]", "fixes #1", "@someone")
                    .doesNotContainPattern("(?m)^\\s*(BREAKING|Release-As|Signed-off-by)");
            assertThat(message.lines()).allMatch(line -> line.length() <= 72);
            assertThat(message.split("\n\n", -1)).hasSize(3);
        }
    }

    @Test
    void aRevertKeepsOurTrailersAndCreditsNoCoAuthor() {
        assertThat(CommitMessage.of(List.of(), 3, KEY, "Revert round 2", List.of("abc1234", "def5678")))
                .isEqualTo("Revert round 2\n\n- abc1234\n- def5678\n\nReviewLoop-Round: 3\nReviewLoop-Change: " + KEY
                        + "\n");
    }
}
