package io.reviewloop.startup;

import static io.reviewloop.platform.settings.SettingChecks.requireHttpUrl;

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
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.settings.SettingChecks;
import io.reviewloop.platform.settings.SettingText;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerRolesParser;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.workspace.build.VerifySettings;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;

/** The {@code reviewloop.*} settings. Their defaults are in config/defaults.yml, and {@link SettingsReader} checks them. */
public record Settings(
        @Nullable String publicUrl,
        @NotBlank(message = "is empty. Name a folder.") String dataDir,
        @Min(1) int maxRounds,

        @DurationMin(message = "is negative. Set it to 0s or more.")
        Duration quietPeriod,

        @Valid LoopSettings.ChecksSettings checks,
        LoopSettings.StatusSettings status,
        @Valid LoopSettings.SpendSettings spend,
        @Valid LoopSettings.PrivacySettings privacy,
        @Valid GitHubSettings github,
        @Valid LoopSettings.Poll poll,
        @Valid LoopSettings.Keep keep,
        @Valid LoopSettings.Retry retry,
        @Valid LoopSettings.ReviewSettings review,
        @DefaultValue Map<String, ReviewerRole> reviewers,
        @Valid LoopSettings.RecapSettings recap,
        @Valid VerifySettings verify,
        @Valid WorkerSettings worker,
        @Valid CodingAgentSettings codingAgent,
        @Valid CommitSettings commit,
        @DefaultValue GuardSettings guard,
        @Valid SignInSettings signIn,
        @DefaultValue Map<String, @Valid WatchSettings> watch,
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
                review.startTimeout(),
                reviewerRoles(),
                new Backoff(retry.initial()),
                github.readLag(),
                recap.interval(),
                maxRounds,
                review.effort(),
                quietPeriod,
                checks.timeout(),
                new LoopPolicy.SpendCaps(spend.perLoop(), spend.perDay(), spend.tokensPerLoop()),
                new PrivacyPolicy(
                        privacy.privateRepositories() == LoopSettings.PrivacySettings.Access.DENY,
                        privacy.embargoLabels()));
    }

    private ReviewerRoles reviewerRoles() {
        ReviewerRoles roles = ReviewerRoles.NONE;
        for (var entry : reviewers.entrySet()) {
            try {
                roles = ReviewerRolesParser.add(roles, entry.getKey(), entry.getValue());
            } catch (Problem invalid) {
                throw Problem.invalid("reviewloop.reviewers: " + invalid.getMessage());
            }
        }
        return roles.over(ReviewerRoles.COPILOT_ALONE);
    }

    void check() {
        SettingChecks.require(
                reviewerRoles().hasRequired(),
                "reviewers",
                "leaves no reviewer required. Make one of them `required`.");
        verify.check();
        linkBase().ifPresent(url -> requireHttpUrl("public-url", url));
        github.check();
        worker.check();
        commit.check();
        signIn.check();
    }
}
