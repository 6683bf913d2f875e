package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;

import io.reviewloop.audit.Notary;
import io.reviewloop.model.Deed;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RecordEntry;
import io.reviewloop.model.RecordEntry.Head;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/**
 * The signed record. Each loop has a chain of its own, so loops do not wait for each other. Entries are appended just
 * before their transaction commits: a chain's lock is then the last that it takes, and cannot be part of a deadlock.
 */
@Component
public class Journal {
    private static final RowMapper<RecordEntry> ENTRY = Row.as(row -> new RecordEntry(
            row.text("chain"),
            row.bigNumber("number"),
            row.text("at"),
            row.text("kind"),
            row.text("actor"),
            row.text("summary"),
            details(row.json("details", JsonNode.class)),
            row.text("previous"),
            row.text("key"),
            row.text("hash"),
            row.text("signature")));

    private final Sql sql;
    private final TransactionTemplate transactions;
    private final Notary notary;
    private final Clock clock;

    private record Commit(String chain, Head head) {}

    /** What this node has committed since its last seal. It is kept in memory, where a change to the database cannot hide it. */
    private final Queue<Commit> unsealed = new ConcurrentLinkedQueue<>();

    Journal(Sql sql, TransactionTemplate transactions, Notary notary, Clock clock) {
        this.sql = sql;
        this.transactions = transactions;
        this.notary = notary;
        this.clock = clock;
    }

    /** Stands or falls with the caller's transaction, if there is one. A null is for what belongs to no loop. */
    public void add(@Nullable Long loopId, Deed deed) {
        transactions.executeWithoutResult(transaction -> pending()
                .deeds
                .computeIfAbsent(RecordEntry.chainOf(loopId), chain -> new ArrayList<>())
                .add(deed));
    }

    private Pending pending() {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof Pending pending) {
                return pending;
            }
        }
        var pending = new Pending();
        TransactionSynchronizationManager.registerSynchronization(pending);
        return pending;
    }

    private final class Pending implements TransactionSynchronization {
        /** Sorted, so that all transactions lock chains in one order. */
        private final Map<String, List<Deed>> deeds = new TreeMap<>();

        private final List<Commit> commits = new ArrayList<>();

        @Override
        public void beforeCommit(boolean readOnly) {
            deeds.forEach((chain, list) -> commits.add(new Commit(chain, append(chain, lock(chain), list))));
        }

        @Override
        public void afterCommit() {
            unsealed.addAll(commits);
        }
    }

    private Head lock(String chain) {
        return sql.of("""
                INSERT INTO record_chain VALUES (?, 0, '', true)
                ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING length, hash""", chain)
                .query(Row.as(row -> new Head(row.bigNumber("length"), row.text("hash"))))
                .single();
    }

    /** The chain's row is written once: each further version of it in one transaction would cost more than the last. */
    private Head append(String chain, Head from, List<Deed> deeds) {
        Head head = from;
        for (Deed deed : deeds) {
            head = insert(chain, head, deed);
        }
        sql.of(
                        "UPDATE record_chain SET length = ?, hash = ?, sealed = ? WHERE name = ?",
                        head.length(),
                        head.hash(),
                        chain.equals(RecordEntry.SEALS),
                        chain)
                .update();
        return head;
    }

    private Head insert(String chain, Head head, Deed deed) {
        RecordEntry entry = notary.sign(chain, head, deed, clock.instant());
        sql.of(
                        "INSERT INTO record_entry VALUES (?, ?, ?, ?, ?, ?, ?::jsonb, ?, ?, ?, ?)",
                        chain,
                        entry.number(),
                        entry.at(),
                        entry.kind(),
                        entry.actor(),
                        entry.summary(),
                        Row.toJson(entry.details()),
                        entry.previous(),
                        entry.key(),
                        entry.hash(),
                        entry.signature())
                .update();

        return entry.head();
    }

    /**
     * Cites the heads that have moved since the last seal, and gives the head of the seals.
     *
     * @param remembered what the last call on this node gave. The new seal cites it, so that a loss of seals stays visible
     */
    public Head seal(Head remembered) {
        List<Commit> commits = List.copyOf(unsealed);
        Map<String, String> moved = headsToCite(commits);
        Head head = requireNonNull(transactions.execute(transaction -> {
            Head last = lock(RecordEntry.SEALS);
            if (moved.isEmpty() && holds(RecordEntry.SEALS, remembered)) {
                return last;
            }
            var seal = new Deed(
                    Deed.Kind.SEAL, Deed.SERVICE, "Sealed %s.".formatted(Prose.count(moved.size(), "chain")), moved);
            return append(
                    RecordEntry.SEALS,
                    last,
                    List.of(seal.with(RecordEntry.SEALS, remembered.length() == 0 ? null : remembered)));
        }));
        commits.forEach(unsealed::remove);
        // One at a time, so that no chain is held while another is waited for.
        moved.forEach((chain, cited) -> sql.of(
                        "UPDATE record_chain SET sealed = true WHERE name = ? AND length || ':' || hash = ?",
                        chain,
                        cited)
                .update());
        return head;
    }

    /** A commit that the database has lost is cited in place of its chain's head, so that verification reports the loss. */
    private Map<String, String> headsToCite(List<Commit> commits) {
        Map<String, String> cited = new TreeMap<>();
        commits.forEach(commit -> cited.merge(commit.chain(), commit.head().toString(), Journal::longer));
        heads("NOT sealed").forEach((chain, stored) -> cited.merge(chain, stored, Journal::longer));
        commits.stream()
                .filter(commit -> !holds(commit.chain(), commit.head()))
                .forEach(lost -> cited.put(lost.chain(), lost.head().toString()));
        return cited;
    }

    private static String longer(String head, String other) {
        return Head.parse(other).orElse(Head.EMPTY).length()
                        > Head.parse(head).orElse(Head.EMPTY).length()
                ? other
                : head;
    }

    private boolean holds(String chain, Head head) {
        return head.length() == 0
                || after(chain, head.length() - 1, 1).stream()
                        .anyMatch(entry -> entry.head().equals(head));
    }

    /** The entry that closes an export of one loop, or of everything. */
    public RecordEntry closing(@Nullable Long loopId) {
        Map<String, String> heads = loopId == null ? heads("true") : heads("name = ?", RecordEntry.chainOf(loopId));
        String summary = loopId == null ? "The whole record." : "The record of loop %d.".formatted(loopId);
        return notary.sign(
                RecordEntry.EXPORT,
                Head.EMPTY,
                new Deed(Deed.Kind.EXPORT, Deed.SERVICE, summary, heads),
                clock.instant());
    }

    private Map<String, String> heads(String condition, Object... parameters) {
        return sql
                .of("SELECT * FROM record_chain WHERE length > 0 AND " + condition, parameters)
                .query(Row.as(row ->
                        Map.entry(row.text("name"), new Head(row.bigNumber("length"), row.text("hash")).toString())))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public List<RecordEntry> after(String chain, long number, int limit) {
        return sql.of(
                        "SELECT * FROM record_entry WHERE chain = ? AND number > ? ORDER BY number LIMIT ?",
                        chain,
                        number,
                        limit)
                .query(ENTRY)
                .list();
    }

    /** Newest first. */
    public List<RecordEntry> latest(String chain, int limit) {
        return sql.of("SELECT * FROM record_entry WHERE chain = ? ORDER BY number DESC LIMIT ?", chain, limit)
                .query(ENTRY)
                .list();
    }

    /** What people and their agents did, newest first. */
    public List<RecordEntry> latestActions(String chain, int limit) {
        return sql.of(
                        "SELECT * FROM record_entry WHERE chain = ? AND kind IN (?, ?) ORDER BY number DESC LIMIT ?",
                        chain,
                        Deed.Kind.PERSON,
                        Deed.Kind.AGENT,
                        limit)
                .query(ENTRY)
                .list();
    }

    public void publishKey() {
        sql.of("INSERT INTO record_key VALUES (?, ?) ON CONFLICT DO NOTHING", notary.keyId(), notary.publicKey())
                .update();
    }

    /** As PEM, by their ids. */
    public Map<String, String> publicKeys() {
        return sql
                .of("SELECT * FROM record_key")
                .query(Row.as(row -> Map.entry(row.text("id"), row.text("pem"))))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Lenient, so that a row which was tampered with reaches the verifier. */
    private static Map<String, String> details(JsonNode stored) {
        return stored.properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, member -> member.getValue().asString("")));
    }
}
