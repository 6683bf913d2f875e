package io.reviewloop.loop.precedent;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Precedent;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores precedents. A finding has at most one, and its text, place and repository are read from the finding. */
@Component
public record PrecedentStore(SqlClient sql) {
    /** Precedents are compared with each other and with every new finding, so only the newest are used. */
    private static final int MAX_USED = 500;

    /** A revert is recorded when it is asked for, but it may fail or be cancelled, so it counts once the fix is gone. */
    private static final String SELECT = """
            SELECT precedent.*, finding.loop_id, finding.path, finding.body, finding.url,
                loop.owner || '/' || loop.name AS repository, nullif(loop.repository_id, '') AS repository_id
            FROM precedent JOIN finding ON finding.id = finding_id JOIN loop ON loop.id = finding.loop_id
            WHERE NOT deleted AND (kind <> 'REVERTED' OR finding.undone_change IS NOT NULL) AND\s""";

    /** Replaces the finding's precedent of another kind. A deleted one stays deleted. The caller holds a transaction. */
    void add(long findingId, Precedent.Kind kind, String person, String reason, Instant now) {
        removeOtherKinds(findingId, kind);
        sql.prepare("""
                INSERT INTO precedent (finding_id, kind, person, reason, created_at) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (finding_id, kind) DO UPDATE SET person = excluded.person, reason = excluded.reason
                WHERE NOT precedent.deleted AND excluded.reason <> ''""", findingId, kind, person, reason, now).update();
    }

    void removeOtherKinds(long findingId, Precedent.Kind kept) {
        sql.prepare("DELETE FROM precedent WHERE finding_id = ? AND kind <> ? AND NOT deleted", findingId, kept)
                .update();
    }

    /** Does nothing if the finding has no precedent. */
    void setReason(long findingId, String person, String reason) {
        sql.prepare(
                        "UPDATE precedent SET person = ?, reason = ? WHERE finding_id = ? AND NOT deleted",
                        person,
                        reason,
                        findingId)
                .update();
    }

    /** Returns false if the precedent was gone already. */
    public boolean delete(long id) {
        String statement = "UPDATE precedent SET deleted = true, person = '', reason = '' WHERE id = ? AND NOT deleted";
        return sql.prepare(statement, id).update() > 0;
    }

    public Optional<Precedent> find(long id) {
        return query("precedent.id = ?", id).stream().findFirst();
    }

    public boolean hasAnyFrom(long loopId) {
        return !query("loop.id = ? LIMIT 1", loopId).isEmpty();
    }

    /** Returns the newest first. A repository is known by its id, because its name can pass to another. */
    public List<Precedent> findInUse(NodeId repositoryId) {
        return query("loop.repository_id = ? ORDER BY precedent.id DESC LIMIT ?", repositoryId, MAX_USED);
    }

    /** Returns the newest first, starting after {@code beforeId} unless that is 0. */
    public List<Precedent> list(VisibleRepositories visible, @Nullable String repository, long beforeId, int limit) {
        return query(
                "precedent.id < ? AND lower(loop.owner || '/' || loop.name) = lower(coalesce(?, loop.owner || '/' || loop.name)) AND "
                        + VisibilitySql.LOOP + " ORDER BY precedent.id DESC LIMIT ?",
                beforeId == 0 ? Long.MAX_VALUE : beforeId,
                repository,
                visible,
                limit);
    }

    private List<Precedent> query(String condition, @Nullable Object... parameters) {
        return sql.prepare(SELECT + condition, parameters)
                .query(ResultRow.mapper(PrecedentStore::precedent))
                .list();
    }

    private static Precedent precedent(ResultRow row) throws SQLException {
        return new Precedent(
                row.id("id"),
                row.id("loop_id"),
                row.id("finding_id"),
                row.text("repository"),
                row.nodeIdOrNull("repository_id"),
                row.enumValue("kind", Precedent.Kind.class),
                row.text("path"),
                row.text("body"),
                row.text("url"),
                row.text("person"),
                row.text("reason"),
                row.instant("created_at"));
    }
}
