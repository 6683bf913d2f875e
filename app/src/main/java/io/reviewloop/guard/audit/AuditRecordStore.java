package io.reviewloop.guard.audit;

import static io.reviewloop.guard.audit.AuditRecordEntry.SEALS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.reviewloop.guard.audit.AuditRecordEntry.Head;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.CollectionUtils;
import org.springframework.util.MultiValueMap;
import tools.jackson.databind.JsonNode;

/**
 * Stores the signed audit record. Each loop has its own hash chain, so loops do not block each other. Entries are
 * appended just before their transaction commits, so a chain's lock is the last lock taken and cannot be part of a
 * deadlock.
 */
@Component
public class AuditRecordStore {
    private static final RowMapper<AuditRecordEntry> ROW_MAPPER = ResultRow.mapper(row -> new AuditRecordEntry(
            row.text("chain"),
            row.longValue("number"),
            row.text("at"),
            row.text("kind"),
            row.text("actor"),
            row.text("summary"),
            details(row.json("details", JsonNode.class)),
            row.text("previous"),
            row.text("key"),
            row.text("hash"),
            row.text("signature")));

    private final SqlClient sql;
    private final TransactionTemplate transactions;
    private final AuditSigner signer;
    private final Clock clock;

    private record Commit(String chain, Head head) {}

    /** This node's commits since its last seal are kept in memory, where no change to the database hides them. */
    private final Queue<Commit> unsealed = new ConcurrentLinkedQueue<>();

    AuditRecordStore(SqlClient sql, TransactionTemplate transactions, AuditSigner signer, Clock clock) {
        this.sql = sql;
        this.transactions = transactions;
        this.signer = signer;
        this.clock = clock;
    }

    /** The event commits or rolls back with the caller's transaction, if there is one. */
    public void add(@Nullable Long loopId, AuditEvent event) {
        String chain = AuditRecordEntry.chainOf(loopId);
        transactions.executeWithoutResult(transaction -> pending().events.add(chain, event));
    }

    private PendingEvents pending() {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof PendingEvents pending) {
                return pending;
            }
        }
        var pending = new PendingEvents();
        TransactionSynchronizationManager.registerSynchronization(pending);
        return pending;
    }

    private final class PendingEvents implements TransactionSynchronization {
        /** Sorted by chain, so that all transactions lock chains in the same order. */
        private final MultiValueMap<String, AuditEvent> events = CollectionUtils.toMultiValueMap(new TreeMap<>());

        private final List<Commit> commits = new ArrayList<>();

        @Override
        public void beforeCommit(boolean readOnly) {
            events.forEach((chain, list) -> commits.add(new Commit(chain, append(chain, lock(chain), list))));
        }

        @Override
        public void afterCommit() {
            unsealed.addAll(commits);
        }
    }

    private Head lock(String chain) {
        return sql.prepare("""
                INSERT INTO record_chain VALUES (?, 0, '', true)
                ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING length, hash""", chain)
                .query(ResultRow.mapper(row -> new Head(row.longValue("length"), row.text("hash"))))
                .single();
    }

    /** Updates the chain's row only once, because each further update in one transaction is slower than the last. */
    private Head append(String chain, Head from, List<AuditEvent> added) {
        Head head = from;
        List<AuditRecordEntry> entries = new ArrayList<>();
        for (AuditEvent event : added) {
            AuditRecordEntry entry = signer.sign(chain, head, event, clock.instant());
            entries.add(entry);
            head = entry.head();
        }
        sql.prepare("""
                WITH added AS (INSERT INTO record_entry SELECT * FROM jsonb_populate_recordset(NULL::record_entry, ?::jsonb))
                UPDATE record_chain SET length = ?, hash = ?, sealed = ? WHERE name = ?""", ResultRow.toJson(entries), head.length(), head.hash(), chain.equals(SEALS), chain)
                .update();
        return head;
    }

    /** Seals the heads that changed. The seal cites this node's previous one, so that a deleted seal is detected. */
    public Head seal(Head previousSeal) {
        List<Commit> commits = List.copyOf(unsealed);
        Map<String, String> moved = headsToCite(commits);
        Head head = requireNonNull(transactions.execute(transaction -> {
            Head last = lock(SEALS);
            if (moved.isEmpty() && contains(SEALS, previousSeal)) {
                return last;
            }
            String summary = "Sealed %s.".formatted(TextFormat.count(moved.size(), "chain"));
            var seal = new AuditEvent(AuditEvent.Kind.SEAL, AuditEvent.SERVICE, summary, moved)
                    .with(SEALS, previousSeal.length() == 0 ? null : previousSeal);
            return append(SEALS, last, List.of(seal));
        }));
        commits.forEach(unsealed::remove);
        // Update one chain at a time, so that no chain is locked while waiting for another.
        String statement = "UPDATE record_chain SET sealed = true WHERE name = ? AND length || ':' || hash = ?";
        moved.forEach((chain, cited) -> sql.prepare(statement, chain, cited).update());
        return head;
    }

    /** A commit that the database lost is cited in place of its chain's head, so that verification reports it. */
    private Map<String, String> headsToCite(List<Commit> commits) {
        Map<String, String> cited = new TreeMap<>();
        commits.forEach(commit -> cited.merge(commit.chain(), commit.head().toString(), AuditRecordStore::longer));
        heads("NOT sealed").forEach((chain, stored) -> cited.merge(chain, stored, AuditRecordStore::longer));
        commits.stream()
                .filter(commit -> !contains(commit.chain(), commit.head()))
                .forEach(lost -> cited.put(lost.chain(), lost.head().toString()));
        return cited;
    }

    private static String longer(String head, String other) {
        ToLongFunction<String> length =
                text -> Head.parse(text).orElse(Head.EMPTY).length();
        return length.applyAsLong(other) > length.applyAsLong(head) ? other : head;
    }

    private boolean contains(String chain, Head head) {
        return head.length() == 0
                || listAfter(chain, head.length() - 1, 1).stream()
                        .anyMatch(entry -> entry.head().equals(head));
    }

    /** Creates the signed last entry of an export of one loop, or of the whole record if {@code loopId} is null. */
    public AuditRecordEntry createClosingEntry(@Nullable Long loopId) {
        Map<String, String> heads =
                loopId == null ? heads("true") : heads("name = ?", AuditRecordEntry.chainOf(loopId));
        String summary = loopId == null ? "The whole record." : "The record of loop %d.".formatted(loopId);
        var event = new AuditEvent(AuditEvent.Kind.EXPORT, AuditEvent.SERVICE, summary, heads);
        return signer.sign(AuditRecordEntry.EXPORT, Head.EMPTY, event, clock.instant());
    }

    private Map<String, String> heads(String condition, Object... parameters) {
        return queryMap(
                "SELECT name, length || ':' || hash FROM record_chain WHERE length > 0 AND " + condition, parameters);
    }

    private Map<String, String> queryMap(String statement, Object... parameters) {
        Map<String, String> found = new HashMap<>();
        RowCallbackHandler collect = row -> found.put(row.getString(1), row.getString(2));
        sql.prepare(statement, parameters).query(collect);
        return found;
    }

    public List<AuditRecordEntry> listAfter(String chain, long number, int limit) {
        return list("chain = ? AND number > ? ORDER BY number", chain, number, limit);
    }

    public List<AuditRecordEntry> listLatest(String chain, int limit) {
        return list("chain = ? ORDER BY number DESC", chain, limit);
    }

    public List<AuditRecordEntry> listBefore(String chain, long number, int limit) {
        return list("chain = ? AND number < ? ORDER BY number DESC", chain, number, limit);
    }

    /** Lists the actions of people and their agents, newest first. */
    public List<AuditRecordEntry> listLatestActions(String chain, int limit) {
        return list("chain = ? AND kind IN ('PERSON', 'AGENT') ORDER BY number DESC", chain, limit);
    }

    private List<AuditRecordEntry> list(String condition, Object... parametersAndLimit) {
        String statement = "SELECT * FROM record_entry WHERE " + condition + " LIMIT ?";
        return sql.prepare(statement, parametersAndLimit).query(ROW_MAPPER).list();
    }

    public void publishKey() {
        sql.prepare("INSERT INTO record_key VALUES (?, ?) ON CONFLICT DO NOTHING", signer.keyId(), signer.publicKey())
                .update();
    }

    /** Returns the public keys in PEM format, by key id. */
    public Map<String, String> publicKeys() {
        return queryMap("SELECT id, pem FROM record_key");
    }

    /** Parses leniently, so that a row that was tampered with still reaches the verifier. */
    private static Map<String, String> details(JsonNode stored) {
        return stored.properties().stream()
                .collect(toMap(Map.Entry::getKey, member -> member.getValue().asString("")));
    }
}
