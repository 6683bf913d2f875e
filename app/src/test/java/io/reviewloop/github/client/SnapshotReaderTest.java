package io.reviewloop.github.client;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewComment.AuthorKind;
import io.reviewloop.github.Snapshot;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestGitHubClients;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a snapshot has the facts from which the tables on the rules start. */
class SnapshotReaderTest extends GitHubClientTestBase {
    private Snapshot snapshot() {
        return client(Sandbox.TOKEN, TestGitHubClients.UNPACED).snapshot(new NodeId(pr.id()));
    }

    @ParameterizedTest
    @CsvSource({
        "force-push, true, false",
        "new base, false, true",
        "automatic new base, false, true",
        "force-push to the base, false, true",
        "label, false, false"
    })
    void theTimelineHasTheEventsThatChangeTheDiff(String event, boolean forcePushed, boolean baseChanged) {
        pr.copilot().submit(CopilotScript.clean());
        switch (event) {
            case "force-push" -> pr.rewrite(pr.baseTip(), "Start again", Map.of("a.txt", "unreviewed\n"));
            case "new base" -> pr.changeBase("release");
            case "automatic new base" -> pr.changeBaseAutomatically("release");
            case "force-push to the base" -> pr.rewriteBase(pr.baseTip(), Map.of("README.md", "# Boat\n"));
            default -> pr.setLabels("bug");
        }

        Snapshot snapshot = snapshot();

        Instant reviewed = snapshot.reviews().get(0).submittedAt();
        assertThat(snapshot.timeline().forcePushedSince(reviewed)).isEqualTo(forcePushed);
        assertThat(snapshot.timeline().baseChangedSince(reviewed)).isEqualTo(baseChanged);
    }

    @Test
    void otherBotsDeletedAccountsAndTheTokenOwnerAreNotTheReviewer() {
        pr.review(FakeAccount.bot("copilot-swe-agent"), "", on("a.txt", 1, "From a bot."));
        pr.review(FakeAccount.outsider("coderabbitai"), "", on("a.txt", 1, "From a person with a bot's name."));
        pr.review(FakeAccount.DELETED, "", on("a.txt", 1, "From nobody."));
        pr.review(FakeAccount.TOKEN_OWNER, "", on("a.txt", 1, "I will look at this."));

        assertThat(snapshot().threads())
                .extracting(thread -> thread.firstComment().authorKind())
                .containsExactly(AuthorKind.BOT, AuthorKind.OTHER, AuthorKind.OTHER, AuthorKind.TOKEN_OWNER);
    }

    @ParameterizedTest
    @CsvSource({
        "'', ''",
        "@@ -1 +1 @@, ''",
        "@@ -1 +1 @@|+a|+b, +a|+b",
        "@@ -1 +1 @@|1|2|3|4|5|6, 1|2|3|4|5|6",
        "@@ -1 +1 @@|1|2|3|4|5|6|7|8, 3|4|5|6|7|8",
        "@@ -1 +1 @@|1|2|3|4|5|6|7|8|, 3|4|5|6|7|8",
        "@@ -1 +1 @@|1|2|3||5||7, 2|3||5||7"
    })
    void theCodeOfACommentIsTheLastSixLinesOfItsHunk(String hunk, String code) {
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            assertThat(SnapshotReader.lastLinesOfHunk(hunk.replace("|", lineEnd)))
                    .isEqualTo(code.replace('|', '\n'));
        }
    }
}
