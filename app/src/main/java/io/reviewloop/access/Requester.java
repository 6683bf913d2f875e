package io.reviewloop.access;

import io.reviewloop.model.Actor;
import io.reviewloop.model.Deed;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Visibility;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who makes a request, and what they may do. Every call of the facade takes one. It lasts for that request. */
public final class Requester {
    /** Whoever has the service's own API token, or the link that it printed. */
    public static final Requester OPERATOR = new Requester(null, Rights.OPERATORS, null);

    private final @Nullable Person person;
    private final Rights rights;
    private final @Nullable NamedToken token;
    private final boolean agent;

    Requester(@Nullable Person person, Rights rights, @Nullable NamedToken token) {
        this(person, rights, token, false);
    }

    private Requester(@Nullable Person person, Rights rights, @Nullable NamedToken token, boolean agent) {
        this.agent = agent;
        this.person = person;
        this.rights = rights;
        this.token = token;
    }

    Requester using(NamedToken named) {
        return new Requester(person, rights, named, agent);
    }

    /** The same rights, used by an agent over MCP. */
    public Requester throughAgent() {
        return new Requester(person, rights, token, true);
    }

    /** Empty for the API token, and for the tokens that it made. */
    public Optional<Person> person() {
        return Optional.ofNullable(person);
    }

    /** An admin is one too. */
    public boolean isOperator() {
        return rights.equals(Rights.OPERATORS);
    }

    /** Whose session or token it is, as the record names them. */
    public String actor() {
        Optional<String> handle = person().map(known -> "@" + known.login());
        return token == null
                ? handle.orElse(Deed.TOKEN_HOLDER)
                : "%s, by the token \"%s\"".formatted(handle.orElse("an operator"), token.name());
    }

    public Actor asActor() {
        return new Actor(agent ? "an agent over MCP, for " + actor() : actor(), agent);
    }

    public Deed did(String summary) {
        return asActor().did(summary);
    }

    /** Says nothing of their token, which may be read-only. */
    public boolean mayWrite(String repository) {
        return rights.in(repository, null).covers(Permission.WRITE);
    }

    public Visibility readable() {
        return rights.where(Permission.READ);
    }

    /** Says nothing of their token, which may be read-only. */
    public Visibility writable() {
        return rights.where(Permission.WRITE);
    }

    /** For a repository that they have named themselves. */
    public void require(Permission needed, String repository) {
        require(
                needed,
                repository,
                null,
                () -> Problem.notFound(
                        "GitHub has no repository %s that both you and the service can read. Check the name. Access that is new takes a few minutes to count."
                                .formatted(repository)));
    }

    /** {@code unknown} is what they would be told if the thing did not exist, and is all that they learn unless they may read it. */
    public void require(
            Permission needed, String repository, @Nullable NodeId repositoryId, Supplier<Problem> unknown) {
        if (!rights.in(repository, repositoryId).covers(Permission.READ)) {
            throw unknown.get();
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

    /** For what concerns the whole service. */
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
