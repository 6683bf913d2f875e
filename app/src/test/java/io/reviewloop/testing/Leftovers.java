package io.reviewloop.testing;

import io.reviewloop.loop.Sealer;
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

/** Clears away what a test has left in the shared service, so that none depends on which ran before it. */
final class Leftovers {
    /** The scheduler's tables, and what the service learns once and keeps in memory too. Any new table is emptied. */
    private static final String KEPT = "qrtz_.*|flyway_.*|credential|own_account|record_key|watch_rule|watch_occasion";

    private Leftovers() {}

    static void clear(Rig rig) {
        rig.sql("UPDATE loop SET state = 'STOPPED', phase = 'IDLE', watch = 'NONE', version = version + 1");
        // Or one of them could use up the next test's fault, or add to its metrics.
        awaitRunningJobs(rig);
        synchronized (rig.bean(Sealer.class)) {
            rig.sql(emptyingEveryTable(rig.bean(JdbcClient.class)));
            // The service remembers its unsealed entries, and would report their loss in the next test's first seal.
            rig.bean(Sealer.class).seal();
            rig.sql("DELETE FROM record_entry WHERE chain = 'seals'");
            rig.sql("DELETE FROM record_chain WHERE name = 'seals'");
            try {
                Files.deleteIfExists(rig.dataFolder().resolve("record-seal"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Passes, the probe and the watch rules. Those that start later are not waited for. */
    static void awaitRunningJobs(Rig rig) {
        Scheduler scheduler = rig.bean(Scheduler.class);
        List<JobExecutionContext> running = runningIn(scheduler);
        LoopHandle.patiently()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> Collections.disjoint(running, runningIn(scheduler)));
    }

    private static List<JobExecutionContext> runningIn(Scheduler scheduler) {
        try {
            return scheduler.getCurrentlyExecutingJobs();
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One statement, so that foreign keys impose no order. TRUNCATE's locks could deadlock with the service's timers. */
    private static String emptyingEveryTable(JdbcClient database) {
        return database
                .sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
                .query(String.class)
                .list()
                .stream()
                .filter(table -> !table.matches(KEPT))
                .map("no_%1$s AS (DELETE FROM %1$s)"::formatted)
                .collect(Collectors.joining(", ", "WITH ", " DELETE FROM loop WHERE false"));
    }
}
