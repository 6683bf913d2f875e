package io.reviewloop.scenarios;

import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.store.PollingStore;
import io.reviewloop.loop.store.PollingStore.Position;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.testing.LoopHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

/** Tests that each credential is polled by itself. */
class PollingByCredentialTest extends ScenarioTestBase {
    private static final JobKey HANGING_PROBE = JobKey.jobKey("app:aground", "ProbeJob");

    @Test
    void aHangingInstallationDelaysNoOtherCredential() throws Exception {
        FakeApp.FakeInstallation installation = github.app().install("aground");
        rig.clock.advance(Duration.ofMinutes(1));
        Scheduler polls = rig.bean(CredentialJobScheduler.class).quartz();
        FakePullRequest pr = pullRequest();
        LoopHandle loop = registerAndAwaitReviewRequest(pr);
        try (var unused = rig.leavePollingToQuartz()) {
            installation.setHanging(true);
            // More passes than the service has threads, each in a repository of its own.
            rig.addLoops("aground/ferry", 34);
            rig.sql("""
                    UPDATE loop SET state = 'ACTIVE', name = name || number, due_at = 'epoch', passed_at = 'epoch'
                    WHERE owner = 'aground'""");
            eventually(() -> assertThat(rig.count("loop WHERE owner = 'aground' AND version > 0"))
                    .isEqualTo(34));
            eventually(() -> assertThat(runsOf(HANGING_PROBE, polls)).hasSize(1));
            List<JobExecutionContext> hangingProbe = runsOf(HANGING_PROBE, polls);

            pr.copilot().submit(CopilotScript.clean());

            loop.converges();
            assertThat(runsOf(HANGING_PROBE, polls)).as("not yet timed out").isEqualTo(hangingProbe);

            rig.sql("UPDATE loop SET state = 'CLOSED', watch = 'NONE', version = version + 1 WHERE owner = 'aground'");
            eventually(() -> assertThat(polls.checkExists(HANGING_PROBE)).isFalse());
        } finally {
            installation.setHanging(false);
        }
    }

    private static List<JobExecutionContext> runsOf(JobKey job, Scheduler scheduler) throws SchedulerException {
        return scheduler.getCurrentlyExecutingJobs().stream()
                .filter(run -> run.getJobDetail().getKey().equals(job))
                .toList();
    }

    @Test
    void loopsTakeTurnsAndAPollReadsOnlyThoseWhoseTurnItIs() {
        PollingStore store = rig.bean(PollingStore.class);
        // No other thread sees these rows, so nothing polls them.
        rig.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            transaction.setRollbackOnly();
            rig.sql("""
                    INSERT INTO loop (node_id, owner, name, number, url, title, author, mode, single_iteration, state, phase,
                        reason, passed_at, look_at, created_at, updated_at)
                    SELECT 'PR' || n, (ARRAY['Ann', 'bob', 'other'])[n % 3 + 1], 'ferry', n, '', '', '', 'AUTO', false,
                        CASE WHEN n <= 1500 THEN 'ACTIVE' ELSE 'CONVERGED' END, 'IDLE', '', now(),
                        CASE WHEN n <= 1500 THEN to_timestamp(n) END, now(), now()
                    FROM generate_series(1, 3000) AS n""");
            rig.sql("ANALYZE loop");
            List<String> owners = List.of("bob", "ann");
            Instant now = Instant.now();
            long last = store.findPolled(List.of("bob"), PolledLoop.Need.RUNNING, now, Position.START, 499)
                    .get(498)
                    .loopId();
            long before = rowsRead();

            assertThat(store.listOwners()).containsExactly("ann", "bob", "other");
            assertThat(ids(store.findPolled(owners, PolledLoop.Need.RUNNING, now, new Position("bob", last), 3)))
                    .containsExactly("PR1498", "PR3", "PR6");
            assertThat(ids(store.findUnpolled(owners, now, Position.START, 2))).containsExactly("PR1503", "PR1506");
            assertThat(ids(store.findRequestingSnapshot(owners, now, now, 3))).containsExactly("PR1", "PR3", "PR4");
            assertThat(rowsRead() - before).isBetween(8L, 30L);
        });
    }

    private static List<String> ids(List<PolledLoop> loops) {
        return loops.stream().map(loop -> loop.nodeId().value()).toList();
    }

    private long rowsRead() {
        return rig.bean(JdbcClient.class)
                .sql("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relid = 'loop'::regclass")
                .query(Long.class)
                .single();
    }
}
