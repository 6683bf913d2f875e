package io.reviewloop.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** GitHub's accounts: their ids, their organisations, and what they may do in each repository. */
public final class FakePeople {
    /** Shared, so that one database can meet two sandboxes. */
    private static final AtomicInteger LAST_ID = new AtomicInteger(1000);

    /** The id stays when the login changes. */
    public static final class User {
        private final int id = LAST_ID.incrementAndGet();
        private final Map<String, String> memberships = new ConcurrentHashMap<>();
        private final Map<FakeRepository, String> permissions = new ConcurrentHashMap<>();
        private volatile String login;

        private User(String login) {
            this.login = login;
        }

        public int id() {
            return id;
        }

        public String login() {
            return login;
        }

        /** The old login is then free for anybody. */
        public void rename(String newLogin) {
            login = newLogin;
        }

        public User joins(String organisation) {
            memberships.put(organisation.toLowerCase(Locale.ROOT), "active");
            return this;
        }

        public User isInvitedTo(String organisation) {
            memberships.put(organisation.toLowerCase(Locale.ROOT), "pending");
            return this;
        }

        public void leaves(String organisation) {
            memberships.remove(organisation.toLowerCase(Locale.ROOT));
        }

        public User reads(FakeRepository repository) {
            return holds("READ", repository);
        }

        public User writes(FakeRepository repository) {
            return holds("WRITE", repository);
        }

        public User holds(String permission, FakeRepository repository) {
            permissions.put(repository, permission);
            return this;
        }

        public void isRemovedFrom(FakeRepository repository) {
            permissions.remove(repository);
        }

        Optional<String> membershipOf(String organisation) {
            return Optional.ofNullable(memberships.get(organisation.toLowerCase(Locale.ROOT)));
        }

        Map<String, Object> json() {
            return Map.of("id", id, "login", login, "type", "User");
        }
    }

    private final List<User> users = new ArrayList<>();
    private final Set<String> closedOrganisations = ConcurrentHashMap.newKeySet();

    private final Map<String, Integer> organisationIds = new ConcurrentHashMap<>();

    FakePeople() {}

    public int idOf(String organisation) {
        return organisationIds.computeIfAbsent(organisation.toLowerCase(Locale.ROOT), any -> LAST_ID.incrementAndGet());
    }

    /** Another organisation has the name from now on. */
    public void passNameOn(String organisation) {
        organisationIds.remove(organisation.toLowerCase(Locale.ROOT));
    }

    /** The account that has this login now. It is made if there is none. */
    public synchronized User named(String login) {
        return find(login).orElseGet(() -> {
            var user = new User(login);
            users.add(user);
            return user;
        });
    }

    /** Whether the service's token is kept from this organisation's members. */
    public void hideMembers(String organisation, boolean hidden) {
        if (hidden) {
            closedOrganisations.add(organisation);
        } else {
            closedOrganisations.remove(organisation);
        }
    }

    boolean hidesMembers(String organisation) {
        return closedOrganisations.contains(organisation);
    }

    synchronized Optional<User> find(String login) {
        return users.stream().filter(user -> user.login.equalsIgnoreCase(login)).findFirst();
    }

    /** As an edge of the repository's {@code collaborators}, which only a token that can push may read. */
    Optional<Map<String, Object>> collaborator(FakeRepository repository, String login) {
        if (repository.isFork()) {
            throw new ApiError("FORBIDDEN", "You do not have permission to view repository collaborators.");
        }
        return find(login)
                .flatMap(user -> Optional.ofNullable(user.permissions.get(repository))
                        .map(permission -> Map.of(
                                "permission", permission, "node", Map.of("login", user.login, "databaseId", user.id))));
    }
}
