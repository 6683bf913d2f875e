package io.reviewloop.testing;

import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.guard.audit.AuditRecordSealer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Removes what a test has left in the shared service, so that no test depends on the order of the tests. */
final class TestStateCleaner {
    /**
     * Quartz's and Flyway's tables, and those whose content the service also caches in memory. Any other table,
     * including a new one, is emptied.
     */
    private static final String KEPT_TABLES =
            "qrtz_.*|flyway_.*|credential|own_account|record_key|watch_rule|watch_occasion";

    private TestStateCleaner() {}

    static void clear(TestRig rig) {
        rig.sql("UPDATE loop SET state = 'STOPPED', phase = 'IDLE', watch = 'NONE', version = version + 1");
        // Otherwise a running job could consume a fault that the next test injects, or add to its metrics.
        rig.awaitRunningJobs();
        synchronized (rig.bean(AuditRecordSealer.class)) {
            rig.sql(deleteAllRowsSql(rig.bean(JdbcClient.class)));
            // The service remembers its unsealed entries, and would report their loss in the next test's first seal.
            rig.bean(AuditRecordSealer.class).seal();
            rig.sql("DELETE FROM record_entry WHERE chain = 'seals'");
            rig.sql("DELETE FROM record_chain WHERE name = 'seals'");
            try {
                Files.deleteIfExists(rig.dataFolder().resolve("record-seal"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Waits for the running passes and watch-rule job. Jobs that start later are not waited for. */
    static void awaitRunningJobs(TestRig rig) {
        awaitRunningJobs(rig.bean(CredentialJobScheduler.class).quartz());
        awaitRunningJobs(rig.bean(Scheduler.class));
    }

    private static void awaitRunningJobs(Scheduler scheduler) {
        List<JobExecutionContext> running = runningJobs(scheduler);
        LoopHandle.awaitWithTimeout()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> Collections.disjoint(running, runningJobs(scheduler)));
    }

    private static List<JobExecutionContext> runningJobs(Scheduler scheduler) {
        try {
            return scheduler.getCurrentlyExecutingJobs();
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Builds one DELETE statement, so that foreign keys impose no order. TRUNCATE's locks could deadlock with the
     * service's timers.
     */
    private static String deleteAllRowsSql(JdbcClient database) {
        return database
                .sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
                .query(String.class)
                .list()
                .stream()
                .filter(table -> !table.matches(KEPT_TABLES))
                .map("no_%1$s AS (DELETE FROM %1$s)"::formatted)
                .collect(Collectors.joining(", ", "WITH ", " DELETE FROM loop WHERE false"));
    }
}
