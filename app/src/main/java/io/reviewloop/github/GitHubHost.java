package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** The addresses that follow from a GitHub host's web address, and how long its API may take to answer. */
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

    /** Only the hosts that GitHub runs itself have one. */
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
