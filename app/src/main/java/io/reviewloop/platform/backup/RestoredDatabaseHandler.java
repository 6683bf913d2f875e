package io.reviewloop.platform.backup;

import io.reviewloop.platform.database.SqlClient;
import java.time.Clock;
import java.time.Instant;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes a restored database safe: it misses the tokens, grants and loops that were ended after the backup. */
@Component
record RestoredDatabaseHandler(SqlClient sql, TransactionTemplate transactions, Clock clock)
        implements InitializingBean {
    /** The flag is a table comment, because a restore leaves the schema at the backup's version and adds no row. */
    private static final String RESTORED_COMMENT = "restored from a backup";

    /** Flags the database, so that the next service that starts on it calls {@link #applySafeguards}. */
    public static void markRestored(JdbcClient restored) {
        restored.sql("COMMENT ON TABLE loop IS '%s'".formatted(RESTORED_COMMENT))
                .update();
    }

    /** Runs after the migrations, and before any request or pass. */
    @Override
    public void afterPropertiesSet() {
        transactions.executeWithoutResult(transaction -> {
            String isFlagged = "SELECT coalesce(obj_description('loop'::regclass, 'pg_class') = ?, false)";
            if (sql.prepare(isFlagged, RESTORED_COMMENT).query(Boolean.class).single()) {
                sql.prepare("COMMENT ON TABLE loop IS NULL").update();
                applySafeguards(clock.instant());
            }
        });
    }

    private void applySafeguards(Instant now) {
        sql.prepare("UPDATE loop SET restored_at = ?", now).update();
        sql.prepare("UPDATE named_token SET suspended = true").update();
        sql.prepare("UPDATE refusal SET expires_at = least(expires_at, ?) WHERE state = 'GRANTED'", now)
                .update();
    }
}
