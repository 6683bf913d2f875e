package io.reviewloop.startup;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.OperatorToken;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.testing.TestGitHubClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.FileSystemResource;

class ServiceSecretsTest {
    private static final GitHubClientRegistry NO_APP = new GitHubClientRegistry(
            TestGitHubClients.setup("https://github.example.invalid", TestGitHubClients.UNPACED, Clock.systemUTC()),
            TestGitHubClients.token(null),
            null);

    private record Database(String getJdbcUrl, String getUsername, String getPassword)
            implements JdbcConnectionDetails {}

    @Test
    void secretsAreFoundInEverySourceAlongWithTheFilesThatHoldThem(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("application.yml"), """
                spring.mail.password: ${MAIL}
                spring.datasource.password: postgres
                reviewloop:
                  github.url: https://github.example.invalid
                  notify.slack.url: https://chat.invalid/hook
                  worker.env: [MODEL_API_KEY=a-providers-key, MODEL=a-models-long-name]
                """);
        var environment = new AbstractEnvironment() {};
        environment
                .getPropertySources()
                .addLast(new MapPropertySource(
                        "variables", Map.of("COPILOT_GITHUB_TOKEN", "the-workers-token", "MAIL", "the-mail-password")));
        environment
                .getPropertySources()
                .addLast(new YamlPropertySourceLoader()
                        .load("file", new FileSystemResource(file))
                        .get(0));
        var secrets = new ServiceSecrets(
                environment,
                new UserCredential(name -> null, () -> Optional.of("the-github-token")),
                NO_APP,
                new OperatorToken("the-api-token", ""),
                new Database("", "", "the-database-password"));

        assertThat(secrets.values())
                .containsExactlyInAnyOrder(
                        "the-github-token",
                        "the-api-token",
                        "the-database-password",
                        "the-workers-token",
                        "the-mail-password",
                        "https://chat.invalid/hook",
                        "a-providers-key");
        assertThat(SettingSources.files(environment)).containsExactly(file);
    }

    @Test
    void aMalformedGitHubTokenIsSkipped() {
        var secrets = new ServiceSecrets(
                new AbstractEnvironment() {},
                new UserCredential(name -> "two words", Optional::empty),
                NO_APP,
                new OperatorToken("the-api-token", ""),
                new Database("", "", ""));

        assertThat(secrets.values()).containsExactly("the-api-token");
    }
}
