package io.reviewloop.github.auth;

import io.reviewloop.github.auth.GitHubAppClient.Token;
import io.reviewloop.github.client.GitHubException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Supplies the App's installation token for one owner. Each node has its own token, and keeps it only in memory. */
public final class InstallationTokenSource implements BearerTokenSource {
    static final String SUSPENDED =
            "The GitHub App is suspended for this repository's owner. Ask the owner to unsuspend it, in their settings under installed GitHub Apps.";

    /** A token must stay valid for as long as one git command may run. */
    private static final Duration RENEWAL_MARGIN = Duration.ofMinutes(10);

    private static final Duration PROPAGATION_TIME = Duration.ofSeconds(6);

    private final GitHubAppClient app;
    private final String owner;
    private final Clock clock;
    private volatile @Nullable Token cachedToken;

    public InstallationTokenSource(GitHubAppClient app, String owner, Clock clock) {
        this.app = app;
        this.owner = owner;
        this.clock = clock;
    }

    @Override
    public String token() {
        AppInstallation installation = installation();
        synchronized (this) {
            Token token = cachedToken;
            if (token == null || !clock.instant().plus(RENEWAL_MARGIN).isBefore(token.expiresAt())) {
                token = renew(installation);
                cachedToken = token;
            }
            return token.value();
        }
    }

    private AppInstallation installation() {
        AppInstallation installation = app.installations().get(owner);
        if (installation == null) {
            throw unauthorized(
                    "The GitHub App is no longer installed for %s. Install it there again, or restart the service to have it use a token instead."
                            .formatted(owner));
        }
        if (installation.suspended()) {
            throw unauthorized(SUSPENDED);
        }
        return installation;
    }

    private Token renew(AppInstallation installation) {
        try {
            return app.createToken(installation);
        } catch (GitHubException e) {
            // The cached list of installations can be a minute out of date.
            throw e.isRejection()
                    ? unauthorized("GitHub issued no token to the App for %s. %s".formatted(owner, e.getMessage()))
                    : e;
        }
    }

    private static GitHubException unauthorized(String message) {
        return new GitHubException(GitHubException.Kind.UNAUTHORIZED, message);
    }

    @Override
    public Optional<String> cachedToken() {
        return Optional.ofNullable(cachedToken).map(Token::value);
    }

    @Override
    public synchronized void invalidate(String token) {
        if (cachedToken().filter(token::equals).isPresent()) {
            cachedToken = null;
        }
    }

    @Override
    public boolean isNewlyIssued(String token) {
        Token latest = cachedToken;
        return latest != null
                && latest.value().equals(token)
                && clock.instant().isBefore(latest.issuedAt().plus(PROPAGATION_TIME));
    }

    @Override
    public String unauthorizedMessage() {
        return "GitHub rejected the App's token for %s. Check on GitHub that the App's installation is neither suspended nor removed."
                .formatted(owner);
    }

    @Override
    public String forbiddenRemedy() {
        return "Give the GitHub App read and write access to Contents and Pull requests, and have %s accept that and include the repository in its installation."
                .formatted(owner);
    }

    @Override
    public Optional<String> login() {
        return Optional.of(installation().login());
    }
}
