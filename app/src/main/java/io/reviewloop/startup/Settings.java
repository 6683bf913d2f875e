package io.reviewloop.startup;

import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requireAtLeastOne;
import static io.reviewloop.platform.settings.SettingChecks.requireDollars;
import static io.reviewloop.platform.settings.SettingChecks.requireHttpUrl;
import static io.reviewloop.platform.settings.SettingChecks.requirePositive;

import io.reviewloop.access.SignInSettings;
import io.reviewloop.enrolment.WatchRule;
import io.reviewloop.enrolment.WatchSettings;
import io.reviewloop.github.client.GitHubSettings;
import io.reviewloop.guard.policy.GuardSettings;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.loop.codingagent.CodingAgentSettings;
import io.reviewloop.loop.commit.CommitSettings;
import io.reviewloop.notification.NotifySettings;
import io.reviewloop.platform.Backoff;
import io.reviewloop.platform.settings.SettingText;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.workspace.build.VerifySettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** The {@code reviewloop.*} settings. Their defaults are in config/defaults.yml, and {@link SettingsReader} checks them. */
public record Settings(
        @Nullable String publicUrl,
        String dataDir,
        int maxRounds,
        Duration quietPeriod,
        LoopSettings.ChecksSettings checks,
        LoopSettings.SpendSettings spend,
        LoopSettings.PrivacySettings privacy,
        GitHubSettings github,
        LoopSettings.Poll poll,
        LoopSettings.Keep keep,
        LoopSettings.Retry retry,
        LoopSettings.ReviewSettings review,
        LoopSettings.RecapSettings recap,
        VerifySettings verify,
        WorkerSettings worker,
        CodingAgentSettings codingAgent,
        CommitSettings commit,
        @DefaultValue GuardSettings guard,
        SignInSettings signIn,
        @DefaultValue Map<String, WatchSettings> watch,
        @Name("notify") @DefaultValue NotifySettings notifications) {

    public Path dataFolder() {
        return SettingText.expandPath(dataDir);
    }

    public Optional<String> linkBase() {
        return Optional.ofNullable(publicUrl).filter(url -> !url.isBlank()).map(SettingText::stripTrailingSlashes);
    }

    public List<WatchRule> watchRules() {
        return watch.entrySet().stream()
                .flatMap(rule -> rule.getValue().rules(rule.getKey()))
                .toList();
    }

    public LoopPolicy.Limits limits() {
        return new LoopPolicy.Limits(
                review.timeout(),
                review.quotaRetry(),
                new Backoff(retry.initial()),
                github.readLag(),
                recap.interval(),
                maxRounds,
                review.effort(),
                quietPeriod,
                checks.timeout(),
                new LoopPolicy.SpendCaps(spend.perLoop(), spend.perDay()),
                new PrivacyPolicy(
                        privacy.privateRepositories() == LoopSettings.PrivacySettings.Access.DENY,
                        privacy.embargoLabels()));
    }

    void check() {
        require(!dataDir.isBlank(), "data-dir", "is empty. Name a folder.");
        requireAtLeastOne("max-rounds", maxRounds);
        requireAtLeastOne("recap.interval", recap.interval());
        requirePositive("poll.interval", poll.interval());
        require(!quietPeriod.isNegative(), "quiet-period", "is negative. Set it to 0s or more.");
        requirePositive("keep.logs", keep.logs());
        require(
                keep.mirrors().toDays() >= 1,
                "keep.mirrors",
                "is under a day, and could take a mirror from a build that uses it. Set it to 1d or more.");
        requirePositive("checks.timeout", checks.timeout());
        requireDollars("spend.per-loop", spend.perLoop());
        requireDollars("spend.per-day", spend.perDay());
        require(
                privacy.embargoLabels().stream().noneMatch(String::isBlank),
                "privacy.embargo-labels",
                "has an empty word, which every label would match. Remove it.");
        requirePositive("retry.initial", retry.initial());
        requirePositive("review.timeout", review.timeout());
        requirePositive("review.quota-retry", review.quotaRetry());
        verify.check();
        linkBase().ifPresent(url -> requireHttpUrl("public-url", url));
        github.check();
        worker.check();
        codingAgent.check();
        commit.check();
        signIn.check();
        watch.forEach((name, rule) -> rule.check(name));
    }
}
