package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Allowances;
import io.reviewloop.model.ApiBudget;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Keeps each credential's rate limit and write pacing where every node sees them. */
@Component
class SharedAllowances implements Allowances {
    private final Sql sql;
    private final TransactionTemplate transactions;

    SharedAllowances(Sql sql, TransactionTemplate transactions) {
        this.sql = sql;
        this.transactions = transactions;
    }

    @Override
    public Standing standing(String credential) {
        return sql.of("SELECT * FROM credential WHERE name = ?", credential)
                .query(Row.as(row -> new Standing(
                        row.instant("held_until"),
                        row.jsonOrNull("budget", ApiBudget.class),
                        row.instant("budget_at"))))
                .optional()
                .orElse(Standing.UNKNOWN);
    }

    @Override
    public void report(String credential, Standing standing) {
        sql.of("""
                INSERT INTO credential AS known (name, held_until, budget, budget_at) VALUES (?, ?, ?, ?)
                ON CONFLICT (name) DO UPDATE SET
                    held_until = greatest(known.held_until, excluded.held_until),
                    budget = CASE WHEN excluded.budget_at < known.budget_at THEN known.budget ELSE excluded.budget END,
                    budget_at = greatest(known.budget_at, excluded.budget_at)""", credential, standing.heldUntil(), Row.toJson(standing.budget()), standing.budgetAt())
                .update();
    }

    @Override
    public <T> T atDesk(String credential, Function<Desk, T> work) {
        return requireNonNull(transactions.execute(transaction -> {
            // A node that freezes in here must not keep the row, and so every other node's writes, for long.
            sql.of("SET LOCAL idle_in_transaction_session_timeout = '10s'").update();
            Turn turn = sql.of(
                            "INSERT INTO credential (name) VALUES (?) ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING lease, free_at",
                            credential)
                    .query(Row.as(row -> new Turn(row.orNull("lease", UUID.class), row.instant("free_at"))))
                    .single();
            return work.apply(new LockedDesk(sql, credential, turn));
        }));
    }

    @Override
    public void release(String credential, UUID lease, Instant freeAt) {
        sql.of(
                        "UPDATE credential SET lease = NULL, free_at = ? WHERE name = ? AND lease = ?",
                        freeAt,
                        credential,
                        lease)
                .update();
    }

    private record LockedDesk(Sql sql, String credential, Turn turn) implements Desk {
        @Override
        public void tidy(Instant writesUpTo, Instant now) {
            sql.of("""
                WITH old AS (DELETE FROM credential_write WHERE credential = ? AND begun_at <= ?)
                DELETE FROM credential_waiter WHERE credential = ? AND kept_until <= ?""", credential, writesUpTo, credential, now).update();
        }

        @Override
        public int countWrites() {
            return sql.of("SELECT count(*) FROM credential_write WHERE credential = ?", credential)
                    .query(Integer.class)
                    .single();
        }

        @Override
        public List<Write> writes() {
            return sql.of("SELECT * FROM credential_write WHERE credential = ? ORDER BY begun_at", credential)
                    .query(Row.as(row -> new Write(row.text("repository"), row.instant("begun_at"))))
                    .list();
        }

        @Override
        public List<Waiter> waiters() {
            return sql.of("SELECT * FROM credential_waiter WHERE credential = ?", credential)
                    .query(Row.as(row -> new Waiter(
                            row.text("repository"),
                            row.number("number"),
                            row.instant("since"),
                            row.flag("present"),
                            row.instant("kept_until"))))
                    .list();
        }

        @Override
        public void keep(Waiter waiter) {
            sql.of(
                            """
                INSERT INTO credential_waiter (credential, repository, number, since, present, kept_until) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (credential, repository, number) DO UPDATE SET present = excluded.present, kept_until = excluded.kept_until""",
                            credential,
                            waiter.repository(),
                            waiter.number(),
                            waiter.since(),
                            waiter.present(),
                            waiter.keptUntil())
                    .update();
        }

        @Override
        public void admit(Waiter waiter, Instant at, Turn taken) {
            sql.of(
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
