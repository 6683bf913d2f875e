package io.reviewloop.testing;

import io.reviewloop.github.auth.OwnAccounts;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubHost;
import io.reviewloop.github.client.OwnWorkflow;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.review.Reviewers;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/** Helpers to create a GitHub client without starting the service. */
public final class TestGitHubClients {
    public static final WritePacer.Limits UNPACED = new WritePacer.Limits(Duration.ZERO, 1000, 1000);

    private TestGitHubClients() {}

    public static GitHubClientRegistry.SharedSetup setup(String url, WritePacer.Limits limits, Clock clock) {
        return setup(url, limits, OwnWorkflow.NONE, clock);
    }

    public static GitHubClientRegistry.SharedSetup setup(
            String url, WritePacer.Limits limits, OwnWorkflow ownWorkflow, Clock clock) {
        return new GitHubClientRegistry.SharedSetup(
                new GitHubHost(URI.create(url)),
                Reviewers.DEFAULT,
                limits,
                new InMemoryWritePacingStore(),
                OwnAccounts.inMemory(),
                ownWorkflow,
                clock);
    }

    /** Creates a credential with this token. Pass null for a missing token. */
    public static UserCredential token(String token) {
        return new UserCredential(name -> token, Optional::empty);
    }
}
