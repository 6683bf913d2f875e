package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewComment.AuthorKind;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.precedent.InstructionSuggester;
import io.reviewloop.loop.precedent.PrecedentSelector;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.Precedent;
import io.reviewloop.review.Precedent.Kind;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.workspace.git.GitLog;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which actions become precedents, which ones the judge sees, what it may do with them, and what they suggest. */
class PrecedentRulesTest {
    private static final String MAGIC = "Extract the magic number into a named constant.";
    private static final long OTHER_LOOP = 1;
    private static final long THIS_LOOP = 2;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # replies in the open thread  | the finding   | result
            DECLINE                       | resolved      | reopened
            DECLINE visitor               | resolved      | reopened
            DECLINE visitor writer        | resolved      | reopened by writer
            writer DECLINE                | resolved      | reopened
            DECLINE command               | resolved      | reopened
            DECLINE writer                | answered      | nothing
            DECLINE ESCALATE writer       | triaged again | reopened by writer
            DECLINE FIX writer            | triaged again | nothing
            FIX writer                    | resolved      | nothing
            ESCALATE writer               | resolved      | nothing
            FIX ESCALATE writer           | undone        | explained by writer
            FIX ESCALATE visitor          | undone        | nothing
            """)
    void onlyAWritersWordsAfterOurAnswerAreAReason(String replies, String state, String expected) {
        List<ReviewComment> comments = new ArrayList<>(List.of(comment(AuthorKind.REVIEWER, "Copilot", MAGIC)));
        Stream.of(replies.split(" ")).map(PrecedentRulesTest::reply).forEach(comments::add);
        var thread = new ReviewThread(new NodeId("T"), false, false, "a.txt", 1, null, comments);
        Finding declined = finding("a.txt", MAGIC).withDecision(new Decision(Action.DECLINE, "decline.style", "No."));
        Finding finding = switch (state) {
            case "resolved" -> declined.withAnswer(new Finding.Answer(Given.NOON, "url", Given.NOON, false));
            case "answered" -> declined.withAnswer(new Finding.Answer(Given.NOON, "url", null, false));
            case "triaged again" -> declined.nextRevision(false, true);
            default -> declined.withDecision(BuiltInRule.FIX_REVERTED.escalate("Reverted."));
        };

        assertThat(PrecedentRules.actionIn(thread, finding)
                        .map(PrecedentRulesTest::describe)
                        .orElse("nothing"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            writer  | resolved | We keep fares inline.              | Declined
            writer  | resolved | That can't happen here.            | Declined
            writer  | resolved | Intentional, see `fixed`.          | Declined
            writer  | resolved | Done.                              | nothing
            writer  | resolved | Good catch, that was not intended. | nothing
            writer  | resolved | Not since 4c061b6.                 | nothing
            writer  | resolved | Thanks                             | nothing
            visitor | resolved | We keep fares inline.              | nothing
            writer  | outdated | We keep fares inline.              | nothing
            writer  | open     | We keep fares inline.              | nothing
            writer  | reopened | We keep fares inline.              | DeclineWithdrawn
            """)
    void aWriterCanDeclineByReplyingAndResolving(String author, String state, String reply, String expected) {
        var thread = new ReviewThread(
                new NodeId("T"),
                !state.contains("open"),
                state.equals("outdated"),
                "a.txt",
                1,
                null,
                List.of(comment(AuthorKind.REVIEWER, "Copilot", MAGIC), comment(AuthorKind.OTHER, author, reply)));
        Finding finding =
                finding("a.txt", MAGIC).withThreadState(new Finding.ThreadState(!state.equals("reopened"), null, null));

        assertThat(PrecedentRules.actionIn(thread, finding)
                        .map(action -> action.getClass().getSimpleName())
                        .orElse("nothing"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "Ada, ada@example.invalid, false",
        "renovate[bot], bot@example.invalid, true",
        "Formatter, 1+github-actions[bot]@users.noreply.github.com, true",
        "Copilot, 1+Copilot@users.noreply.github.com, true"
    })
    void aBotsCommitIsNoPersonsRevert(String author, String email, boolean bot) {
        assertThat(new GitLog.AuthoredCommit(Given.HEAD, author, email, "Revert").isByBot())
                .isEqualTo(bot);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web/toll.js  | These magic numbers should be constants.                 | true
            src/Fare.java | The stream is never closed.                             | true
            src/Toll.java | The stream is never closed.                             | false
            web/toll.js  | Consider that this could also be moved into the callers. | false
            """)
    void aPrecedentIsRelevantByItsWordsOrItsFile(String path, String body, boolean shown) {
        var selector = new PrecedentSelector(List.of(precedent(1, Kind.DECLINED, "src/Fare.java", MAGIC)), THIS_LOOP);

        assertThat(selector.selectFor(finding(path, body))).hasSize(shown ? 1 : 0);
    }

    @Test
    void theJudgeSeesTheThreeMostRelevantOfOtherPullRequests() {
        List<Precedent> all = List.of(
                precedent(1, Kind.DECLINED, "a.txt", MAGIC),
                precedent(2, Kind.DECLINED, "b.txt", MAGIC),
                precedent(3, Kind.REOPENED, "b.txt", MAGIC),
                precedent(4, Kind.DECLINED, "a.txt", "The stream is never closed."));
        Finding finding = finding("a.txt", MAGIC);

        assertThat(new PrecedentSelector(all, THIS_LOOP).selectFor(finding))
                .extracting(Precedent::id)
                .containsExactly(1L, 3L, 2L);
        assertThat(new PrecedentSelector(all, OTHER_LOOP).selectFor(finding)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # action | rule                 | defect | evidence | cited | resulting rule | linked
            DECLINE  | decline.style        | false  | false    | 1     | decline.style  | true
            DECLINE  | decline.style        | true   | false    | 1     | rail.precedent | true
            DECLINE  | decline.style        |        | false    | 1     | rail.precedent | true
            DECLINE  | decline.hypothetical | false  | false    | 1     | rail.precedent | true
            DECLINE  | decline.intended     | true   | true     | 1     | decline.intended | true
            DECLINE  | decline.style        | false  | false    | 9     | rail.precedent | false
            DECLINE  | decline.style        |        | false    |       | decline.style  | false
            FIX      | fix.defect           | true   | false    | 1     | fix.defect     | true
            FIX      | fix.defect           | true   | false    | 9     | fix.defect     | false
            """)
    void aPrecedentAloneDeclinesNoDefect(
            Action action, String rule, Boolean defect, boolean evidence, Long cited, String result, boolean linked) {
        Finding finding = finding("a.txt", MAGIC);
        Decision judged = new Decision(action, rule, "Because.")
                .withGrounds(new Grounds(defect, evidence ? List.of(new Evidence("a.txt", 1, 1, "x")) : List.of()));

        Decision checked = PrecedentCitationRules.check(
                finding,
                judged,
                List.of(new JudgeAnswer(finding.id(), judged, null, cited)),
                List.of(precedent(1, Kind.DECLINED, "a.txt", MAGIC)));

        assertThat(checked.rule()).isEqualTo(result);
        assertThat(checked.grounds().precedent() != null).isEqualTo(linked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DECLINED DECLINED                   | a/b/x a/b/x             |
            DECLINED DECLINED REVERTED          | a/b/x a/b/x a/b/x       | `a/b/x`, do not raise
            DECLINED DECLINED DECLINED          | a/b/x a/b/y a/bc/x      | `a/`, do not raise
            REOPENED REOPENED REOPENED          | a/x b/x x               | code, keep raising
            DECLINED DECLINED DECLINED REOPENED | x x x x                 |
            DECLINED REOPENED DECLINED DECLINED | x x x x                 |
            """)
    void threeAlikeInARowSuggestAnInstruction(String kinds, String paths, String expected) {
        List<Precedent> all = new ArrayList<>();
        for (String kind : kinds.split(" ", -1)) {
            all.add(precedent(all.size(), Kind.valueOf(kind), paths.split(" ", -1)[all.size()], MAGIC));
        }
        all.add(precedent(9, Kind.DECLINED, "x", "The stream is never closed."));

        assertThat(InstructionSuggester.suggest(all))
                .extracting(InstructionSuggester.Suggestion::line)
                .isEqualTo(Stream.ofNullable(expected)
                        .map(text -> "- When reviewing %s points like this: \"%s\" Our way.".formatted(text, MAGIC))
                        .toList());
    }

    private static String describe(PrecedentRules.ThreadAction action) {
        if (action instanceof PrecedentRules.Reopened reopened) {
            return reopened.comment() == null
                    ? "reopened"
                    : "reopened by " + reopened.comment().author();
        }
        return "explained by " + ((PrecedentRules.Explained) action).comment().author();
    }

    private static ReviewComment reply(String who) {
        return switch (who) {
            case "writer", "visitor" -> comment(AuthorKind.OTHER, who, "It matters.");
            case "command" -> comment(AuthorKind.OTHER, "writer", "/reviewloop pause");
            default ->
                comment(
                        AuthorKind.REVIEWLOOP,
                        "service",
                        "Our reply.\n\n"
                                + new CommentMarkers.Reply(Action.valueOf(who), "rule", null, false, 0).inThread());
        };
    }

    private static ReviewComment comment(AuthorKind kind, String author, String body) {
        return new ReviewComment("url", kind, author, author.equals("writer"), body, "", null);
    }

    private static Finding finding(String path, String body) {
        return WorkerTaskFixtures.finding(7, path, body, null, null);
    }

    private static Precedent precedent(long id, Kind kind, String path, String comment) {
        return new Precedent(
                id, OTHER_LOOP, id, "harbour/ferry", null, kind, path, comment, "url", "@bo", "Our way", Given.NOON);
    }
}
