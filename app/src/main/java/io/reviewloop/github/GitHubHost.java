package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.util.Locale;

/** The addresses that follow from a GitHub host's web address. */
public record GitHubHost(URI web) {
    public URI graphql() {
        String host = requireNonNull(web.getHost()).toLowerCase(Locale.ROOT);
        boolean hosted = host.equals("github.com") || host.endsWith(".ghe.com");
        return URI.create(hosted ? "https://api." + host + "/graphql" : web + "/api/graphql");
    }

    public String noReplyAddress(String login) {
        return login + "@users.noreply." + web.getHost();
    }
}
