package io.reviewloop.ledger;

import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Person;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The named API tokens. Of a secret, only its digest is kept. */
@Component
public class NamedTokens {
    private static final String SELECT =
            "SELECT token.*, login FROM named_token token LEFT JOIN person ON person.id = person_id WHERE ";

    private final Sql sql;

    NamedTokens(Sql sql) {
        this.sql = sql;
    }

    /** Empty if the owner has a token of that name. */
    public Optional<NamedToken> add(
            @Nullable Person owner, String name, NamedToken.Scope scope, String digest, Instant now) {
        return sql.of(
                        "INSERT INTO named_token (person_id, name, scope, digest, created_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id",
                        idOf(owner),
                        name,
                        scope,
                        digest,
                        now)
                .query(Long.class)
                .optional()
                .flatMap(this::find);
    }

    public Optional<NamedToken> find(long id) {
        return sql.of(SELECT + "token.id = ?", id)
                .query(Row.as(NamedTokens::token))
                .optional();
    }

    public Optional<NamedToken> withDigest(String digest) {
        return sql.of(SELECT + "digest = ?", digest)
                .query(Row.as(NamedTokens::token))
                .optional();
    }

    /** Oldest first; of one person, or all. */
    public List<NamedToken> list(@Nullable Person owner, long afterId, int limit) {
        return sql.of(
                        SELECT + "(?::bigint IS NULL OR person_id = ?) AND token.id > ? ORDER BY token.id LIMIT ?",
                        idOf(owner),
                        idOf(owner),
                        afterId,
                        limit)
                .query(Row.as(NamedTokens::token))
                .list();
    }

    public void setUsed(long id, Instant now) {
        sql.of("UPDATE named_token SET last_used_at = ? WHERE id = ?", now, id).update();
    }

    /** False if it was gone already. */
    public boolean remove(long id) {
        return sql.of("DELETE FROM named_token WHERE id = ?", id).update() > 0;
    }

    private static @Nullable Long idOf(@Nullable Person person) {
        return person == null ? null : person.id();
    }

    private static NamedToken token(Row row) throws SQLException {
        String login = row.textOrNull("login");
        return new NamedToken(
                row.id("id"),
                row.text("name"),
                row.constant("scope", NamedToken.Scope.class),
                login == null ? null : new Person(row.id("person_id"), login),
                row.instant("created_at"),
                row.instantOrNull("last_used_at"),
                row.flag("suspended"));
    }
}
