package io.reviewloop;

import io.reviewloop.config.GitHubSettings;
import io.reviewloop.config.Settings;
import io.reviewloop.github.AppKey;
import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubHost;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.WritePacer;
import io.reviewloop.host.DataFolder;
import io.reviewloop.model.Allowances;
import io.reviewloop.model.OwnAccounts;
import io.reviewloop.workspace.Program;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Makes the credentials, and the clients that use them. */
@Configuration(proxyBeanMethods = false)
class GitHubWiring {
    @Bean
    Credential credential(Settings settings, Environment environment, DataFolder folder) {
        return credentialFor(settings, environment, folder.path());
    }

    static Credential credentialFor(Settings settings, Environment environment, Path folder) {
        return settings.github()
                .tokenPath()
                .map(Credential::new)
                .orElseGet(() -> new Credential(
                        environment::getProperty,
                        () -> tokenOfGitHubCli(settings.github().web(), folder)));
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
    GitHubs gitHubs(
            Settings settings, Credential credential, Allowances allowances, OwnAccounts accounts, Clock clock) {
        GitHubSettings github = settings.github();
        var writeLimits = new WritePacer.Limits(github.writeGap(), github.writesPerMinute(), github.writesPerHour());
        return new GitHubs(
                new GitHubs.Setup(
                        new GitHubHost(github.web(), github.timeout()), writeLimits, allowances, accounts, clock),
                credential,
                github.app()
                        .keyFile()
                        .map(file -> new AppKey(github.app().clientId().strip(), file, clock))
                        .orElse(null));
    }

    /** For what only a user may do. Anything about a repository asks {@link GitHubs#of}. */
    @Bean
    GitHub gitHub(GitHubs githubs) {
        return githubs.byToken();
    }
}
