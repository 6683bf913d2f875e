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
public final class FakeUserDirectory {
    /** Static, so that ids stay unique when one database is used with two sandboxes. */
    private static final AtomicInteger LAST_ID = new AtomicInteger(1000);

    /** A user account. Its id stays the same when its login changes. */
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
    private final Set<String> organisationsWithHiddenMembers = ConcurrentHashMap.newKeySet();

    private final Map<String, Integer> organisationIds = new ConcurrentHashMap<>();

    FakeUserDirectory() {}

    public int idOf(String organisation) {
        return organisationIds.computeIfAbsent(organisation.toLowerCase(Locale.ROOT), any -> LAST_ID.incrementAndGet());
    }

    /** From now on, this name belongs to a different organisation with a new id. */
    public void reassignOrganisationName(String organisation) {
        organisationIds.remove(organisation.toLowerCase(Locale.ROOT));
    }

    /** The account that currently has this login. It is created if there is none. */
    public synchronized User named(String login) {
        return find(login).orElseGet(() -> {
            var user = new User(login);
            users.add(user);
            return user;
        });
    }

    /** Sets whether the service's token is denied access to this organisation's members. */
    public void hideMembers(String organisation, boolean hidden) {
        if (hidden) {
            organisationsWithHiddenMembers.add(organisation);
        } else {
            organisationsWithHiddenMembers.remove(organisation);
        }
    }

    boolean hidesMembers(String organisation) {
        return organisationsWithHiddenMembers.contains(organisation);
    }

    synchronized Optional<User> find(String login) {
        return users.stream().filter(user -> user.login.equalsIgnoreCase(login)).findFirst();
    }

    /** The user as an edge of the repository's {@code collaborators}, which only a token with push access may read. */
    Optional<Map<String, Object>> collaborator(FakeRepository repository, String login) {
        if (repository.isFork()) {
            throw new FakeGraphQlException("FORBIDDEN", "You do not have permission to view repository collaborators.");
        }
        return find(login)
                .flatMap(user -> Optional.ofNullable(user.permissions.get(repository))
                        .map(permission -> Map.of(
                                "permission", permission, "node", Map.of("login", user.login, "databaseId", user.id))));
    }
}
