package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.atLeastOne;
import static io.reviewloop.config.SettingValues.dollars;
import static io.reviewloop.config.SettingValues.httpUrl;
import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.require;

import io.reviewloop.model.Backoff;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Privacy;
import io.reviewloop.model.WatchRule;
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
                github.readLag(),
                recap.interval(),
                maxRounds,
                review.effort(),
                quietPeriod,
                checks.timeout(),
                new Policy.SpendCaps(spend.perLoop(), spend.perDay()),
                new Privacy(privacy.privateRepositories() == PrivacySettings.Access.DENY, privacy.embargoLabels()));
    }

    void check() {
        require(!dataDir.isBlank(), "data-dir", "is empty. Name a folder.");
        atLeastOne("max-rounds", maxRounds);
        atLeastOne("recap.interval", recap.interval());
        positive("poll.interval", poll.interval());
        require(!quietPeriod.isNegative(), "quiet-period", "is negative. Set it to 0s or more.");
        positive("keep.logs", keep.logs());
        require(
                keep.mirrors().toDays() >= 1,
                "keep.mirrors",
                "is under a day, and could take a mirror from a build that uses it. Set it to 1d or more.");
        positive("checks.timeout", checks.timeout());
        dollars("spend.per-loop", spend.perLoop());
        dollars("spend.per-day", spend.perDay());
        require(
                privacy.embargoLabels().stream().noneMatch(String::isBlank),
                "privacy.embargo-labels",
                "has an empty word, which every label would match. Remove it.");
        positive("retry.initial", retry.initial());
        positive("review.timeout", review.timeout());
        positive("review.quota-retry", review.quotaRetry());
        verify.check();
        linkBase().ifPresent(url -> httpUrl("public-url", url));
        github.check();
        worker.check();
        codingAgent.check();
        commit.check();
        signIn.check();
        watch.forEach((name, rule) -> rule.check(name));
    }

    static String withoutFinalSlash(String url) {
        return url.strip().replaceFirst("/+$", "");
    }
}
