package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Allowances;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.OwnAccounts;
import io.reviewloop.model.PullRequestRef;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the credential for a repository. Each credential has one {@link GitHub}, with its own budget and pacing. */
public final class GitHubs {
    /** What all credentials have in common. */
    public record Setup(
            GitHubHost host, WritePacer.Limits writeLimits, Allowances allowances, OwnAccounts accounts, Clock clock) {}

    private record Installed(InstallationToken token, GitHub github) {}

    private final Setup setup;
    private final Credential credential;
    private final Authorship authorship;
    private final GitHub byToken;
    private final @Nullable App app;

    /** An owner stays here once the App is removed: whoever removed it did not ask for a person's token to take over. */
    private final Map<String, Installed> byOwner = new ConcurrentSkipListMap<>();

    /** Stands in while the installations are unknown, when the token might write where the App should. */
    private final GitHub undecided;

    public GitHubs(Setup setup, Credential credential, @Nullable AppKey key) {
        this.setup = setup;
        this.credential = credential;
        this.authorship = new Authorship(setup.accounts(), this::isConfigured);
        this.app = key == null
                ? null
                : new App(
                        new Access(setup.host(), key, new Budget("app", setup.allowances(), setup.clock())),
                        setup.clock());
        this.byToken = new GitHub("token", new UserToken(credential, setup.host(), key != null), setup, authorship);
        this.undecided = app == null ? byToken : new GitHub("app", new Undecided(app), setup, authorship);
    }

    public GitHubHost host() {
        return setup.host();
    }

    public GitHub of(PullRequestRef ref) {
        return of(ref.owner());
    }

    /** For the repositories of one user or organisation. Whatever is wrong with the credential shows when it is used. */
    public GitHub of(String owner) {
        String key = owner.toLowerCase(Locale.ROOT);
        try {
            if (app != null && !byOwner.containsKey(key)) {
                for (String each : app.installations().keySet()) {
                    byOwner.computeIfAbsent(each, this::installedFor);
                }
            }
        } catch (GitHubException e) {
            return undecided;
        }
        Installed installed = byOwner.get(key);
        return installed == null ? byToken : installed.github();
    }

    private Installed installedFor(String owner) {
        var token = new InstallationToken(requireNonNull(app), owner, setup.clock());
        return new Installed(token, new GitHub("app:" + owner, token, setup, authorship));
    }

    /** For what only a user may do, such as starting the coding agent. */
    public GitHub byToken() {
        return byToken;
    }

    /** The token's, and each installation's that this node has seen. It makes no call. */
    public List<GitHub> all() {
        return Stream.concat(Stream.of(byToken), byOwner.values().stream().map(Installed::github))
                .toList();
    }

    /** That of the credential with the smallest share left. */
    public Optional<ApiBudget> tightestBudget() {
        return all().stream()
                .flatMap(github -> github.budget().stream())
                .min(Comparator.comparingDouble(budget -> (double) budget.remaining() / budget.limit()));
    }

    public boolean hasApp() {
        return app != null;
    }

    /** Throws if GitHub does not list them. */
    public List<Installation> installations() {
        return app == null ? List.of() : List.copyOf(app.installations().values());
    }

    /**
     * For git, in a repository of {@code owner} that is, or is a fork of, one of {@code upstreamOwner}. An installation
     * cannot push to another owner's fork, so it is the last resort there.
     */
    public String gitToken(String upstreamOwner, String owner) {
        GitHub upstream = of(upstreamOwner);
        GitHub own = of(owner);
        if (upstream.equals(byToken)) {
            return byToken.token();
        }
        if (!own.equals(byToken)) {
            return own.token();
        }
        // No API call would learn that the token has been replaced or removed, so it is read afresh.
        credential.forget();
        return credential.isPresent() ? byToken.token() : upstream.token();
    }

    /** For keeping them out of fixes and logs. */
    public List<String> installationTokens() {
        return byOwner.values().stream()
                .flatMap(each -> each.token().held().stream())
                .toList();
    }

    private boolean isConfigured(String login) {
        if (login.endsWith("[bot]")) {
            return installations().stream().anyMatch(each -> each.login().equals(login));
        }
        try {
            return byToken.login().equals(login);
        } catch (GitHubException e) {
            // A token that is gone or revoked has no account. After any other failure we cannot tell.
            if (e.kind() == GitHubException.Kind.UNAUTHORIZED) {
                return false;
            }
            throw e;
        }
    }

    private record Undecided(App app) implements Bearer {
        @Override
        public String token() {
            app.installations();
            throw new GitHubException(GitHubException.Kind.UNAVAILABLE, whenRejected());
        }

        @Override
        public void forget(String token) {
            // It never gives one.
        }

        @Override
        public String whenRejected() {
            return "GitHub had not listed the App's installations yet.";
        }

        @Override
        public String whenRefused() {
            return whenRejected();
        }
    }
}
