package io.reviewloop.ledger;

import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Visibility;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Finds loops for people. What is {@link Found} comes most recently changed first. */
@Component
public class LoopSearch {
    /** One page, and how many there are in all. */
    public record Found(List<Loop> loops, int total) {}

    private static final String NEEDS_A_PERSON =
            "(state = 'AWAITING_APPROVAL' OR (NOT dismissed AND (state = 'HANDED_OFF' OR (needs_you > 0 AND state NOT IN ('STOPPED', 'CLOSED')))))";
    private static final String MATCHES =
            "state = coalesce(?, state) AND lower(owner || '/' || name || '#' || number || ' ' || title || ' ' || author || ' ' || url || ' ') LIKE ALL (?)";

    private final Sql sql;

    LoopSearch(Sql sql) {
        this.sql = sql;
    }

    /** Every repository that has a loop, as owner/name in lower case. */
    public Set<String> repositories() {
        return sql.of("SELECT lower(owner || '/' || name) AS repository FROM loop GROUP BY owner, name")
                .query(Row.as(row -> row.text("repository")))
                .set();
    }

    /** Oldest first. */
    public List<Loop> list(
            Visibility visible, @Nullable LoopState state, @Nullable String repository, long afterId, int limit) {
        return sql.of("""
                SELECT * FROM loop
                WHERE id > ? AND %s
                  AND state = coalesce(?, state)
                  AND lower(owner || '/' || name) = lower(coalesce(?, owner || '/' || name))
                ORDER BY id LIMIT ?""".formatted(Visible.LOOP), afterId, visible, state, repository, limit)
                .query(Loops.LOOP)
                .list();
    }

    public Found needingAPerson(Visibility visible, int offset, int limit) {
        return find(NEEDS_A_PERSON + " AND " + Visible.LOOP, offset, limit, visible);
    }

    /** Every word has to occur. A pasted URL counts up to its number. */
    public Found matching(Visibility visible, String text, @Nullable LoopState state, int offset, int limit) {
        String[] patterns = Pattern.compile("\\s+")
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .map(word -> "%" + word.replaceFirst("(/pull/\\d+).*", "$1 ").replaceAll("[\\\\%_]", "\\\\$0") + "%")
                .toArray(String[]::new);
        return find(Visible.LOOP + " AND " + MATCHES, offset, limit, visible, state, patterns);
    }

    private Found find(String condition, int offset, int limit, @Nullable Object... parameters) {
        return new Found(
                sql.of(
                                "SELECT * FROM loop WHERE " + condition
                                        + " ORDER BY updated_at DESC, id DESC OFFSET ? LIMIT ?",
                                parameters)
                        .param(offset)
                        .param(limit)
                        .query(Loops.LOOP)
                        .list(),
                sql.of("SELECT count(*) FROM loop WHERE " + condition, parameters)
                        .query(Integer.class)
                        .single());
    }
}
