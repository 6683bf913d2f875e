package io.reviewloop.loop.store;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.database.SqlClient;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds a loop's id from its repository name and pull request number. */
@Component
public class LoopIdStore {
    private final SqlClient sql;

    LoopIdStore(SqlClient sql) {
        this.sql = sql;
    }

    /**
     * Returns the newest matching loop, because a repository that was deleted and recreated reuses pull request
     * numbers.
     */
    public Optional<Long> findByPullRequest(PullRequestRef ref) {
        return sql.prepare(
                        "SELECT id FROM loop WHERE number = ? AND lower(owner || '/' || name) = lower(?) ORDER BY id DESC LIMIT 1",
                        ref.number(),
                        ref.repository())
                .query(Long.class)
                .optional();
    }
}
