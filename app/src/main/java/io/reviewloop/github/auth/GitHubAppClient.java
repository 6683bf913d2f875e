package io.reviewloop.github.auth;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubJson;
import io.reviewloop.github.client.GitHubRestClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Lists the installations of a GitHub App and creates tokens for them. */
public final class GitHubAppClient {
    private static final Logger log = LoggerFactory.getLogger(GitHubAppClient.class);
    private static final int PAGE_SIZE = 100;
    private static final Duration LIST_CACHE_TIME = Duration.ofMinutes(1);
    private static final Duration FAILURE_CACHE_TIME = Duration.ofSeconds(5);

    record Token(String value, Instant issuedAt, Instant expiresAt) {
        @Override
        public String toString() {
            return "a token until " + expiresAt;
        }
    }

    private final GitHubRestClient rest;
    private final Clock clock;
    private final ReentrantLock refreshLock = new ReentrantLock();
    private volatile @Nullable Map<String, AppInstallation> byOwner;
    private volatile @Nullable GitHubException failure;
    private volatile Instant nextRefreshAt = Instant.MIN;

    public GitHubAppClient(GitHubApiAccess access, Clock clock) {
        this.rest = new GitHubRestClient(access, access.bearer().forbiddenRemedy());
        this.clock = clock;
    }

    /** Returns the installations by lower-case owner. If GitHub fails, returns the last list, or throws. */
    public Map<String, AppInstallation> installations() {
        if (!clock.instant().isBefore(nextRefreshAt)) {
            refresh();
        }
        Map<String, AppInstallation> known = byOwner;
        if (known == null) {
            throw requireNonNull(failure);
        }
        return known;
    }

    private void refresh() {
        if (byOwner == null) {
            refreshLock.lock();
        } else if (!refreshLock.tryLock()) {
            return;
        }
        try {
            if (!clock.instant().isBefore(nextRefreshAt)) {
                byOwner = fetchInstallations();
                nextRefreshAt = clock.instant().plus(LIST_CACHE_TIME);
            }
        } catch (GitHubException e) {
            log.warn("The GitHub App's installations cannot be listed. {}", e.getMessage());
            failure = e;
            nextRefreshAt = clock.instant().plus(byOwner == null ? FAILURE_CACHE_TIME : LIST_CACHE_TIME);
        } finally {
            refreshLock.unlock();
        }
    }

    private Map<String, AppInstallation> fetchInstallations() {
        Map<String, AppInstallation> found = new TreeMap<>();
        for (int page = 1; ; page++) {
            JsonNode listed = rest.get("/app/installations?per_page={size}&page={page}", PAGE_SIZE, page);
            if (!listed.isArray()) {
                throw rest.unavailable("the response lists no installations");
            }
            listed.valueStream()
                    // Skip enterprise accounts, which have no login and own no repositories.
                    .filter(each -> each.path("account").hasNonNull("login"))
                    .map(GitHubAppClient::installation)
                    .forEach(each -> found.put(each.owner().toLowerCase(Locale.ROOT), each));
            if (listed.size() < PAGE_SIZE) {
                return found;
            }
        }
    }

    private static AppInstallation installation(JsonNode node) {
        Map<String, String> permissions = new HashMap<>();
        node.path("permissions").forEachEntry((name, level) -> permissions.put(name, level.asString()));
        return new AppInstallation(
                node.path("id").asLong(),
                node.at("/account/login").asString(),
                node.path("app_slug").asString(),
                node.hasNonNull("suspended_at"),
                permissions);
    }

    Token createToken(AppInstallation installation) {
        JsonNode response = rest.post(Map.of(), "/app/installations/{id}/access_tokens", installation.id());
        if (!response.hasNonNull("token") || !response.hasNonNull("expires_at")) {
            throw rest.unavailable("the response has no token");
        }
        Instant expiresAt = GitHubJson.read(response.path("expires_at"), Instant.class);
        return new Token(response.path("token").asString(), clock.instant(), expiresAt);
    }
}
