package io.reviewloop.ledger;

import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.LoopState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Counts over the whole cluster, for metrics. One scan of the loops is the dearest part. */
@Component
public class Census {
    public record Tally(LoopState state, long loops, long failing, long rounds, long needYou) {}

    /** With nothing waiting, {@code oldest} is null. */
    public record Backlog(long size, @Nullable Instant oldest) {}

    /** {@code budget} is null until GitHub has answered. */
    public record Allowance(String credential, @Nullable ApiBudget budget, Instant heldUntil) {}

    /** {@code reviews} are the loops that await one, with the last look at the one that has gone longest without. */
    public record Counts(
            List<Tally> tallies,
            Backlog reviews,
            Backlog passes,
            Backlog outbox,
            Backlog cues,
            List<Allowance> allowances) {
        public Optional<Allowance> allowanceOf(String credential) {
            return allowances.stream()
                    .filter(each -> each.credential().equals(credential))
                    .findFirst();
        }
    }

    private final Sql sql;

    Census(Sql sql) {
        this.sql = sql;
    }

    public Counts take() {
        return new Counts(
                tallies(),
                backlog(
                        "greatest(passed_at, probed_at)",
                        "loop LEFT JOIN probe ON loop_id = id WHERE state = 'ACTIVE' AND phase = 'WAITING_FOR_REVIEW' AND not_before IS NULL"),
                backlog(
                        "to_timestamp(next_fire_time / 1000.0)",
                        "qrtz_triggers WHERE job_group = 'pass' AND trigger_state = 'WAITING'"),
                backlog(
                        "created_at",
                        "delivery JOIN notification ON notification.id = notification_id WHERE due_at IS NOT NULL"),
                backlog("cued_at", "watch_cue"),
                allowances());
    }

    private List<Tally> tallies() {
        return sql.of("""
                        SELECT state, count(*) AS loops, count(*) FILTER (WHERE failures > 0 AND %s) AS failing,
                               sum(round) AS rounds, sum(needs_you) FILTER (WHERE NOT dismissed) AS need_you
                        FROM loop GROUP BY state""".formatted(Timers.ALIVE))
                .query(Row.as(row -> new Tally(
                        row.constant("state", LoopState.class),
                        row.bigNumber("loops"),
                        row.bigNumber("failing"),
                        row.bigNumber("rounds"),
                        row.bigNumber("need_you"))))
                .list();
    }

    private Backlog backlog(String since, String rows) {
        return sql.of("SELECT count(*) AS size, min(%s) AS oldest FROM %s".formatted(since, rows))
                .query(Row.as(row -> new Backlog(row.bigNumber("size"), row.instantOrNull("oldest"))))
                .single();
    }

    private List<Allowance> allowances() {
        return sql.of("SELECT * FROM credential")
                .query(Row.as(row -> new Allowance(
                        row.text("name"), row.jsonOrNull("budget", ApiBudget.class), row.instant("held_until"))))
                .list();
    }
}
