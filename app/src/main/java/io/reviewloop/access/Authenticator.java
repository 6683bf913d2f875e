package io.reviewloop.access;

import io.reviewloop.github.Person;
import io.reviewloop.platform.Problem;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Authenticates people and named tokens. Every request is checked, so both lose access when the person does. */
@Component
public record Authenticator(
        SignInSettings settings,
        PersonStore persons,
        NamedTokenStore tokens,
        GitHubPermissionCache github,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(Authenticator.class);

    /** Limits updates of a token's last use, so that a busy token does not cause a database write on each call. */
    private static final Duration LAST_USED_UPDATE_INTERVAL = Duration.ofMinutes(5);

    /** Records the sign-in of a person whom GitHub has just authenticated, or throws if they are not allowed. */
    public void signIn(Person person) {
        github.invalidate(person);
        if (findIfAllowed(person).isEmpty()) {
            throw new Problem(
                    Problem.Kind.FORBIDDEN,
                    "You are %s on GitHub, who may not use this service. Ask an operator to add %s:%d to reviewloop.sign-in.users, or join an organisation that it allows."
                            .formatted(person.login(), person.login(), person.id()));
        }
        persons.save(person);
        log.info("{} signed in.", person.login());
    }

    /** Returns empty unless the person has signed in before and is still allowed. */
    public Optional<Requester> authenticatePerson(long id) {
        return persons.find(id).flatMap(this::findIfAllowed);
    }

    /** Returns empty if no token has this secret. */
    public Optional<Requester> authenticateToken(String secret) {
        return TokenSecret.parse(secret)
                .map(TokenSecret::digest)
                .flatMap(tokens::findByDigest)
                .map(this::requesterFor);
    }

    private Requester requesterFor(NamedToken token) {
        if (token.suspended()) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED,
                    "This token is suspended: the service was restored from a backup, and cannot tell whether the token was revoked since. Revoke it, and make a new one.");
        }
        Person owner = token.owner();
        Requester requester = owner == null
                ? Requester.OPERATOR
                : findIfAllowed(owner)
                        .orElseThrow(() -> new Problem(
                                Problem.Kind.UNAUTHENTICATED,
                                "This token belongs to %s, who may no longer use this service. If they have a new login, they have to sign in again; otherwise ask an operator."
                                        .formatted(owner.login())));
        Instant now = clock.instant();
        if (token.lastUsedAt() == null
                || token.lastUsedAt().plus(LAST_USED_UPDATE_INTERVAL).isBefore(now)) {
            tokens.setLastUsed(token.id(), now);
        }
        return requester.withToken(token);
    }

    private Optional<Requester> findIfAllowed(Person person) {
        Set<String> logins = persons.findLogins(person);
        if (isListed(settings.admins(), person, logins)) {
            return Optional.of(new Requester(person, RepositoryPermissions.OPERATOR));
        }
        return isListed(settings.users(), person, logins) || github.isMemberOfAny(person, settings.organisations())
                ? Optional.of(new Requester(person, github.permissionsOf(person)))
                : Optional.empty();
    }

    /** An entry of the form login:ID matches by the id only. */
    private static boolean isListed(List<String> entries, Person person, Set<String> logins) {
        return entries.stream()
                .anyMatch(
                        entry -> entry.endsWith(":" + person.id()) || logins.contains(entry.toLowerCase(Locale.ROOT)));
    }
}
