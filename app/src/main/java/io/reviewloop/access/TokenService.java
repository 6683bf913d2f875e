package io.reviewloop.access;

import io.reviewloop.github.Person;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.platform.Problem;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates, lists and revokes named tokens. A person sees only their own tokens, and an operator sees all. */
@Service
public record TokenService(
        NamedTokenStore tokens, AuditRecordStore auditRecords, TransactionTemplate transactions, Clock clock) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,39}");

    /** A new token with its secret, which is never returned again. */
    public record MadeToken(NamedToken token, String secret) {
        @Override
        public String toString() {
            return token.toString();
        }
    }

    /** A read-only token cannot create tokens, so a token can never create one with wider permissions. */
    public MadeToken create(Requester requester, String name, NamedToken.Scope scope) {
        requester.requireFullScope();
        if (!NAME.matcher(name).matches()) {
            // Do not echo the name, because it may be a secret that was pasted in the wrong place.
            throw Problem.invalid(
                    "That is not a valid token name. Use up to 40 of A-Z, a-z, 0-9, dots, dashes and underscores, and start with a letter or a digit.");
        }
        TokenSecret secret = TokenSecret.generate();
        return Objects.requireNonNull(transactions.execute(transaction -> {
            NamedToken token = tokens.add(
                            requester.person().orElse(null), name, scope, secret.digest(), clock.instant())
                    .orElseThrow(() ->
                            Problem.conflict("You have a token named \"%s\" already. Revoke it, or choose another name."
                                    .formatted(name)));
            audit(requester, "Made", token);
            return new MadeToken(token, secret.value());
        }));
    }

    public List<NamedToken> list(Requester requester, long afterId, int limit) {
        return tokens.list(requester.isOperator() ? null : requester.person().orElseThrow(), afterId, limit);
    }

    /** Revokes a token immediately, on every node. */
    public NamedToken revoke(Requester requester, long id) {
        NamedToken token = tokens.find(id)
                .filter(found -> requester.isOperator()
                        || requester.person().orElseThrow().equals(found.owner()))
                .orElseThrow(() -> Problem.notFound(
                        "You have no token %d. It may have been revoked already; check the list of tokens."
                                .formatted(id)));
        requester.requireFullScope();
        return Objects.requireNonNull(transactions.execute(transaction -> {
            if (tokens.remove(id)) {
                audit(requester, "Revoked", token);
            }
            return token;
        }));
    }

    private void audit(Requester requester, String verb, NamedToken token) {
        Person owner = token.owner();
        AuditEvent event = requester
                .auditEvent("%s the token \"%s\".".formatted(verb, token.name()))
                .with("id", token.id())
                .with("scope", token.scope())
                .with("owner", owner == null ? null : owner.login());
        auditRecords.add(null, event);
    }
}
