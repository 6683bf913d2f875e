package io.reviewloop.loop.store;

import io.reviewloop.access.RepositoriesWithLoops;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopFilter;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lists and searches loops for users. A {@link SearchResult} has the most recently changed loops first. */
@Component
public record LoopSearchStore(SqlClient sql) implements RepositoriesWithLoops {
    /** One page of loops, and the total number of matches. */
    public record SearchResult(List<Loop> loops, int total) {}

    private static final String COULD_NEED_A_PERSON =
            """
            (state IN ('AWAITING_APPROVAL', 'HANDED_OFF') OR (needs_you > 0 AND state NOT IN ('STOPPED', 'CLOSED'))
                OR (state IN ('BLOCKED', 'PAUSED', 'STOPPED') AND cause ->> 'type' IN ('%s')))""".formatted(String.join("', '", Cause.wireNamesOf(Cause.WaitsForPerson.class)));

    /** A loop that is running or paused cannot be hidden. */
    private static final String DISMISSED =
            "(dismissed AND %s)".formatted(LoopScheduleStore.stateIs(LoopState::hasEnded));

    private static final String NEEDS_A_PERSON = COULD_NEED_A_PERSON + " AND NOT " + DISMISSED;

    /** Skips normalizing a title in ASCII, which would take most of a search's time. */
    private static final String SEARCHED_TEXT = """
            (owner || '/' || name || '#' || number || ' ' || author || ' '
                || CASE WHEN octet_length(title) = length(title) THEN title ELSE normalize(title) END)""";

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
        return search(
                visible, new LoopFilter("", null, LoopFilter.Attention.NEEDS_YOU, false), List.of(), offset, limit);
    }

    /** Finds the loops that match every word and filter. {@code ownLogins} are the authors that "mine" selects. */
    public SearchResult search(
            VisibleRepositories visible, LoopFilter filter, List<String> ownLogins, int offset, int limit) {
        var patterns = SearchPatterns.of(filter.text());
        var conditions = new StringJoiner(" AND ").add(VisibilitySql.LOOP).add("state = coalesce(?, state)");
        List<@Nullable Object> parameters = new ArrayList<>(Arrays.asList(visible, filter.state()));
        if (filter.attention() != null) {
            conditions.add(
                    switch (filter.attention()) {
                        case NEEDS_YOU -> NEEDS_A_PERSON;
                        case DISMISSED -> COULD_NEED_A_PERSON + " AND " + DISMISSED;
                    });
        }
        if (filter.mine()) {
            conditions.add("lower(author) IN (SELECT lower(unnest(?::text[])))");
            parameters.add(ownLogins.toArray(String[]::new));
        }
        if (!patterns.words().isEmpty()) {
            conditions.add(SEARCHED_TEXT + " ~ ALL (?)");
            parameters.add(patterns.words().toArray(String[]::new));
        }
        int total = sql.prepare("SELECT count(*) FROM loop WHERE " + conditions, parameters.toArray())
                .query(Integer.class)
                .single();
        String order = "updated_at DESC, id DESC";
        if (!patterns.exactNames().isEmpty()) {
            order = SEARCHED_TEXT + " ~ ANY (?) DESC, " + order;
            parameters.add(patterns.exactNames().toArray(String[]::new));
        }
        List<Loop> loops = sql.prepare(
                        "SELECT * FROM loop WHERE %s ORDER BY %s OFFSET ? LIMIT ?".formatted(conditions, order),
                        parameters.toArray())
                .param(offset)
                .param(limit)
                .query(LoopStore.ROW_MAPPER)
                .list();
        return new SearchResult(loops, total);
    }
}
