package io.reviewloop.access;

import io.reviewloop.github.Person;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient.MappedQuerySpec;
import org.springframework.stereotype.Component;

/** Stores named API tokens. Only the digest of each secret is stored. */
@Component
public record NamedTokenStore(SqlClient sql) {

    /** Returns empty if the owner already has a token with that name. */
    public Optional<NamedToken> add(
            @Nullable Person owner, String name, NamedToken.Scope scope, String digest, Instant now) {
        String statement =
                "INSERT INTO named_token (person_id, name, scope, digest, created_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id";
        return sql.prepare(statement, idOf(owner), name, scope, digest, now)
                .query(Long.class)
                .optional()
                .flatMap(this::find);
    }

    public Optional<NamedToken> find(long id) {
        return select("token.id = ?", id).optional();
    }

    public Optional<NamedToken> findByDigest(String digest) {
        return select("digest = ?", digest).optional();
    }

    /** Lists one person's tokens, or all tokens if {@code owner} is null, oldest first. */
    public List<NamedToken> list(@Nullable Person owner, long afterId, int limit) {
        String condition = "(?::bigint IS NULL OR person_id = ?) AND token.id > ? ORDER BY token.id LIMIT ?";
        return select(condition, idOf(owner), idOf(owner), afterId, limit).list();
    }

    private MappedQuerySpec<NamedToken> select(String condition, @Nullable Object... parameters) {
        String select = "SELECT token.*, login FROM named_token token LEFT JOIN person ON person.id = person_id WHERE ";
        return sql.prepare(select + condition, parameters).query(ResultRow.mapper(NamedTokenStore::token));
    }

    public void setLastUsed(long id, Instant now) {
        sql.prepare("UPDATE named_token SET last_used_at = ? WHERE id = ?", now, id)
                .update();
    }

    public boolean remove(long id) {
        return sql.prepare("DELETE FROM named_token WHERE id = ?", id).update() > 0;
    }

    private static @Nullable Long idOf(@Nullable Person person) {
        return person == null ? null : person.id();
    }

    private static NamedToken token(ResultRow row) throws SQLException {
        String login = row.textOrNull("login");
        return new NamedToken(
                row.id("id"),
                row.text("name"),
                row.enumValue("scope", NamedToken.Scope.class),
                login == null ? null : new Person(row.id("person_id"), login),
                row.instant("created_at"),
                row.instantOrNull("last_used_at"),
                row.booleanValue("suspended"));
    }
}
