package io.reviewloop.github.ratelimit;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.ratelimit.RateLimitRegistry.Waiter;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.QueryResults;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores each credential's rate limit and write pacing in the database, so that all nodes share them. */
@Component
record SharedRateLimitStore(SqlClient sql, TransactionTemplate transactions) implements RateLimitRegistry {

    @Override
    public LimitStatus limitStatus(String credential) {
        return sql.prepare("SELECT * FROM credential WHERE name = ?", credential)
                .query(ResultRow.mapper(row -> new LimitStatus(
                        row.instant("held_until"), row.jsonOrNull("budget", ApiQuota.class), row.instant("budget_at"))))
                .optional()
                .orElse(LimitStatus.UNKNOWN);
    }

    @Override
    public void report(String credential, LimitStatus status) {
        sql.prepare("""
                INSERT INTO credential AS known (name, held_until, budget, budget_at) VALUES (?, ?, ?, ?)
                ON CONFLICT (name) DO UPDATE SET
                    held_until = greatest(known.held_until, excluded.held_until),
                    budget = CASE WHEN excluded.budget_at < known.budget_at THEN known.budget ELSE excluded.budget END,
                    budget_at = greatest(known.budget_at, excluded.budget_at)""", credential, status.heldUntil(), ResultRow.toJson(status.budget()), status.budgetAt())
                .update();
    }

    @Override
    public <T> T withLockedWriteQueue(String credential, Function<WriteQueue, T> work) {
        return requireNonNull(transactions.execute(transaction -> {
            // A node that freezes here would hold the row lock, and block every other node's writes.
            Query<String> timeout = Query.of(
                    "SELECT set_config('idle_in_transaction_session_timeout', '10s', true)",
                    row -> row.text("set_config"));
            Query<WriteLease> lock = Query.of(
                    "INSERT INTO credential (name) VALUES (?) ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING lease, free_at",
                    row -> new WriteLease(row.objectOrNull("lease", UUID.class), row.instant("free_at")),
                    credential);
            // The commit need not wait for the disk, because the write's intent is committed next, and does.
            QueryResults rows = sql.queryTogether(timeout, Query.ASYNCHRONOUS_COMMIT, lock);
            return work.apply(new LockedWriteQueue(sql, credential, rows.single(lock)));
        }));
    }

    @Override
    public void release(String credential, UUID lease, Instant freeAt) {
        String statement = "UPDATE credential SET lease = NULL, free_at = ? WHERE name = ? AND lease = ?";
        sql.prepare(statement, freeAt, credential, lease).update();
    }

    private record LockedWriteQueue(SqlClient sql, String credential, WriteLease writeLease) implements WriteQueue {
        @Override
        public Backlog removeExpired(Instant writesUpTo, Instant now) {
            Query<Integer> writeCount =
                    Query.of("""
                WITH old AS (DELETE FROM credential_write WHERE credential = ? AND begun_at <= ?)
                SELECT count(*) FROM credential_write WHERE credential = ? AND begun_at > ?""", row -> row.intValue("count"), credential, writesUpTo, credential, writesUpTo);
            Query<Waiter> waiters = Query.of("""
                WITH expired AS (DELETE FROM credential_waiter WHERE credential = ? AND kept_until <= ?)
                SELECT * FROM credential_waiter WHERE credential = ? AND kept_until > ?""", LockedWriteQueue::mapWaiter, credential, now, credential, now);
            QueryResults rows = sql.queryTogether(writeCount, waiters);
            return new Backlog(rows.single(writeCount), rows.list(waiters));
        }

        private static Waiter mapWaiter(ResultRow row) throws SQLException {
            return new Waiter(
                    row.text("repository"),
                    row.intValue("number"),
                    row.instant("since"),
                    row.booleanValue("present"),
                    row.instant("kept_until"));
        }

        @Override
        public List<Write> writes() {
            return sql.prepare("SELECT * FROM credential_write WHERE credential = ? ORDER BY begun_at", credential)
                    .query(ResultRow.mapper(row -> new Write(row.text("repository"), row.instant("begun_at"))))
                    .list();
        }

        @Override
        public void putWaiter(Waiter waiter) {
            String statement = """
                    INSERT INTO credential_waiter (credential, repository, number, since, present, kept_until) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (credential, repository, number) DO UPDATE SET present = excluded.present, kept_until = excluded.kept_until""";
            sql.prepare(
                            statement,
                            credential,
                            waiter.repository(),
                            waiter.number(),
                            waiter.since(),
                            waiter.hasWaitingThread(),
                            waiter.reservedUntil())
                    .update();
        }

        @Override
        public void admit(Waiter waiter, Instant at, WriteLease taken) {
            sql.prepare(
                            """
                WITH served AS (DELETE FROM credential_waiter WHERE credential = ? AND repository = ? AND number = ?),
                     counted AS (INSERT INTO credential_write (credential, repository, begun_at) VALUES (?, ?, ?))
                UPDATE credential SET lease = ?::uuid, free_at = ? WHERE name = ?""",
                            credential,
                            waiter.repository(),
                            waiter.number(),
                            credential,
                            waiter.repository(),
                            at,
                            taken.lease(),
                            taken.freeAt(),
                            credential)
                    .update();
        }
    }
}
