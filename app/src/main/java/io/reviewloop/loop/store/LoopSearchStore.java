package io.reviewloop.loop.store;

import io.reviewloop.access.RepositoriesWithLoops;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lists and searches loops for users. A {@link SearchResult} has the most recently changed loops first. */
@Component
public record LoopSearchStore(SqlClient sql) implements RepositoriesWithLoops {
    /** One page of loops, and the total number of matches. */
    public record SearchResult(List<Loop> loops, int total) {}

    private static final String NEEDS_A_PERSON =
            "(state = 'AWAITING_APPROVAL' OR (NOT dismissed AND (state = 'HANDED_OFF' OR (needs_you > 0 AND state NOT IN ('STOPPED', 'CLOSED')))))";
    private static final String MATCHES =
            "state = coalesce(?, state) AND lower(owner || '/' || name || '#' || number || ' ' || title || ' ' || author || ' ' || url || ' ') LIKE ALL (?)";

    @Override
    public Set<String> repositories() {
        return sql.prepare("SELECT lower(owner || '/' || name) AS repository FROM loop GROUP BY owner, name")
                .query(ResultRow.mapper(row -> row.text("repository")))
                .set();
    }

    /** Returns the newest match, because a repository that was deleted and recreated reuses pull request numbers. */
    public Optional<Long> findId(PullRequestRef ref) {
        return sql.prepare(
                        "SELECT id FROM loop WHERE number = ? AND lower(owner || '/' || name) = lower(?) ORDER BY id DESC LIMIT 1",
                        ref.number(),
                        ref.repository())
                .query(Long.class)
                .optional();
    }

    /** Lists loops, oldest first. */
    public List<Loop> list(
            VisibleRepositories visible,
            @Nullable LoopState state,
            @Nullable String repository,
            long afterId,
            int limit) {
        return sql.prepare("""
                SELECT * FROM loop
                WHERE id > ? AND %s
                  AND state = coalesce(?, state)
                  AND lower(owner || '/' || name) = lower(coalesce(?, owner || '/' || name))
                ORDER BY id LIMIT ?""".formatted(VisibilitySql.LOOP), afterId, visible, state, repository, limit)
                .query(LoopStore.ROW_MAPPER)
                .list();
    }

    public SearchResult findNeedingAttention(VisibleRepositories visible, int offset, int limit) {
        return find(NEEDS_A_PERSON + " AND " + VisibilitySql.LOOP, offset, limit, visible);
    }

    /** Finds the loops that match every word. In a pasted URL, anything after the pull request number is ignored. */
    public SearchResult search(
            VisibleRepositories visible, String text, @Nullable LoopState state, int offset, int limit) {
        String[] patterns = Pattern.compile("\\s+")
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .map(word -> "%" + word.replaceFirst("(/pull/\\d+).*", "$1 ").replaceAll("[\\\\%_]", "\\\\$0") + "%")
                .toArray(String[]::new);
        return find(VisibilitySql.LOOP + " AND " + MATCHES, offset, limit, visible, state, patterns);
    }

    private SearchResult find(String condition, int offset, int limit, @Nullable Object... parameters) {
        return new SearchResult(
                sql.prepare(
                                "SELECT * FROM loop WHERE " + condition
                                        + " ORDER BY updated_at DESC, id DESC OFFSET ? LIMIT ?",
                                parameters)
                        .param(offset)
                        .param(limit)
                        .query(LoopStore.ROW_MAPPER)
                        .list(),
                sql.prepare("SELECT count(*) FROM loop WHERE " + condition, parameters)
                        .query(Integer.class)
                        .single());
    }
}
