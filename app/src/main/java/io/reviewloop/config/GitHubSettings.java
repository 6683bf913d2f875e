package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.atLeastOne;
import static io.reviewloop.config.SettingValues.httpUrl;
import static io.reviewloop.config.SettingValues.isPrivate;
import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.require;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.github.*} settings. */
public record GitHubSettings(
        String url,
        Duration timeout,
        Duration readLag,
        Duration writeGap,
        int writesPerMinute,
        int writesPerHour,
        @DefaultValue("") String tokenFile,
        @DefaultValue AppSettings app,
        @Nullable String webhookSecret) {
    /** GitHub's own, but no API address follows from them. */
    private static final Pattern OTHER_HOSTS = Pattern.compile("(?i)(api|www)\\.github\\.com|api\\..+\\.ghe\\.com");

    public Optional<Path> tokenPath() {
        return tokenFile.isBlank() ? Optional.empty() : Optional.of(Settings.path(tokenFile.strip()));
    }

    public URI web() {
        return URI.create(Settings.withoutFinalSlash(url));
    }

    void check() {
        URI web = httpUrl("github.url", url);
        require(
                web.getUserInfo() == null
                        && web.getQuery() == null
                        && web.getFragment() == null
                        && web.getPath().matches("/*")
                        && !OTHER_HOSTS.matcher(web.getHost()).matches(),
                "github.url",
                "must be just the host's web address, such as https://github.com.");
        require(
                isPrivate(web),
                "github.url",
                "uses plain http, which would expose the token. Use https; http is for loopback only.");
        require(!writeGap.isNegative(), "github.write-gap", "is negative. Set it to 0s or more.");
        positive("github.timeout", timeout);
        positive("github.read-lag", readLag);
        atLeastOne("github.writes-per-minute", writesPerMinute);
        atLeastOne("github.writes-per-hour", writesPerHour);
        app.check();
    }
}
