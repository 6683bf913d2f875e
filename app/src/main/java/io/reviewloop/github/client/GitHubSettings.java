package io.reviewloop.github.client;

import static io.reviewloop.platform.settings.SettingChecks.isHttpsOrLoopback;
import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requireHttpUrl;

import io.reviewloop.github.auth.GitHubAppSettings;
import io.reviewloop.platform.settings.SettingText;
import jakarta.validation.constraints.Min;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.github.*} settings. */
public record GitHubSettings(
        String url,
        @DurationMin(millis = 1) Duration timeout,
        @DurationMin(millis = 1) Duration readLag,

        @DurationMin(message = "is negative. Set it to 0s or more.")
        Duration writeGap,

        @Min(1) int writesPerMinute,
        @Min(1) int writesPerHour,
        @DefaultValue("") String tokenFile,
        @DefaultValue GitHubAppSettings app,
        @Nullable String webhookSecret,
        @DefaultValue OwnWorkflow ownWorkflow) {
    /** Hosts that belong to GitHub, but from which the API's address cannot be derived. */
    private static final Pattern UNSUPPORTED_HOSTS =
            Pattern.compile("(?i)(api|www)\\.github\\.com|api\\..+\\.ghe\\.com");

    public Optional<Path> tokenPath() {
        return tokenFile.isBlank() ? Optional.empty() : Optional.of(SettingText.expandPath(tokenFile.strip()));
    }

    public URI web() {
        return URI.create(SettingText.stripTrailingSlashes(url));
    }

    public void check() {
        URI web = requireHttpUrl("github.url", url);
        require(
                web.getUserInfo() == null
                        && web.getQuery() == null
                        && web.getFragment() == null
                        && web.getPath().matches("/*")
                        && !UNSUPPORTED_HOSTS.matcher(web.getHost()).matches(),
                "github.url",
                "must be just the host's web address, such as https://github.com.");
        require(
                isHttpsOrLoopback(web),
                "github.url",
                "uses plain http, which would expose the token. Use https; http is for loopback only.");

        app.check();
    }
}
