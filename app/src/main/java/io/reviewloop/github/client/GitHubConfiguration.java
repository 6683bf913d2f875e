package io.reviewloop.github.client;

import io.reviewloop.github.auth.GitHubAppKey;
import io.reviewloop.github.auth.GitHubAppSettings;
import io.reviewloop.github.auth.OwnAccounts;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.ratelimit.RateLimitRegistry;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.review.Reviewers;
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

/** Creates the GitHub credentials and the clients that use them. */
@Configuration(proxyBeanMethods = false)
public class GitHubConfiguration {
    @Bean
    UserCredential credential(GitHubSettings settings, Environment environment, DataFolder folder) {
        return createCredential(settings, environment, folder.path());
    }

    public static UserCredential createCredential(GitHubSettings settings, Environment environment, Path folder) {
        return settings.tokenPath()
                .map(UserCredential::new)
                .orElseGet(() ->
                        new UserCredential(environment::getProperty, () -> readGitHubCliToken(settings.web(), folder)));
    }

    private static Optional<String> readGitHubCliToken(URI web, Path folder) {
        List<String> command = List.of("gh", "auth", "token", "--hostname", web.getAuthority());
        var gh = new ChildProcess(command, folder, System.getenv(), Duration.ofSeconds(10), 4096);
        try {
            return Optional.of(gh.run(new byte[0]))
                    .filter(ChildProcess.Result::succeeded)
                    .map(result -> result.out().text())
                    .filter(token -> !token.isBlank());
        } catch (IOException notInstalled) {
            return Optional.empty();
        }
    }

    @Bean
    public GitHubClientRegistry gitHubs(
            GitHubSettings settings,
            UserCredential credential,
            RateLimitRegistry rateLimits,
            OwnAccounts accounts,
            Clock clock) {

        var host = new GitHubHost(settings.web(), settings.timeout());
        var limits = new WritePacer.Limits(settings.writeGap(), settings.writesPerMinute(), settings.writesPerHour());
        var setup = new GitHubClientRegistry.SharedSetup(
                host, Reviewers.DEFAULT, limits, rateLimits, accounts, settings.ownWorkflow(), clock);
        GitHubAppSettings app = settings.app();
        Optional<GitHubAppKey> key =
                app.keyFile().map(file -> new GitHubAppKey(app.clientId().strip(), file, clock));
        return new GitHubClientRegistry(setup, credential, key.orElse(null));
    }

    /** This client is only for calls that need a user token. Others use {@link GitHubClientRegistry#clientFor}. */
    @Bean
    GitHubClient gitHub(GitHubClientRegistry githubs) {
        return githubs.userTokenClient();
    }
}
