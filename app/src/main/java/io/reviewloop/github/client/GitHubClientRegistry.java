package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.auth.AppInstallation;
import io.reviewloop.github.auth.BearerTokenSource;
import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.auth.GitHubAppClient;
import io.reviewloop.github.auth.GitHubAppKey;
import io.reviewloop.github.auth.InstallationTokenSource;
import io.reviewloop.github.auth.OwnAccounts;
import io.reviewloop.github.auth.OwnCommentDetector;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.auth.UserTokenSource;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.github.ratelimit.RateLimitRegistry;
import io.reviewloop.github.ratelimit.RateLimitTracker;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Reviewer;
import java.time.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the credential for a repository. Each has one {@link GitHubClient}, with its own rate limit and pacing. */
public final class GitHubClientRegistry {
    /** The name of the credential that every owner has while GitHub has not listed the App's installations. */
    public static final String UNKNOWN_INSTALLATION = "app";

    private static final String INSTALLATION_PREFIX = "app:";

    public record SharedSetup(
            GitHubHost host,
            Reviewer reviewer,
            WritePacer.Limits writeLimits,
            RateLimitRegistry rateLimits,
            OwnAccounts accounts,
            OwnWorkflow ownWorkflow,
            Clock clock) {}

    private final SharedSetup setup;
    private final UserCredential credential;
    private final OwnCommentDetector ownComments;
    private final GitHubClient userTokenClient;
    private final @Nullable GitHubAppClient app;

    /** An owner stays here after uninstalling the App, because that is not a request to use a person's token. */
    private final Map<String, GitHubClient> byOwner = new ConcurrentSkipListMap<>();

    /** Stands in while installations are unknown, so that the user's token never writes where the App should. */
    private final GitHubClient placeholderClient;

    public GitHubClientRegistry(SharedSetup setup, UserCredential credential, @Nullable GitHubAppKey key) {
        this.setup = setup;
        this.credential = credential;
        this.ownComments = new OwnCommentDetector(setup.accounts(), this::isConfigured);
        var appLimit = new RateLimitTracker("app", setup.rateLimits(), setup.clock());
        this.app = key == null
                ? null
                : new GitHubAppClient(new GitHubApiAccess(setup.host(), key, appLimit), setup.clock());
        this.userTokenClient = new GitHubClient(
                "token", new UserTokenSource(credential, setup.host(), key != null), setup, ownComments);
        this.placeholderClient = app == null
                ? userTokenClient
                : new GitHubClient(UNKNOWN_INSTALLATION, new UnknownInstallationToken(app), setup, ownComments);
    }

    public GitHubHost host() {
        return setup.host();
    }

    public GitHubClient clientFor(PullRequestRef ref) {
        return clientFor(ref.owner());
    }

    /** A problem with the owner's credential is reported only when the client is used. */
    public GitHubClient clientFor(String owner) {
        String key = owner.toLowerCase(Locale.ROOT);
        try {
            if (app != null && !byOwner.containsKey(key)) {
                for (String each : app.installations().keySet()) {
                    byOwner.computeIfAbsent(each, this::createInstallationClient);
                }
            }
        } catch (GitHubException e) {
            return placeholderClient;
        }
        return byOwner.getOrDefault(key, userTokenClient);
    }

    /** Returns the names of the credentials that these owners use, each once. */
    public List<String> credentialsOf(Collection<String> owners) {
        return owners.stream().map(owner -> clientFor(owner).name()).distinct().toList();
    }

    /** Returns the owners that use the named credential. An installation has one, and needs no {@code candidates}. */
    public List<String> ownersUsing(String credentialName, Supplier<List<String>> candidates) {
        List<String> owners = credentialName.startsWith(INSTALLATION_PREFIX)
                ? List.of(credentialName.substring(INSTALLATION_PREFIX.length()))
                : candidates.get();
        return owners.stream()
                .filter(owner -> clientFor(owner).name().equals(credentialName))
                .toList();
    }

    private GitHubClient createInstallationClient(String owner) {
        var token = new InstallationTokenSource(requireNonNull(app), owner, setup.clock());
        return new GitHubClient(INSTALLATION_PREFIX + owner, token, setup, ownComments);
    }

    /** Returns the client for actions that only a user may perform, such as starting the coding agent. */
    public GitHubClient userTokenClient() {
        return userTokenClient;
    }

    /** Returns the clients for the user's token and the installations seen so far, without calling GitHub. */
    public List<GitHubClient> all() {
        return Lists.concat(List.of(userTokenClient), List.copyOf(byOwner.values()));
    }

    /** Returns the quota of the credential that has the smallest share left. */
    public Optional<ApiQuota> lowestQuota() {
        return all().stream()
                .flatMap(github -> github.rateLimit().currentQuota().stream())
                .min(Comparator.comparingDouble(quota -> (double) quota.remaining() / quota.limit()));
    }

    public boolean hasApp() {
        return app != null;
    }

    /** Throws if GitHub cannot list the installations. */
    public List<AppInstallation> installations() {
        return app == null ? List.of() : List.copyOf(app.installations().values());
    }

    /** {@code owner} may own a fork. The upstream's installation cannot push there, so it is the last resort. */
    public String gitToken(String upstreamOwner, String owner) {
        GitHubClient upstream = clientFor(upstreamOwner);
        GitHubClient own = clientFor(owner);
        if (upstream.equals(userTokenClient)) {
            return upstream.bearer().token();
        }
        if (!own.equals(userTokenClient)) {
            return own.bearer().token();
        }
        // Read the token again, because no API call would notice that it has been replaced or removed.
        credential.invalidate();
        return (credential.isPresent() ? userTokenClient : upstream).bearer().token();
    }

    /** Returns the current installation tokens, so that they can be kept out of fixes and logs. */
    public List<String> installationTokens() {
        return byOwner.values().stream()
                .flatMap(each -> each.bearer().cachedToken().stream())
                .toList();
    }

    private boolean isConfigured(String login) {
        if (login.endsWith("[bot]")) {
            return installations().stream().anyMatch(each -> each.login().equals(login));
        }
        try {
            return userTokenClient.login().equals(login);
        } catch (GitHubException e) {
            // A missing or revoked token has no account. After any other failure the account is unknown.
            if (e.kind() == GitHubException.Kind.UNAUTHORIZED) {
                return false;
            }
            throw e;
        }
    }

    private record UnknownInstallationToken(GitHubAppClient app) implements BearerTokenSource {
        @Override
        public String token() {
            app.installations();
            throw new GitHubException(GitHubException.Kind.UNAVAILABLE, unauthorizedMessage());
        }

        @Override
        public String unauthorizedMessage() {
            return "GitHub had not listed the App's installations yet.";
        }

        @Override
        public String forbiddenRemedy() {
            return unauthorizedMessage();
        }
    }
}
