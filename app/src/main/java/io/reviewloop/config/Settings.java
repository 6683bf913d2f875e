package io.reviewloop.config;

import io.reviewloop.model.Backoff;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Privacy;
import io.reviewloop.model.WatchRule;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** The {@code reviewloop.*} settings. Their defaults are in config/defaults.yml, and {@link SettingsReader} checks them. */
public record Settings(
        @Nullable String publicUrl,
        String dataDir,
        int maxRounds,
        Duration quietPeriod,
        ChecksSettings checks,
        SpendSettings spend,
        PrivacySettings privacy,
        GitHubSettings github,
        Poll poll,
        Keep keep,
        Retry retry,
        ReviewSettings review,
        RecapSettings recap,
        VerifySettings verify,
        WorkerSettings worker,
        CodingAgentSettings codingAgent,
        CommitSettings commit,
        @DefaultValue GuardSettings guard,
        SignInSettings signIn,
        @DefaultValue Map<String, WatchSettings> watch,
        @Name("notify") @DefaultValue NotifySettings notifications) {

    public record GitHubSettings(
            String url,
            Duration timeout,
            Duration writeGap,
            int writesPerMinute,
            int writesPerHour,
            @DefaultValue("") String tokenFile,
            @DefaultValue AppSettings app,
            @Nullable String webhookSecret) {
        public Optional<Path> tokenPath() {
            return tokenFile.isBlank() ? Optional.empty() : Optional.of(path(tokenFile.strip()));
        }

        public URI web() {
            return URI.create(withoutFinalSlash(url));
        }
    }

    public record ChecksSettings(Duration timeout) {}

    public record SpendSettings(double perLoop, @Nullable Double perDay) {}

    public record PrivacySettings(
            Access privateRepositories, @DefaultValue List<String> embargoLabels) {
        public enum Access {
            ALLOW,
            DENY
        }
    }

    public record Poll(Duration interval) {}

    public record Keep(Duration logs, Duration mirrors) {}

    public record Retry(Duration initial) {}

    public record ReviewSettings(Duration timeout, @Nullable Effort effort, Duration quotaRetry) {}

    public record RecapSettings(int interval) {}

    public Path dataFolder() {
        return path(dataDir);
    }

    /** No shell expands the tilde in {@code --reviewloop.data-dir=~/x} or in a YAML file. */
    static Path path(String given) {
        return Path.of(given.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home"))))
                .toAbsolutePath()
                .normalize();
    }

    public Optional<String> linkBase() {
        return Optional.ofNullable(publicUrl).filter(url -> !url.isBlank()).map(Settings::withoutFinalSlash);
    }

    public List<WatchRule> watchRules() {
        return watch.entrySet().stream()
                .flatMap(rule -> rule.getValue().rules(rule.getKey()))
                .toList();
    }

    public Policy.Limits limits() {
        return new Policy.Limits(
                review.timeout(),
                review.quotaRetry(),
                new Backoff(retry.initial()),
                recap.interval(),
                maxRounds,
                review.effort(),
                quietPeriod,
                checks.timeout(),
                new Policy.SpendCaps(spend.perLoop(), spend.perDay()),
                new Privacy(privacy.privateRepositories() == PrivacySettings.Access.DENY, privacy.embargoLabels()));
    }

    private static String withoutFinalSlash(String url) {
        return url.strip().replaceFirst("/+$", "");
    }
}
