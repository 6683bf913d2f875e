package io.reviewloop.cluster;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Mode;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.ServiceNode;
import io.reviewloop.testing.WebhookReceiver;
import java.util.Map;

/**
 * A pull request with one finding, whose loop makes every kind of write. It includes a push only if {@code fixed} is
 * true.
 */
record OneFindingScenario(FakePullRequest pr, boolean fixed) {
    static OneFindingScenario create(Sandbox github, String repository, boolean fixed) {
        var pr = github.createRepository(repository, Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Add the timetable", Map.of("a.txt", "a\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        if (!fixed) {
            pr.worker().judges("Off by one", "decline.hypothetical", "It cannot happen.");
        }
        return new OneFindingScenario(pr, fixed);
    }

    long registerAt(ServiceNode node, Mode mode) {
        ServiceRestClient.Response response = node.api()
                .post("/api/v1/loops", Map.of("pullRequest", pr.repository().name() + "#1", "mode", mode));
        assertThat(response.status()).as(response.text()).isEqualTo(201);
        return response.json().path("id").asLong();
    }

    void assertEveryEffectOnce(LoopHandle loop, WebhookReceiver receiver) {
        String name = pr.repository().name();
        assertThat(loop.converges().proof().headOid()).as(name).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.copilot().requests()).as(name).isEqualTo(1);
        assertThat(pr.commits()).as(name).hasSize(fixed ? 2 : 1);
        assertThat(pr.thread("Off by one").ourReplies()).as(name).hasSize(1);
        assertThat(pr.mutations()).as(name).containsOnlyOnce("resolveReviewThread", "addComment");
        // If the receiver's response was lost, it gets the message again, and recognises the duplicate by its id.
        LoopHandle.eventually(() -> assertThat(receiver.receivedFor(loop.id()).stream()
                        .map(WebhookReceiver.Received::json)
                        .filter(message -> message.path("type").asString().equals("loop.converged"))
                        .map(message -> message.path("id").asString())
                        .distinct())
                .as(name)
                .hasSize(1));
    }
}
