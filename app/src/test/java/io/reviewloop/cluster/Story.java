package io.reviewloop.cluster;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Mode;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Node;
import io.reviewloop.testing.WebhookReceiver;
import java.util.Map;

/** A pull request with one finding, which takes every kind of write to settle; a push only if it is {@code fixed}. */
record Story(FakePullRequest pr, boolean fixed) {
    static Story in(Sandbox github, String repository, boolean fixed) {
        var pr = github.createRepository(repository, Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Add the timetable", Map.of("a.txt", "a\n"));
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        if (!fixed) {
            pr.worker().judges("Off by one", "decline.hypothetical", "It cannot happen.");
        }
        return new Story(pr, fixed);
    }

    long registerAt(Node node, Mode mode) {
        ServiceClient.Answer answer = node.api()
                .post("/api/v1/loops", Map.of("pullRequest", pr.repository().name() + "#1", "mode", mode));
        assertThat(answer.status()).as(answer.text()).isEqualTo(201);
        return answer.json().path("id").asLong();
    }

    void endsWithEveryEffectOnce(LoopHandle loop, WebhookReceiver receiver) {
        String name = pr.repository().name();
        assertThat(loop.converges().proof().headOid()).as(name).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.copilot().requests()).as(name).isEqualTo(1);
        assertThat(pr.commits()).as(name).hasSize(fixed ? 2 : 1);
        assertThat(pr.thread("Off by one").ourReplies()).as(name).hasSize(1);
        assertThat(pr.mutations()).as(name).containsOnlyOnce("resolveReviewThread", "addComment");
        // A receiver whose answer was lost gets the message again, and knows it by its id.
        LoopHandle.eventually(() -> assertThat(receiver.about(loop.id()).stream()
                        .map(WebhookReceiver.Received::json)
                        .filter(message -> message.path("type").asString().equals("loop.converged"))
                        .map(message -> message.path("id").asString())
                        .distinct())
                .as(name)
                .hasSize(1));
    }
}
