package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** A GitHub App: where it is installed, and tokens for those installations. */
final class App {
    private static final Logger log = LoggerFactory.getLogger(App.class);
    private static final int PAGE = 100;
    private static final Duration LIST_LASTS = Duration.ofMinutes(1);
    private static final Duration FAILURE_LASTS = Duration.ofSeconds(5);

    record Token(String value, Instant issuedAt, Instant expiresAt) {
        @Override
        public String toString() {
            return "a token until " + expiresAt;
        }
    }

    private final Rest rest;
    private final Clock clock;
    private final ReentrantLock listing = new ReentrantLock();
    private volatile @Nullable Map<String, Installation> byOwner;
    private volatile @Nullable GitHubException failure;
    private volatile Instant listAgainAt = Instant.MIN;

    App(Access access, Clock clock) {
        this.rest = new Rest(access, access.bearer().whenRefused());
        this.clock = clock;
    }

    /** By owner, in lower case. The last list serves while GitHub gives no new one; this throws only if there never was one. */
    Map<String, Installation> installations() {
        if (!clock.instant().isBefore(listAgainAt)) {
            refresh();
        }
        Map<String, Installation> known = byOwner;
        if (known == null) {
            throw requireNonNull(failure);
        }
        return known;
    }

    private void refresh() {
        if (byOwner == null) {
            listing.lock();
        } else if (!listing.tryLock()) {
            return;
        }
        try {
            if (!clock.instant().isBefore(listAgainAt)) {
                byOwner = list();
                listAgainAt = clock.instant().plus(LIST_LASTS);
            }
        } catch (GitHubException e) {
            log.warn("The GitHub App's installations cannot be listed. {}", e.getMessage());
            failure = e;
            listAgainAt = clock.instant().plus(byOwner == null ? FAILURE_LASTS : LIST_LASTS);
        } finally {
            listing.unlock();
        }
    }

    private Map<String, Installation> list() {
        Map<String, Installation> found = new TreeMap<>();
        for (int page = 1; ; page++) {
            JsonNode listed = rest.get("/app/installations?per_page={size}&page={page}", PAGE, page);
            if (!listed.isArray()) {
                throw rest.unavailable("the answer lists no installations");
            }
            listed.valueStream()
                    // An enterprise has no login, and owns no repositories.
                    .filter(each -> each.path("account").hasNonNull("login"))
                    .map(App::installation)
                    .forEach(each -> found.put(each.owner().toLowerCase(Locale.ROOT), each));
            if (listed.size() < PAGE) {
                return found;
            }
        }
    }

    private static Installation installation(JsonNode node) {
        return new Installation(
                node.path("id").asLong(),
                node.at("/account/login").asString(),
                node.path("app_slug").asString(),
                node.hasNonNull("suspended_at"),
                node.path("permissions")
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, each -> each.getValue().asString())));
    }

    Token tokenFor(Installation installation) {
        JsonNode answer = rest.post(Map.of(), "/app/installations/{id}/access_tokens", installation.id());
        if (!answer.hasNonNull("token") || !answer.hasNonNull("expires_at")) {
            throw rest.unavailable("the answer holds no token");
        }
        return new Token(
                answer.path("token").asString(), clock.instant(), Wire.read(answer.path("expires_at"), Instant.class));
    }
}
