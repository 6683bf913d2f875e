package io.reviewloop.workspace.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.process.SearchPath;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CleanEnvironmentTest {
    private final CleanEnvironment environment = CleanEnvironment.of(
            Map.of(
                    "PATH",
                    "/bin",
                    "GITHUB_TOKEN",
                    "ours",
                    "AWS_SECRET_ACCESS_KEY",
                    "theirs",
                    "NPM_TOKEN",
                    "npm-secret-value"),
            List.of("NPM_TOKEN", "CI=true", "UNSET"));

    @Test
    void onlyWhatIsAllowedOrNamedGetsThrough() {
        assertThat(environment.variables())
                .isEqualTo(Map.of("PATH", "/bin", "NPM_TOKEN", "npm-secret-value", "CI", "true"));
    }

    @Test
    void valuesOfPassedVariablesAreMaskedInLogs() {
        assertThat(environment.redact("401 for npm-secret-value: true")).isEqualTo("401 for ***: true");
    }

    @Test
    void noProgramIsLookedForInTheWorkingFolder() {
        assertThat(CleanEnvironment.of(Map.of("PATH", ":./bin:/bin:.:/usr/bin:"), List.of())
                        .variables())
                .containsEntry("PATH", "/bin:/usr/bin");
        assertThat(CleanEnvironment.of(Map.of("PATH", "."), List.of()).variables())
                .isEmpty();
        assertThat(SearchPath.in(Map.of("PATH", ".:/bin")).locate("sh")).isEqualTo("/bin/sh");
    }
}
