package io.reviewloop.access;

import io.reviewloop.github.Permission;
import io.reviewloop.github.Person;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.platform.ids.NodeId;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The caller of one request, and their permissions. Every call to a service class takes a requester. */
public final class Requester {
    /** The caller who has the service's own API token, or the sign-in link that the service printed. */
    public static final Requester OPERATOR = new Requester(null, RepositoryPermissions.OPERATOR);

    private final @Nullable Person person;
    private final RepositoryPermissions permissions;
    private final @Nullable NamedToken token;
    private final boolean agent;

    Requester(@Nullable Person person, RepositoryPermissions permissions) {
        this(person, permissions, null, false);
    }

    private Requester(
            @Nullable Person person, RepositoryPermissions permissions, @Nullable NamedToken token, boolean agent) {
        this.agent = agent;
        this.person = person;
        this.permissions = permissions;
        this.token = token;
    }

    Requester withToken(NamedToken namedToken) {
        return new Requester(person, permissions, namedToken, agent);
    }

    /** The same rights, for an agent that calls over MCP. */
    public Requester asAgent() {
        return new Requester(person, permissions, token, true);
    }

    /** Empty for the service's API token, and for named tokens that were created with it. */
    public Optional<Person> person() {
        return Optional.ofNullable(person);
    }

    /** Admins also count as operators. */
    public boolean isOperator() {
        return permissions.equals(RepositoryPermissions.OPERATOR);
    }

    /** Returns the name of the session's or token's owner, as the audit record shows it. */
    public String actor() {
        Optional<String> handle = person().map(known -> "@" + known.login());
        return token == null
                ? handle.orElse(AuditEvent.TOKEN_HOLDER)
                : "%s, by the token \"%s\"".formatted(handle.orElse("an operator"), token.name());
    }

    public Actor asActor() {
        return new Actor(agent ? "an agent over MCP, for " + actor() : actor(), agent);
    }

    public AuditEvent auditEvent(String summary) {
        return asActor().auditEvent(summary);
    }

    /** Ignores the scope of the caller's token, which may be read-only. */
    public boolean mayWrite(String repository) {
        return permissions.permissionIn(repository, null).covers(Permission.WRITE);
    }

    public VisibleRepositories readable() {
        return permissions.repositoriesWith(Permission.READ);
    }

    /** Ignores the scope of the caller's token, which may be read-only. */
    public VisibleRepositories writable() {
        return permissions.repositoriesWith(Permission.WRITE);
    }

    /** Requires a permission in a repository that the caller named, so the error may repeat the name. */
    public void require(Permission needed, String repository) {
        String message =
                "GitHub has no repository %s that both you and the service can read. Check the name. New access takes a few minutes to apply.";
        require(needed, repository, null, () -> Problem.notFound(message.formatted(repository)));
    }

    /** A caller who may not read the repository gets {@code notFound}, as if the resource did not exist. */
    public void require(
            Permission needed, String repository, @Nullable NodeId repositoryId, Supplier<Problem> notFound) {
        if (!permissions.permissionIn(repository, repositoryId).covers(Permission.READ)) {
            throw notFound.get();
        }
        if (needed == Permission.WRITE) {
            requireFullScope();
            if (!mayWrite(repository)) {
                throw new Problem(
                        Problem.Kind.FORBIDDEN,
                        "You can read %s, but this takes write access to it on GitHub. Ask one of its admins for that, or a writer to do it."
                                .formatted(repository));
            }
        }
    }

    public void requireOperator(Permission needed) {
        if (!isOperator()) {
            throw new Problem(
                    Problem.Kind.FORBIDDEN,
                    "This concerns the whole service, so it is for its operators. Ask one to do it, or to name you in reviewloop.sign-in.admins.");
        }
        if (needed == Permission.WRITE) {
            requireFullScope();
        }
    }

    public void requireFullScope() {
        if (token != null && token.scope() == NamedToken.Scope.READ) {
            throw new Problem(
                    Problem.Kind.FORBIDDEN,
                    "The token \"%s\" is read-only. Use one with the scope FULL; the dashboard's Tokens page makes them."
                            .formatted(token.name()));
        }
    }
}
