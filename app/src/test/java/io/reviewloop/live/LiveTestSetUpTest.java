package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.sandbox.FaultInjector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.TestAbortedException;

/** Tests the safety checks and the clean-up of a live run. Every address here is on loopback. */
class LiveTestSetUpTest {
    private static Map<String, String> environmentWith(String name, String value) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "LIVE_GITHUB_URL", "http://127.0.0.1/",
                "LIVE_GITHUB_TOKEN", "secret-token",
                "LIVE_GITHUB_REPOSITORY", "harbour/ferry"));
        environment.put(name, value);
        return environment;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CI                      | true                    | do not run when CI is set
            CI                      | ''                      | do not run when CI is set
            LIVE_GITHUB_URL         | ''                      | Set LIVE_GITHUB_URL to
            LIVE_GITHUB_URL         | 127.0.0.1               | Set LIVE_GITHUB_URL to
            LIVE_GITHUB_URL         | https://127.0.0.1/api   | Set LIVE_GITHUB_URL to
            LIVE_GITHUB_TOKEN       | ' '                     | Set LIVE_GITHUB_TOKEN to
            LIVE_GITHUB_TOKEN       | Bearer secret-token     | Set LIVE_GITHUB_TOKEN to
            LIVE_GITHUB_REPOSITORY  | secret-token            | OWNER/NAME
            LIVE_GITHUB_BUY_REVIEWS | no                      | Set LIVE_GITHUB_BUY_REVIEWS to true
            """)
    void aLiveRunIsRefusedWithTheRemedy(String name, String value, String message) {
        assertThatThrownBy(() -> LiveSettings.fromEnvironment(environmentWith(name, value)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret-token");
    }

    @ParameterizedTest
    @CsvSource({"''", "false"})
    void aPaidTestIsSkippedWithoutTheOptIn(String value) {
        LiveSettings settings = LiveSettings.fromEnvironment(environmentWith("LIVE_GITHUB_BUY_REVIEWS", value));

        assertThatThrownBy(() -> settings.assumeSet(Variable.BUY_REVIEWS))
                .isInstanceOf(TestAbortedException.class)
                .hasMessageContaining("LIVE_GITHUB_BUY_REVIEWS");
    }

    @Test
    void aLiveRunPausesASecondAndDoesNotPrintItsToken() {
        LiveSettings settings = LiveSettings.fromEnvironment(environmentWith("LIVE_GITHUB_BUY_REVIEWS", "true"));

        assertThat(settings.pause()).isEqualTo(Duration.ofSeconds(1));
        assertThat(settings).hasToString("http://127.0.0.1/harbour/ferry");
    }

    @Test
    void aFailedSetUpLeavesNoBranchAndSparesOtherBranches(@TempDir Path folder) throws IOException {
        var sandbox = new SandboxTarget(folder.resolve("sandbox"));
        try {
            WorkingCopy other = WorkingCopy.cloneInto(folder.resolve("other"), sandbox.settings());
            other.push(WorkingCopy.DEFAULT_BRANCH, "reviewloop-live/another-run");

            try (var repository =
                    new ScratchRepository(new GitHubTarget(sandbox.settings()), folder.resolve("clone"))) {
                sandbox.faults().once(FaultInjector.PUSH, FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
                assertThatThrownBy(() -> repository.openPullRequest(Map.of())).hasMessageContaining("git push");
                // This attempt fails because the sandbox has no createPullRequest mutation.
                assertThatThrownBy(() -> repository.openPullRequest(Map.of()))
                        .hasMessageContaining("createPullRequest");
                assertThat(other.remoteBranches()).hasSize(4);
            }

            assertThat(other.remoteBranches()).containsExactly("main", "reviewloop-live/another-run");
        } finally {
            sandbox.stop();
        }
    }

    @Test
    void noTestIsSkippedAgainstTheSandbox(@TempDir Path folder) throws IOException {
        var sandbox = new SandboxTarget(folder);
        sandbox.stop();

        assertThat(sandbox.settings().values())
                .containsOnlyKeys(Variable.values())
                .doesNotContainValue("false");
    }
}
