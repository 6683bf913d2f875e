package io.reviewloop.github.client;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.Sandbox;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnapshotRecheckerTest extends GitHubClientTestBase {

    /** GitHub computes whether a pull request can be merged only after a first read. */
    private Snapshot snapshot(GitHubClient client) {
        client.snapshot(new NodeId(pr.id()));
        return client.snapshot(new NodeId(pr.id()));
    }

    @Test
    void everythingThatABatchDependsOnCountsAsAChange() {
        sandbox.rateLimit().lift();
        GitHubClient client = client(Sandbox.TOKEN, new WritePacer.Limits(Duration.ZERO, 1000, 1000));
        FakeAccount teammate = FakeAccount.writer("teammate");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Checked."), on("a.txt", 1, "Another.")));
        Map<String, Runnable> changes = new LinkedHashMap<>();
        changes.put("a comment", () -> pr.thread("Checked").reply(teammate, "Wait."));
        changes.put("a resolve", () -> pr.thread("Checked").setResolved(true));
        changes.put("a push", () -> pr.push(Map.of("b.txt", "b\n")));
        changes.put("auto-merge", () -> pr.merging().enableAutoMerge());
        changes.put("a request for changes", () -> pr.merging().requestChanges(teammate, "No."));
        changes.put("an approval", () -> pr.merging().approve(teammate));
        changes.put("a command", () -> pr.comment(teammate, "/reviewloop pause"));
        changes.put("a pending review", pr::startDraftReview);
        changes.put("closing", pr::close);

        changes.forEach((name, change) -> {
            Snapshot snapshot = snapshot(client);
            List<ReviewThread> batch = snapshot.threads().stream().limit(1).toList();
            assertThat(client.isUnchanged(snapshot, batch)).as("before " + name).isTrue();
            change.run();
            assertThat(client.isUnchanged(snapshot, batch)).as("after " + name).isFalse();
        });
    }

    @Test
    void ourAnswersToEarlierBatchesAreNoChange() {
        GitHubClient client = client(Sandbox.TOKEN, new WritePacer.Limits(Duration.ZERO, 1000, 1000));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Earlier."), on("a.txt", 1, "Later.")));
        Snapshot snapshot = snapshot(client);

        pr.thread("Earlier").reply(FakeAccount.TOKEN_OWNER, "No.");
        pr.thread("Earlier").setResolved(true);

        assertThat(client.isUnchanged(
                        snapshot, snapshot.threads().stream().skip(1).toList()))
                .isTrue();
    }
}
