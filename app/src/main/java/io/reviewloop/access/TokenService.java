package io.reviewloop.access;

import io.reviewloop.ledger.NamedTokens;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
import java.time.Clock;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.stereotype.Service;

/** The part of the facade that makes, lists and revokes named tokens. People have their own, and operators see all. */
@Service
public class TokenService {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,39}");

    /** The only time that the secret is given out. */
    public record MadeToken(NamedToken token, String secret) {
        @Override
        public String toString() {
            return token.toString();
        }
    }

    private final NamedTokens tokens;
    private final Store store;
    private final Clock clock;

    TokenService(NamedTokens tokens, Store store, Clock clock) {
        this.tokens = tokens;
        this.store = store;
        this.clock = clock;
    }

    /** The token is the requester's own, and a read-only one makes none, so no token makes a wider one. */
    public MadeToken make(Requester who, String name, NamedToken.Scope scope) {
        who.requireFullScope();
        if (!NAME.matcher(name).matches()) {
            // The name is not repeated, since it may be a secret in the wrong place.
            throw Problem.invalid(
                    "That is no name for a token. Use up to 40 of A-Z, a-z, 0-9, dots, dashes and underscores, and start with a letter or a digit.");
        }
        TokenSecret secret = TokenSecret.fresh();
        return store.inTransaction(() -> {
            NamedToken token = tokens.add(who.person().orElse(null), name, scope, secret.digest(), clock.instant())
                    .orElseThrow(() ->
                            Problem.conflict("You have a token named \"%s\" already. Revoke it, or choose another name."
                                    .formatted(name)));
            record(who, "Made", token);
            return new MadeToken(token, secret.value());
        });
    }

    /** Oldest first. */
    public List<NamedToken> list(Requester who, long afterId, int limit) {
        return tokens.list(who.isOperator() ? null : who.person().orElseThrow(), afterId, limit);
    }

    /** It stops working at once, on every node. */
    public NamedToken revoke(Requester who, long id) {
        NamedToken token = tokens.find(id)
                .filter(found -> who.isOperator() || who.person().orElseThrow().equals(found.owner()))
                .orElseThrow(() -> Problem.notFound(
                        "You have no token %d. `reviewloop token list` shows their ids.".formatted(id)));
        who.requireFullScope();
        return store.inTransaction(() -> {
            if (tokens.remove(id)) {
                record(who, "Revoked", token);
            }
            return token;
        });
    }

    private void record(Requester who, String verb, NamedToken token) {
        Person owner = token.owner();
        store.journal()
                .add(
                        null,
                        who.did("%s the token \"%s\".".formatted(verb, token.name()))
                                .with("id", token.id())
                                .with("scope", token.scope())
                                .with("owner", owner == null ? null : owner.login()));
    }
}
