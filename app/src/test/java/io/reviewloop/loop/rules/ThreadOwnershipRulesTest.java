package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewComment.AuthorKind;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadOwnershipRulesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        an outsider or a deleted account | OTHER       | false | escalate | true  | true
        a teammate                       | OTHER       | true  | escalate | true  | true
        the token's owner                | TOKEN_OWNER | true  | escalate | true  | false
        a teammate, in silent mode       | OTHER       | true  | silent   | true  | false
        a teammate, in triage mode       | OTHER       | true  | triage   | false | true
        an outsider, in triage mode      | OTHER       | false | triage   | true  | true
        """)
    void theAuthorAndTheSettingDecideWhetherAThreadIsEscalatedAndGetsAReply(
            String name, AuthorKind author, boolean writer, String setting, boolean escalated, boolean reply) {
        var comment = new ReviewComment("url", author, "someone", writer, "Why?", "", null);
        var thread = new ReviewThread(new NodeId("thread"), false, false, "a.txt", 1, null, List.of(comment));
        RuleInput input =
                new Given().repositoryFile("human-threads: " + setting).inputAfter(Duration.ZERO);

        Decision claim =
                ThreadOwnershipRules.threadState(input, thread, null, null).claim();

        assertThat(claim != null && claim.citesRule(BuiltInRule.HUMAN_THREAD)).isEqualTo(escalated);
        assertThat(ThreadOwnershipRules.allowsReply(input, thread)).isEqualTo(reply);
    }

    /** Each row lists who wrote the thread's comments, in order. */
    @ParameterizedTest(name = "{0}, with {1}")
    @CsvSource(delimiter = '|', nullValues = "ours", textBlock = """
        BOT                      | escalate | rail.bot-thread   | false
        BOT                      | triage   | rail.bot-thread   | false
        BOT BOT                  | escalate | rail.bot-thread   | false
        BOT OTHER BOT            | escalate | rail.human-thread | false
        REVIEWER BOT             | escalate | ours              | true
        REVIEWER OTHER BOT       | escalate | rail.human-thread | true
        REVIEWER TOKEN_OWNER BOT | escalate | rail.human-thread | false
        OTHER BOT                | triage   | ours              | true
        """)
    void aBotsThreadGetsNoReplyAndABotsReplyChangesNothing(String authors, String setting, String rule, boolean reply) {
        List<ReviewComment> comments = new ArrayList<>();
        for (String name : authors.split(" ", -1)) {
            AuthorKind kind = AuthorKind.valueOf(name);
            comments.add(
                    new ReviewComment("url" + comments.size(), kind, name, kind == AuthorKind.OTHER, "Why?", "", null));
        }
        var thread = new ReviewThread(new NodeId("thread"), false, false, "a.txt", 1, null, comments);
        RuleInput input =
                new Given().repositoryFile("human-threads: " + setting).inputAfter(Duration.ZERO);

        Decision claim =
                ThreadOwnershipRules.threadState(input, thread, null, null).claim();

        assertThat(claim == null ? null : claim.rule()).isEqualTo(rule);
        assertThat(ThreadOwnershipRules.allowsReply(input, thread)).isEqualTo(reply);
    }

    @Test
    void aFindingThatTheTokenOwnerAnsweredIsLeftToThem() {
        var given = new Given()
                .review("18-e-clean.md")
                .thread("a.txt", 1, false)
                .personCommentsIn(new NodeId("thread at 0"))
                .observed();

        assertThat(given.findings()).singleElement().matches(finding -> finding.is(Action.ESCALATE));
        assertThat(given.decide()).isNotInstanceOfAny(Step.Triage.class, Step.Fix.class, Step.Resolve.class);
    }
}
