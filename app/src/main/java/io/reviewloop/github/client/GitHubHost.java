package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** A GitHub host's web address, the API addresses derived from it, and the timeout for API calls. */
public record GitHubHost(URI web, Duration timeout) {
    public GitHubHost(URI web) {
        this(web, Duration.ofSeconds(30));
    }

    public URI graphql() {
        return URI.create(apiHost().map(api -> api + "/graphql").orElse(web + "/api/graphql"));
    }

    public URI rest() {
        return URI.create(apiHost().orElse(web + "/api/v3"));
    }

    /** Only the hosts that GitHub itself runs have a separate API host. */
    private Optional<String> apiHost() {
        String host = requireNonNull(web.getHost()).toLowerCase(Locale.ROOT);
        return host.equals("github.com") || host.endsWith(".ghe.com")
                ? Optional.of("https://api." + host)
                : Optional.empty();
    }

    public String noReplyAddress(String login) {
        return login + "@users.noreply." + web.getHost();
    }
}
