package io.reviewloop.ledger;

import java.time.Clock;
import java.time.Instant;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Makes a restored database safe to run on. It has forgotten which tokens and exceptions were withdrawn since the
 * backup, and which loops were stopped.
 */
@Component
public class Restores implements InitializingBean {
    /** A comment on a table, because a restore leaves the schema at the backup's version and adds no row. */
    private static final String MARK = "restored from a backup";

    private final Sql sql;
    private final Store store;
    private final Clock clock;

    Restores(Sql sql, Store store, Clock clock) {
        this.sql = sql;
        this.store = store;
        this.clock = clock;
    }

    /** Tells the next service that starts on this database to {@link #apply}. */
    public static void mark(JdbcClient restored) {
        restored.sql("COMMENT ON TABLE loop IS '%s'".formatted(MARK)).update();
    }

    /** Runs after the migrations, and before any request or pass. */
    @Override
    public void afterPropertiesSet() {
        store.transactions().executeWithoutResult(transaction -> {
            if (sql.of("SELECT coalesce(obj_description('loop'::regclass, 'pg_class') = ?, false)", MARK)
                    .query(Boolean.class)
                    .single()) {
                sql.of("COMMENT ON TABLE loop IS NULL").update();
                apply(clock.instant());
            }
        });
    }

    private void apply(Instant now) {
        sql.of("UPDATE loop SET restored_at = ?", now).update();
        sql.of("UPDATE named_token SET suspended = true").update();
        sql.of("UPDATE refusal SET expires_at = least(expires_at, ?) WHERE state = 'GRANTED'", now)
                .update();
    }
}
