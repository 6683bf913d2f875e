package io.reviewloop.access;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.github.Permission;
import io.reviewloop.github.Person;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubDirectory.RepositoryPermission;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Caches people's memberships and permissions. An entry expires after a few minutes, even if GitHub is down. */
@Component
class GitHubPermissionCache {
    private static final Logger log = LoggerFactory.getLogger(GitHubPermissionCache.class);
    private static final int MAX_ENTRIES = 200_000;

    /** {@code target} is an organisation, or a repository's name in lower case. */
    private record CacheKey(Person person, String target) {}

    private final GitHubClientRegistry githubs;
    private final RepositoriesWithLoops loops;
    private final OrganisationStore organisationIds;
    private final Cache<CacheKey, Boolean> memberships;
    private final Cache<CacheKey, RepositoryPermission> permissions;

    GitHubPermissionCache(
            GitHubClientRegistry githubs,
            RepositoriesWithLoops loops,
            OrganisationStore organisationIds,
            SignInSettings settings,
            Clock clock) {
        this.organisationIds = organisationIds;
        this.githubs = githubs;
        this.loops = loops;
        Caffeine<Object, Object> cacheBuilder = Caffeine.newBuilder()
                .maximumSize(MAX_ENTRIES)
                .expireAfterWrite(settings.recheck())
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()));
        this.memberships = cacheBuilder.build();
        this.permissions = cacheBuilder.build();
    }

    /** A failed lookup for one organisation does not lock out the members of another. */
    boolean isMemberOfAny(Person person, List<String> organisations) {
        boolean anyLookupFailed = false;
        for (String organisation : organisations) {
            try {
                if (memberships.get(new CacheKey(person, organisation), key -> isMember(person, organisation))) {
                    return true;
                }
            } catch (GitHubException e) {
                String login = person.login();
                log.warn("GitHub did not say whether {} is a member of {}. {}", login, organisation, e.getMessage());
                anyLookupFailed = true;
            }
        }
        if (anyLookupFailed) {
            throw lookupFailed("which organisations you belong to");
        }
        return false;
    }

    /** An entry without an id refers to the organisation that had that name when its first member was admitted. */
    private boolean isMember(Person person, String entry) {
        String[] parts = entry.split(":", 2);
        Long actualId = githubs.clientFor(parts[0])
                .directory()
                .membership(person, parts[0])
                .orElse(null);
        if (actualId == null) {
            return false;
        }
        long expectedId = parts.length > 1 ? Long.parseLong(parts[1]) : organisationIds.pinId(parts[0], actualId);
        if (actualId != expectedId) {
            log.warn(
                    "The name {} has passed to another organisation, whose members are not admitted. To admit them, write {}:{} in reviewloop.sign-in.organisations.",
                    parts[0],
                    parts[0],
                    actualId);
        }
        return actualId == expectedId;
    }

    /** The result serves one request. It loads the permissions for all repositories with loops lazily, and once. */
    RepositoryPermissions permissionsOf(Person person) {
        Supplier<Map<CacheKey, RepositoryPermission>> all =
                SingletonSupplier.of(() -> load(person, loops.repositories()));
        return new RepositoryPermissions() {
            @Override
            public Permission permissionIn(String repository, @Nullable NodeId id) {
                String name = repository.toLowerCase(Locale.ROOT);
                var access = requireNonNull(load(person, Set.of(name)).get(new CacheKey(person, name)));
                return id == null || id.equals(access.repositoryId()) ? access.permission() : Permission.NONE;
            }

            @Override
            public VisibleRepositories repositoriesWith(Permission needed) {
                Set<String> namesAndIds = new HashSet<>();
                all.get().forEach((key, access) -> {
                    if (access.permission().covers(needed)) {
                        namesAndIds.add(key.target());
                        Optional.ofNullable(access.repositoryId()).ifPresent(id -> namesAndIds.add(id.value()));
                    }
                });
                return VisibleRepositories.of(namesAndIds);
            }
        };
    }

    void invalidate(Person person) {
        memberships.asMap().keySet().removeIf(key -> key.person().id() == person.id());
        permissions.asMap().keySet().removeIf(key -> key.person().id() == person.id());
    }

    private Map<CacheKey, RepositoryPermission> load(Person person, Set<String> repositories) {
        List<CacheKey> keys = repositories.stream()
                .map(repository -> new CacheKey(person, repository))
                .toList();
        try {
            return permissions.getAll(keys, missingKeys -> fetch(person, missingKeys));
        } catch (GitHubException e) {
            log.warn("GitHub did not say what {} may do. {}", person.login(), e.getMessage());
            throw lookupFailed("which repositories you may see");
        }
    }

    private Map<CacheKey, RepositoryPermission> fetch(Person person, Set<? extends CacheKey> keys) {
        Map<CacheKey, RepositoryPermission> found = new HashMap<>();
        keys.stream()
                .map(CacheKey::target)
                .collect(Collectors.groupingBy(
                        repository -> githubs.clientFor(repository.substring(0, repository.indexOf('/')))))
                .forEach((github, repositories) -> fetchWith(github, person, repositories)
                        .forEach((repository, access) -> found.put(new CacheKey(person, repository), access)));
        return found;
    }

    /** If GitHub rejects a credential, only that credential's repositories are hidden. */
    private static Map<String, RepositoryPermission> fetchWith(
            GitHubClient github, Person person, List<String> repositories) {
        try {
            return github.directory().permissions(person, repositories);
        } catch (GitHubException e) {
            if (!e.isRejection() && e.kind() != GitHubException.Kind.UNAUTHORIZED) {
                throw e;
            }
            log.warn(
                    "The repositories of the credential {} are hidden from {}. {}",
                    github.name(),
                    person.login(),
                    e.getMessage());
            return repositories.stream()
                    .collect(Collectors.toMap(repository -> repository, repository -> RepositoryPermission.NONE));
        }
    }

    /** Omits GitHub's error message, which can name things that the person may not see. */
    private static Problem lookupFailed(String what) {
        return new Problem(
                Problem.Kind.UPSTREAM,
                "GitHub did not tell the service %s, so nothing was shown or done. Try again. If it keeps failing, tell an operator: the service's log says why."
                        .formatted(what));
    }
}
