package io.reviewloop.github;

import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The App's token for one owner's repositories. Each node has its own, in memory only. */
final class InstallationToken implements Bearer {
    static final String SUSPENDED =
            "The GitHub App is suspended for this repository's owner. Have them unsuspend it, under their settings' installed GitHub Apps.";

    /** As long as one git command may run. */
    private static final Duration RENEWED_BEFORE = Duration.ofMinutes(10);

    private static final Duration NEW_FOR = Duration.ofSeconds(6);

    private final App app;
    private final String owner;
    private final Clock clock;
    private volatile App.@Nullable Token held;

    InstallationToken(App app, String owner, Clock clock) {
        this.app = app;
        this.owner = owner;
        this.clock = clock;
    }

    @Override
    public String token() {
        Installation installation = installation();
        synchronized (this) {
            App.Token token = held;
            if (token == null || !clock.instant().plus(RENEWED_BEFORE).isBefore(token.expiresAt())) {
                token = renewed(installation);
                held = token;
            }
            return token.value();
        }
    }

    private Installation installation() {
        Installation installation = app.installations().get(owner);
        if (installation == null) {
            throw blocked(
                    "The GitHub App is no longer installed for %s. Install it there again, or restart the service to have it use a token instead."
                            .formatted(owner));
        }
        if (installation.suspended()) {
            throw blocked(SUSPENDED);
        }
        return installation;
    }

    private App.Token renewed(Installation installation) {
        try {
            return app.tokenFor(installation);
        } catch (GitHubException e) {
            // The list of installations can be a minute behind.
            throw e.isRefusal()
                    ? blocked("The GitHub App gets no token for %s. %s".formatted(owner, e.getMessage()))
                    : e;
        }
    }

    private static GitHubException blocked(String message) {
        return new GitHubException(GitHubException.Kind.UNAUTHORIZED, message);
    }

    Optional<String> held() {
        return Optional.ofNullable(held).map(App.Token::value);
    }

    @Override
    public synchronized void forget(String token) {
        if (held().filter(token::equals).isPresent()) {
            held = null;
        }
    }

    @Override
    public boolean isNew(String token) {
        App.Token latest = held;
        return latest != null
                && latest.value().equals(token)
                && clock.instant().isBefore(latest.issuedAt().plus(NEW_FOR));
    }

    @Override
    public String whenRejected() {
        return "GitHub rejected the App's token for %s. Check on GitHub that the App's installation is neither suspended nor removed."
                .formatted(owner);
    }

    @Override
    public String whenRefused() {
        return "Give the GitHub App read and write access to Contents and Pull requests, and have %s accept that and include the repository in its installation."
                .formatted(owner);
    }

    @Override
    public Optional<String> login() {
        return Optional.of(installation().login());
    }
}
