package io.reviewloop.ledger;

import io.reviewloop.model.Loop;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.ProfileMatch;
import io.reviewloop.model.RepositoryRef;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Keeps what is stored under a repository's name with that repository when the name changes. */
@Component
public class RepositoryIds {
    /** A pull request whose loop has no repository id. */
    public record Unidentified(NodeId nodeId, String owner) {}

    private final Sql sql;

    RepositoryIds(Sql sql) {
        this.sql = sql;
    }

    /**
     * Gives the id to the pull request's loop, and the present name to all of the repository's loops. Returns the names
     * that those loops had, in lower case. The caller holds a transaction.
     */
    public Set<String> update(NodeId pullRequestId, RepositoryRef repository) {
        String[] names = repository.name().split("/", 2);
        Set<String> earlier = sql.of(
                        """
                WITH stale AS (
                    SELECT id, lower(owner || '/' || name) AS was FROM loop
                    WHERE (node_id = ? AND repository_id IS DISTINCT FROM ?) OR (repository_id = ? AND (owner, name) <> (?, ?))
                    ORDER BY id FOR NO KEY UPDATE)
                UPDATE loop SET repository_id = ?, owner = ?, name = ? FROM stale WHERE loop.id = stale.id RETURNING was""",
                        pullRequestId,
                        repository.id(),
                        repository.id(),
                        names[0],
                        names[1],
                        repository.id(),
                        names[0],
                        names[1])
                .query(Row.as(row -> row.text("was")))
                .set();
        earlier.stream()
                .filter(name -> !name.equalsIgnoreCase(repository.name()))
                .forEach(name -> moveQuarantine(name, repository.name()));
        return earlier;
    }

    /** It stays on the old name too while a loop has that, since it may be meant for that loop's repository. */
    private void moveQuarantine(String from, String to) {
        sql.of("""
                INSERT INTO quarantine SELECT kind, lower(?), reason, since FROM quarantine
                WHERE kind = 'REPOSITORY' AND name = ? ON CONFLICT DO NOTHING""", to, from).update();
        sql.of("""
                DELETE FROM quarantine WHERE kind = 'REPOSITORY' AND name = ?
                AND NOT EXISTS (SELECT FROM loop WHERE lower(loop.owner || '/' || loop.name) = quarantine.name)""", from).update();
    }

    /** Oldest first. */
    public List<Unidentified> unidentified() {
        return sql.of("SELECT node_id, owner FROM loop WHERE repository_id IS NULL OR repository_id = '' ORDER BY id")
                .query(Row.as(row -> new Unidentified(row.nodeId("node_id"), row.text("owner"))))
                .list();
    }

    /** GitHub does not show the pull request, so whichever repository has its name now may be another. */
    public void markGone(NodeId pullRequestId) {
        sql.of("UPDATE loop SET repository_id = '' WHERE node_id = ? AND repository_id IS NULL", pullRequestId)
                .update();
    }

    /** Empty for a loop from release 0.1.0 whose repository has not been looked up yet. */
    public Optional<NodeId> of(Loop loop) {
        return sql.of("SELECT repository_id FROM loop WHERE id = ? AND repository_id IS NOT NULL", loop.id())
                .query(Row.as(row -> row.nodeId("repository_id")))
                .optional();
    }

    /** The id of the repository whose loop was last worked on under this name. */
    public Optional<NodeId> latestNamed(String name) {
        return sql.of("""
                SELECT repository_id FROM loop WHERE lower(owner || '/' || name) = lower(?) AND repository_id <> ''
                ORDER BY passed_at DESC NULLS LAST LIMIT 1""", name)
                .query(Row.as(row -> row.nodeId("repository_id")))
                .optional();
    }

    public void addMatch(String pattern, NodeId repositoryId, String name) {
        sql.of("""
                INSERT INTO profile_match (pattern, repository_id, name) SELECT ?, ?, lower(?)
                WHERE NOT EXISTS (SELECT FROM profile_match WHERE pattern = ? AND repository_id = ?) ON CONFLICT DO NOTHING""", pattern, repositoryId, name, pattern, repositoryId).update();
    }

    /** Oldest first. */
    public List<ProfileMatch> matchesOf(NodeId repositoryId) {
        return sql.of("""
                SELECT pattern, name, seq = (SELECT min(seq) FROM profile_match other WHERE other.pattern = own.pattern) AS first
                FROM profile_match own WHERE repository_id = ? ORDER BY seq""", repositoryId)
                .query(Row.as(row -> new ProfileMatch(row.text("pattern"), row.text("name"), row.flag("first"))))
                .list();
    }

    public boolean isMatched(String pattern) {
        return sql.of("SELECT EXISTS (SELECT FROM profile_match WHERE pattern = ?)", pattern)
                .query(Boolean.class)
                .single();
    }
}
