package io.reviewloop.guard.audit;

import io.reviewloop.guard.audit.AuditRecordEntry.Head;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Verifies an export of the audit record. It trusts only the keys that it is given, and nothing in the export. */
public final class AuditExportVerifier {
    /** A signed statement of a chain's head at some earlier time. */
    private record HeadReference(String chain, Head head, String source) {}

    private final AuditPublicKeys keys;
    private final Set<String> faults = new LinkedHashSet<>();
    private final Map<String, NavigableMap<Long, AuditRecordEntry>> chains = new TreeMap<>();
    private final List<HeadReference> headReferences = new ArrayList<>();
    private boolean closed;

    public AuditExportVerifier(AuditPublicKeys keys) {
        this.keys = keys;
    }

    public void add(AuditRecordEntry entry) {
        boolean verified = verifyEntry(entry);
        boolean closes = entry.chain().equals(AuditRecordEntry.EXPORT);
        if (closes) {
            if (closed) {
                faults.add("There are two closing entries. Check each export by itself.");
            }
            closed = true;
        } else {
            NavigableMap<Long, AuditRecordEntry> chain = chains.computeIfAbsent(entry.chain(), name -> new TreeMap<>());
            if (chain.putIfAbsent(entry.number(), entry) != null) {
                faults.add(name(entry) + " is there twice.");
            } else if (chain.lastKey() > entry.number()) {
                faults.add("%s is out of order: it comes after entry %d.".formatted(name(entry), chain.lastKey()));
            }
        }
        if (verified) {
            collectHeadReferences(entry, closes ? "the closing entry" : "seal " + entry.number());
        }
    }

    /** Adds the closing entry of an earlier export. Every entry of that export must still be present. */
    public void expectEarlierExport(AuditRecordEntry earlierClosing) {
        if (verifyEntry(earlierClosing)) {
            collectHeadReferences(earlierClosing, "the earlier export");
        }
    }

    private boolean verifyEntry(AuditRecordEntry entry) {
        if (!AuditSigner.hashOf(entry).equals(entry.hash())) {
            faults.add(name(entry) + " was changed: its hash does not match its contents.");
        } else if (!keys.byId().containsKey(entry.key())) {
            faults.add(
                    "Entries are signed with the key %s, which was not given. If it is another node's, add that node's record-key.pub with --key."
                            .formatted(entry.key()));
        } else if (!keys.hasValidSignature(entry)) {
            faults.add(name(entry) + " was changed: its signature is not valid.");
        } else {
            return true;
        }
        return false;
    }

    private void collectHeadReferences(AuditRecordEntry entry, String source) {
        if (entry.chain().equals(AuditRecordEntry.SEALS) || entry.chain().equals(AuditRecordEntry.EXPORT)) {
            entry.details()
                    .forEach((chain, text) -> Head.parse(text)
                            .ifPresent(head -> headReferences.add(new HeadReference(chain, head, source))));
        }
    }

    /** Returns the problems found, or an empty list if the record is intact. */
    public List<String> faults() {
        Set<String> all = new LinkedHashSet<>(faults);
        chains.values().forEach(chain -> all.addAll(findBreaks(chain)));
        // Report only the furthest unmet reference of each chain, because the others add nothing.
        Set<String> reported = new HashSet<>();
        headReferences.stream()
                .sorted(Comparator.comparingLong(reference -> -reference.head().length()))
                .forEach(reference -> checkReference(reference)
                        .filter(fault -> reported.add(reference.chain()))
                        .ifPresent(all::add));
        if (!closed) {
            all.add("The closing entry is missing, so the export was cut short.");
        }
        return List.copyOf(all);
    }

    private static List<String> findBreaks(NavigableMap<Long, AuditRecordEntry> chain) {
        List<String> breaks = new ArrayList<>();
        Head head = Head.EMPTY;
        for (AuditRecordEntry entry : chain.values()) {
            if (entry.number() > head.length() + 1) {
                breaks.add(missing(entry.chain(), head.length() + 1, entry.number() - 1) + ".");
            } else if (!entry.previous().equals(head.hash())) {
                breaks.add(name(entry) + " does not follow the entry before it.");
            }
            head = entry.head();
        }
        return breaks;
    }

    private Optional<String> checkReference(HeadReference reference) {
        NavigableMap<Long, AuditRecordEntry> chain = chains.getOrDefault(reference.chain(), new TreeMap<>());
        long length = chain.isEmpty() ? 0 : chain.lastKey();
        if (length < reference.head().length()) {
            String missing =
                    missing(reference.chain(), length + 1, reference.head().length());
            return Optional.of("%s, as %s shows.".formatted(missing, reference.source()));
        }
        return Optional.ofNullable(chain.get(reference.head().length()))
                .filter(entry -> !entry.head().equals(reference.head()))
                .map(entry -> "%s is not the one that %s cites.".formatted(name(entry), reference.source()));
    }

    private static String missing(String chain, long from, long to) {
        return from == to
                ? "%s: entry %d is missing".formatted(chain, from)
                : "%s: entries %d to %d are missing".formatted(chain, from, to);
    }

    private static String name(AuditRecordEntry entry) {
        return "%s: entry %d".formatted(entry.chain(), entry.number());
    }

    public int entryCount() {
        return chains.values().stream().mapToInt(Map::size).sum();
    }

    public Set<String> chains() {
        return chains.keySet();
    }
}
