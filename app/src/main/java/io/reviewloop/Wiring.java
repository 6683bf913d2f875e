package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.github.Allowances;
import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubHost;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.WritePacer;
import io.reviewloop.host.DataFolder;
import io.reviewloop.host.EmbeddedDatabase;
import io.reviewloop.loop.ApiToken;
import io.reviewloop.loop.Links;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.Program;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Makes the parts that need settings. Those parts know nothing of Spring's configuration. */
@Configuration(proxyBeanMethods = false)
class Wiring {
    private static final String API_TOKEN_VARIABLE = "REVIEWLOOP_API_TOKEN";

    @Bean
    Settings settings(ConfigurableEnvironment environment) {
        return SettingsReader.read(environment);
    }

    @Bean
    Policy.Limits limits(Settings settings) {
        return settings.limits();
    }

    @Bean
    Clock systemClock() {
        return Clock.systemUTC();
    }

    @Bean
    DataFolder dataFolder(Settings settings) {
        return DataFolder.open(settings.dataFolder());
    }

    @Bean
    JdbcConnectionDetails database(DataFolder folder, DataSourceProperties external) {
        String url = external.getUrl();
        if (url == null || url.isBlank()) {
            return EmbeddedDatabase.start(folder);
        }
        return server(url, external.getUsername(), external.getPassword());
    }

    static JdbcConnectionDetails server(String url, @Nullable String user, @Nullable String password) {
        if (!url.startsWith("jdbc:postgresql:")) {
            throw Problem.invalid(
                    "spring.datasource.url is not a JDBC address of PostgreSQL. Write it as jdbc:postgresql://HOST:5432/DATABASE.");
        }
        return new ExternalDatabase(url, user, password);
    }

    private record ExternalDatabase(
            String getJdbcUrl,
            @Nullable String getUsername,
            @Nullable String getPassword) implements JdbcConnectionDetails {}

    @Bean
    ApiToken apiToken(Environment environment, DataFolder folder) {
        String given = environment.getProperty(API_TOKEN_VARIABLE, "").strip();
        return given.isEmpty()
                ? new ApiToken(folder.secret("api-token"), "the file api-token in the data folder")
                : new ApiToken(given, API_TOKEN_VARIABLE);
    }

    @Bean
    Links links(Settings settings, Environment environment) {
        return new Links(() -> settings.linkBase().orElseGet(() -> {
            String address = environment.getProperty("server.address", "");
            String host = address.matches("|0\\.0\\.0\\.0|::") ? "localhost" : address;
            return "http://%s:%s"
                    .formatted(
                            host.contains(":") ? "[" + host + "]" : host, environment.getProperty("local.server.port"));
        }));
    }

    @Bean
    Credential credential(Settings settings, Environment environment, DataFolder folder) {
        return credentialFor(settings, environment, folder.path());
    }

    static Credential credentialFor(Settings settings, Environment environment, Path folder) {
        return new Credential(
                environment::getProperty,
                () -> tokenOfGitHubCli(settings.github().web(), folder));
    }

    private static Optional<String> tokenOfGitHubCli(URI web, Path folder) {
        var gh = new Program(
                List.of("gh", "auth", "token", "--hostname", web.getAuthority()),
                folder,
                System.getenv(),
                Duration.ofSeconds(10),
                4096);
        try {
            return Optional.of(gh.run(new byte[0]))
                    .filter(Program.Result::succeeded)
                    .map(result -> result.out().text())
                    .filter(token -> !token.isBlank());
        } catch (IOException notInstalled) {
            return Optional.empty();
        }
    }

    @Bean
    GitHub gitHub(Settings settings, Credential credential, Allowances allowances, Clock clock) {
        Settings.GitHubSettings github = settings.github();
        return new GitHub(
                new GitHubHost(github.web(), github.timeout()),
                credential,
                new WritePacer.Limits(github.writeGap(), github.writesPerMinute(), github.writesPerHour()),
                allowances,
                clock);
    }

    @Bean
    GitHubs gitHubs(GitHub byToken) {
        return new GitHubs(byToken);
    }

    @Bean
    Mirrors mirrors(Settings settings, DataFolder folder, Credential credential) throws IOException {
        return new Mirrors(folder.path(), settings.github().web(), credential::token);
    }
}
