package io.reviewloop.access;

import io.reviewloop.config.Settings;
import io.reviewloop.config.SignInSettings;
import io.reviewloop.ledger.NamedTokens;
import io.reviewloop.ledger.Persons;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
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

/** Recognises people and named tokens. Each request asks again, so whoever is no longer allowed is out, with their tokens. */
@Component
public class Accounts {
    private static final Logger log = LoggerFactory.getLogger(Accounts.class);

    /** So that a busy token does not cost a write for each call. */
    private static final Duration USE_IS_FRESH = Duration.ofMinutes(5);

    private final SignInSettings allowed;
    private final Persons persons;
    private final NamedTokens tokens;
    private final Clearances clearances;
    private final Clock clock;

    Accounts(Settings settings, Persons persons, NamedTokens tokens, Clearances clearances, Clock clock) {
        this.allowed = settings.signIn();
        this.persons = persons;
        this.tokens = tokens;
        this.clearances = clearances;
        this.clock = clock;
    }

    /** For somebody whom GitHub has just vouched for. */
    public void signIn(Person person) {
        clearances.forget(person);
        if (admit(person).isEmpty()) {
            throw new Problem(
                    Problem.Kind.FORBIDDEN,
                    "You are %s on GitHub, who may not use this service. Ask an operator to add %s:%d to reviewloop.sign-in.users, or join an organisation that it allows."
                            .formatted(person.login(), person.login(), person.id()));
        }
        persons.remember(person);
        log.info("{} signed in.", person.login());
    }

    /** Empty unless they have signed in, and are still allowed. */
    public Optional<Requester> ofPerson(long id) {
        return persons.find(id).flatMap(this::admit);
    }

    /** Empty if there is no such token. */
    public Optional<Requester> ofToken(String offered) {
        return TokenSecret.parse(offered)
                .map(TokenSecret::digest)
                .flatMap(tokens::withDigest)
                .map(this::use);
    }

    private Requester use(NamedToken token) {
        if (token.suspended()) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED,
                    "This token is suspended: the service was restored from a backup, and cannot tell whether the token was revoked since. Revoke it, and make a new one.");
        }
        Person owner = token.owner();
        Requester requester = owner == null
                ? Requester.OPERATOR
                : admit(owner)
                        .orElseThrow(() -> new Problem(
                                Problem.Kind.UNAUTHENTICATED,
                                "This token is of %s, who may no longer use this service. If they have a new login, they have to sign in again; otherwise ask an operator."
                                        .formatted(owner.login())));
        Instant now = clock.instant();
        if (token.lastUsedAt() == null || token.lastUsedAt().plus(USE_IS_FRESH).isBefore(now)) {
            tokens.setUsed(token.id(), now);
        }
        return requester.using(token);
    }

    private Optional<Requester> admit(Person person) {
        Set<String> logins = persons.loginsOf(person);
        if (names(allowed.admins(), person, logins)) {
            return Optional.of(new Requester(person, Rights.OPERATORS, null));
        }
        return names(allowed.users(), person, logins) || clearances.isMemberOfAny(person, allowed.organisations())
                ? Optional.of(new Requester(person, clearances.rightsOf(person), null))
                : Optional.empty();
    }

    /** Where an entry has an id, that alone counts. */
    private static boolean names(List<String> entries, Person person, Set<String> logins) {
        return entries.stream()
                .anyMatch(
                        entry -> entry.endsWith(":" + person.id()) || logins.contains(entry.toLowerCase(Locale.ROOT)));
    }
}
