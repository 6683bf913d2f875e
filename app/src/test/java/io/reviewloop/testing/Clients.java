package io.reviewloop.testing;

import io.reviewloop.github.Credential;
import io.reviewloop.github.GitHubHost;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.LocalAllowances;
import io.reviewloop.github.WritePacer;
import io.reviewloop.model.OwnAccounts;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/** The GitHub client on its own, with no service around it. */
public final class Clients {
    public static final WritePacer.Limits UNPACED = new WritePacer.Limits(Duration.ZERO, 1000, 1000);

    private Clients() {}

    public static GitHubs.Setup setup(String url, WritePacer.Limits limits, Clock clock) {
        return new GitHubs.Setup(
                new GitHubHost(URI.create(url)), limits, new LocalAllowances(), OwnAccounts.inMemory(), clock);
    }

    /** Null for none. */
    public static Credential token(String token) {
        return new Credential(name -> token, Optional::empty);
    }
}
