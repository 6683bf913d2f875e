package io.reviewloop.github.client;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.Snapshot;
import io.reviewloop.github.UnlistedBot;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.ReviewReport.BodyFinding;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.Reviewers;
import io.reviewloop.review.Severity;
import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeReviewBot;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestGitHubClients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads the sandbox's bots through the real client and profiles. */
class SandboxBotsTest extends GitHubClientTestBase {
    private static final ReviewerRoles ALL = new ReviewerRoles(Stream.of("coderabbit", "bugbot", "codex")
            .map(key -> ReviewerRoles.Entry.of(Reviewers.named(key).orElseThrow(), ReviewerRole.REQUIRED))
            .toList());

    private GitHubClient github;

    private Snapshot snapshot() {
        github = github == null ? client(Sandbox.TOKEN, TestGitHubClients.UNPACED) : github;
        Snapshot snapshot = github.snapshot(new NodeId(pr.id()));
        return snapshot.forReviewers(ALL, github.readBotSignals(snapshot, ALL));
    }

    /** The states of CodeRabbit, Bugbot and Codex. */
    private String states() {
        Snapshot snapshot = snapshot();
        return ALL.awaitedBots().stream()
                .map(bot -> snapshot.listed().stateOf(bot).kind().name())
                .collect(Collectors.joining(" "));
    }

    private List<FakeReviewBot> bots() {
        return List.of(pr.codeRabbit(), pr.bugbot(), pr.codex());
    }

    private String after(BotScript script) {
        clock.advance(Duration.ofMinutes(1));
        bots().forEach(bot -> bot.finish(script));
        return states();
    }

    @Test
    void eachScriptGivesItsState() {
        bots().forEach(bot -> bot.willAlways(number -> new BotScript.Hang()));
        pr.comment(FakeAccount.bot("some-app"), "@coderabbitai review, bugbot run, @codex review");
        assertThat(states()).as("asked by a bot").isEqualTo("NOT_ASKED NOT_ASKED NOT_ASKED");
        pr.comment(FakeAccount.AUTHOR, "@coderabbitai review, bugbot run, @codex review");
        assertThat(states()).isEqualTo("RUNNING RUNNING RUNNING");

        assertThat(after(new BotScript.GreenWithoutReview())).isEqualTo("NOT_ASKED UNKNOWN NOT_ASKED");
        assertThat(after(new BotScript.Failure())).isEqualTo("FAILED FAILED FAILED");
        assertThat(after(new BotScript.Skipped())).isEqualTo("SKIPPED SKIPPED SKIPPED");
        assertThat(after(new BotScript.Limited(null))).isEqualTo("LIMITED LIMITED LIMITED");
        assertThat(after(BotScript.clean())).isEqualTo("CLEAN CLEAN CLEAN");

        pr.push(Map.of("a.txt", "b\n"));
        // Bugbot's clean check went with the old head, so its last comment is its latest word again.
        assertThat(states()).as("after a push").isEqualTo("NOT_ASKED LIMITED NOT_ASKED");
        assertThat(after(new BotScript.LaggingCommit())).isEqualTo("NOT_ASKED NOT_ASKED NOT_ASKED");
        assertThat(after(new BotScript.UnknownFormat())).isEqualTo("UNKNOWN UNKNOWN UNKNOWN");
        assertThat(after(new BotScript.Review(
                        List.of(on("a.txt", 1, "In a thread.").withSeverity("HIGH")),
                        List.of(on("a.txt", 1, "In the body.").withSeverity("LOW")))))
                .isEqualTo("FINDINGS FINDINGS FINDINGS");

        Snapshot snapshot = snapshot();
        assertThat(snapshot.threads())
                .extracting(thread -> thread.firstComment().severity())
                .containsExactly(Severity.HIGH, Severity.HIGH, Severity.LOW, Severity.HIGH);
        assertThat(snapshot.listed().reviews())
                .flatMap(each -> each.review().bodyFindings())
                .allSatisfy(finding -> assertThat(finding.text()).endsWith("In the body."))
                .extracting(BodyFinding::path, BodyFinding::severity)
                .containsExactly(tuple("a.txt", Severity.LOW), tuple("a.txt", Severity.LOW));
    }

    @Test
    void aQuotaSaysWhenItEnds() {
        pr.codeRabbit().allows(1, Duration.ofHours(1));
        pr.codeRabbit().takes(Duration.ZERO);
        pr.codeRabbit().finish(BotScript.clean());
        pr.codeRabbit().reviewOnPush();
        clock.advance(Duration.ofMinutes(20));

        pr.push(Map.of("a.txt", "b\n"));

        eventually(() -> assertThat(snapshot().listed().states().get("CodeRabbit"))
                .isInstanceOfSatisfying(
                        ReviewerState.Limited.class,
                        limited -> assertThat(Duration.between(clock.instant(), limited.until()))
                                .isBetween(Duration.ofMinutes(38), Duration.ofMinutes(41))));
    }

    @Test
    void aPersonWithABotsNameIsNoBot() {
        bots().forEach(bot -> bot.finish(BotScript.clean()));
        pr.bot("sonarqubecloud").opens(on("a.txt", 1, "Too long."));
        pr.review(FakeAccount.outsider("renovate"), "", on("a.txt", 1, "I am a person."));
        pr.comment(FakeAccount.bot("coverage"), "It reviews nothing.");
        assertThat(UnlistedBot.on(snapshot(), ReviewerRoles.COPILOT_ALONE))
                .extracting(UnlistedBot::login)
                .containsExactly("chatgpt-codex-connector", "coderabbitai", "cursor", "sonarqubecloud");

        String reviewed = pr.head();
        String head = pr.push(Map.of("a.txt", "b\n"));
        Stream.of(pr.comments().get(0), pr.comments().get(1))
                .forEach(summary -> pr.comment(
                        FakeAccount.outsider(summary.author().login()),
                        summary.body().replace(reviewed, head)));

        assertThat(states()).isEqualTo("NOT_ASKED NOT_ASKED NOT_ASKED");
    }
}
