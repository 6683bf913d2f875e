package io.reviewloop.ledger;

import io.reviewloop.model.PullRequestRef;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds a loop by the name that people have for it. */
@Component
public class LoopIds {
    private final Sql sql;

    LoopIds(Sql sql) {
        this.sql = sql;
    }

    /** The newest, since a repository that was deleted and made again uses its numbers again. */
    public Optional<Long> of(PullRequestRef ref) {
        return sql.of(
                        "SELECT id FROM loop WHERE number = ? AND lower(owner || '/' || name) = lower(?) ORDER BY id DESC LIMIT 1",
                        ref.number(),
                        ref.repository())
                .query(Long.class)
                .optional();
    }
}
