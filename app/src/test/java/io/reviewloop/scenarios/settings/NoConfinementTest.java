package io.reviewloop.scenarios.settings;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.TestRig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests a machine without bubblewrap, such as any Mac. Builds use their default settings, and the worker is set to run
 * unconfined.
 */
class NoConfinementTest extends ScenarioTestBase {
    @Override
    protected List<String> settings() {
        return List.of(TestRig.WITHOUT_BUBBLEWRAP, "reviewloop.verify.mode=confined");
    }

    @Test
    void nothingIsBuiltRegistrationWarnsAndAFixWithoutChecksWaitsForApproval(@TempDir Path folder) {
        FakePullRequest pr = github.createRepository(
                        "laptop/ferry", Map.of(".github/reviewloop.yml", "verify: touch '%s/ran'".formatted(folder)))
                .openPullRequest("Edit", Map.of("a.txt", "line 1\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        ServiceRestClient.Response registration = rig.api().post("/api/v1/loops", Map.of("pullRequest", pr.url()));

        assertThat(registration.json().path("warnings").toString())
                .contains("nothing of the pull request runs", "install bubblewrap", "reviewloop.verify.mode=host");
        assertThat(terminalIn(folder).run("add", pr.url()).exits(0).out())
                .containsIgnoringWhitespaces("install bubblewrap", "reviewloop.verify.mode=host");
        assertThat(register(pr).reaches(LoopState.AWAITING_APPROVAL).reason()).contains("has no checks");
        assertThat(pr.commits()).hasSize(1);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aForkIsRejectedBeforeAReviewIsRequestedBecauseTheWorkerCannotBeConfined() {
        FakePullRequest pr = repository(Map.of("a.txt", "a\n")).openFromFork("Theirs", Map.of("a.txt", "b\n"), true);

        ServiceRestClient.Response registration = rig.api().post("/api/v1/loops", Map.of("pullRequest", pr.url()));

        assertThat(registration.status()).isBetween(400, 499);
        assertThat(registration.text()).contains("Install bubblewrap");
        assertThat(pr.copilot().requests()).isZero();
    }

    @Test
    void anExistingLoopOfAForkHandsOffBeforeAReviewIsRequested() {
        var repository = repository(Map.of("a.txt", "a\n"));
        var loop = registerAndAwaitReviewRequest(repository.openPullRequest("Ours", Map.of("a.txt", "b\n")))
                .act("pause");
        FakePullRequest fork = repository.openFromFork("Theirs", Map.of("a.txt", "c\n"), true);
        rig.awaitRunningJobs();
        rig.sql("UPDATE loop SET node_id = '%s', number = number + 1, status_comment_id = NULL WHERE id = %d"
                .formatted(fork.id(), loop.id()));

        assertThat(loop.resume().handsOff()).contains("Install bubblewrap");
        assertThat(fork.copilot().requests()).isZero();
    }
}
