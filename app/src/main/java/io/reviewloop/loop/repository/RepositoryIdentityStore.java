package io.reviewloop.loop.repository;

import io.reviewloop.github.RepositoryRef;
import io.reviewloop.loop.Loop;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.NodeId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.SimplePropertyRowMapper;
import org.springframework.stereotype.Component;

/** Tracks repositories by id, so that the data stored under a repository's name follows a rename. */
@Component
public record RepositoryIdentityStore(SqlClient sql) {
    public record UnidentifiedPullRequest(NodeId nodeId, String owner) {}

    /**
     * Sets the repository id on the pull request's loop, and the current name on all of the repository's loops. Returns
     * the previous names of those loops, in lower case. The caller must hold a transaction.
     */
    public Set<String> update(NodeId pullRequestId, RepositoryRef repository) {
        String[] names = repository.name().split("/", 2);
        NodeId id = repository.id();
        String statement = """
                WITH stale AS (
                    SELECT id, lower(owner || '/' || name) AS was FROM loop
                    WHERE (node_id = ? AND repository_id IS DISTINCT FROM ?) OR (repository_id = ? AND (owner, name) <> (?, ?))
                    ORDER BY id FOR NO KEY UPDATE)
                UPDATE loop SET repository_id = ?, owner = ?, name = ? FROM stale WHERE loop.id = stale.id RETURNING was""";
        Set<String> previousNames = sql.prepare(
                        statement, pullRequestId, id, id, names[0], names[1], id, names[0], names[1])
                .query(ResultRow.mapper(row -> row.text("was")))
                .set();
        previousNames.stream()
                .filter(name -> !name.equalsIgnoreCase(repository.name()))
                .forEach(name -> moveQuarantine(name, repository.name()));
        return previousNames;
    }

    /** The old name stays quarantined while a loop uses it, since that loop's repository may be the one meant. */
    private void moveQuarantine(String from, String to) {
        sql.prepare("""
                INSERT INTO quarantine SELECT kind, lower(?), reason, since FROM quarantine
                WHERE kind = 'REPOSITORY' AND name = ? ON CONFLICT DO NOTHING""", to, from).update();
        sql.prepare("""
                DELETE FROM quarantine WHERE kind = 'REPOSITORY' AND name = ?
                AND NOT EXISTS (SELECT FROM loop WHERE lower(loop.owner || '/' || loop.name) = quarantine.name)""", from).update();
    }

    public List<UnidentifiedPullRequest> listUnidentified() {
        return sql.prepare(
                        "SELECT node_id, owner FROM loop WHERE repository_id IS NULL OR repository_id = '' ORDER BY id")
                .query(ResultRow.mapper(row -> new UnidentifiedPullRequest(row.nodeId("node_id"), row.text("owner"))))
                .list();
    }

    /** GitHub no longer shows the pull request, so the stored name may now belong to another repository. */
    public void markGone(NodeId pullRequestId) {
        sql.prepare("UPDATE loop SET repository_id = '' WHERE node_id = ? AND repository_id IS NULL", pullRequestId)
                .update();
    }

    /** Returns empty for a loop from release 0.1.0 whose repository has not been looked up yet. */
    public Optional<NodeId> findRepositoryId(Loop loop) {
        return sql.prepare("SELECT repository_id FROM loop WHERE id = ? AND repository_id IS NOT NULL", loop.id())
                .query(ResultRow.mapper(row -> row.nodeId("repository_id")))
                .optional();
    }

    /** Returns the repository id of the loop that most recently had a pass under this repository name. */
    public Optional<NodeId> findLatestIdByName(String name) {
        return sql.prepare("""
                SELECT repository_id FROM loop WHERE lower(owner || '/' || name) = lower(?) AND repository_id <> ''
                ORDER BY passed_at DESC NULLS LAST LIMIT 1""", name)
                .query(ResultRow.mapper(row -> row.nodeId("repository_id")))
                .optional();
    }

    public void addProfileMatch(String pattern, NodeId repositoryId, String name) {
        sql.prepare("""
                INSERT INTO profile_match (pattern, repository_id, name) SELECT ?, ?, lower(?)
                WHERE NOT EXISTS (SELECT FROM profile_match WHERE pattern = ? AND repository_id = ?) ON CONFLICT DO NOTHING""", pattern, repositoryId, name, pattern, repositoryId).update();
    }

    /** The result is ordered oldest first. */
    public List<VerifyProfileMatch> findProfileMatches(NodeId repositoryId) {
        return sql.prepare("""
                SELECT pattern, name, seq = (SELECT min(seq) FROM profile_match other WHERE other.pattern = own.pattern) AS first
                FROM profile_match own WHERE repository_id = ? ORDER BY seq""", repositoryId)
                .query(new SimplePropertyRowMapper<>(VerifyProfileMatch.class))
                .list();
    }

    public boolean isMatched(String pattern) {
        return sql.prepare("SELECT EXISTS (SELECT FROM profile_match WHERE pattern = ?)", pattern)
                .query(Boolean.class)
                .single();
    }
}
