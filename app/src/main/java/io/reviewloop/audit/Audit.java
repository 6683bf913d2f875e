package io.reviewloop.audit;

import io.reviewloop.model.RecordEntry;
import io.reviewloop.model.RecordEntry.Head;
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
import org.jspecify.annotations.Nullable;

/** Checks an export, entry by entry. It trusts the keys that it is given, and nothing in the export. */
public final class Audit {
    /** A signed statement of where a chain once ended. */
    private record Citation(String chain, Head head, String source) {}

    private final PublicKeys keys;
    private final Set<String> faults = new LinkedHashSet<>();
    private final Map<String, NavigableMap<Long, RecordEntry>> chains = new TreeMap<>();
    private final List<Citation> citations = new ArrayList<>();
    private @Nullable RecordEntry closing;

    public Audit(PublicKeys keys) {
        this.keys = keys;
    }

    public void add(RecordEntry entry) {
        boolean genuine = isGenuine(entry);
        if (entry.chain().equals(RecordEntry.EXPORT)) {
            if (closing != null) {
                faults.add("There are two closing entries. Check each export by itself.");
            }
            closing = entry;
        } else {
            NavigableMap<Long, RecordEntry> chain = chains.computeIfAbsent(entry.chain(), name -> new TreeMap<>());
            if (chain.putIfAbsent(entry.number(), entry) != null) {
                faults.add(name(entry) + " is there twice.");
            } else if (chain.lastKey() > entry.number()) {
                faults.add("%s is out of order: it comes after entry %d.".formatted(name(entry), chain.lastKey()));
            }
        }
        if (genuine) {
            cite(entry, entry.chain().equals(RecordEntry.EXPORT) ? "the closing entry" : "seal " + entry.number());
        }
    }

    /** Takes the closing entry of an earlier export, all of which must still be there. */
    public void expect(RecordEntry earlierClosing) {
        if (isGenuine(earlierClosing)) {
            cite(earlierClosing, "the earlier export");
        }
    }

    private boolean isGenuine(RecordEntry entry) {
        if (!Notary.hashOf(entry).equals(entry.hash())) {
            faults.add(name(entry) + " was changed: its hash does not fit its contents.");
        } else if (!keys.byId().containsKey(entry.key())) {
            faults.add(
                    "Entries are signed with the key %s, which was not given. If it is another node's, add that node's record-key.pub with --key."
                            .formatted(entry.key()));
        } else if (!keys.signed(entry)) {
            faults.add(name(entry) + " was changed: its signature does not hold.");
        } else {
            return true;
        }
        return false;
    }

    private void cite(RecordEntry entry, String source) {
        if (entry.chain().equals(RecordEntry.SEALS) || entry.chain().equals(RecordEntry.EXPORT)) {
            entry.details()
                    .forEach((chain, text) ->
                            Head.parse(text).ifPresent(head -> citations.add(new Citation(chain, head, source))));
        }
    }

    /** Empty if the record is whole. */
    public List<String> faults() {
        Set<String> all = new LinkedHashSet<>(faults);
        chains.values().forEach(chain -> all.addAll(breaksIn(chain)));
        // The citation that reaches furthest says all that there is to say of a chain.
        Set<String> reported = new HashSet<>();
        citations.stream()
                .sorted(Comparator.comparingLong(citation -> -citation.head().length()))
                .forEach(citation -> unmet(citation)
                        .filter(fault -> reported.add(citation.chain()))
                        .ifPresent(all::add));
        if (closing == null) {
            all.add("The closing entry is missing, so the export was cut short.");
        }
        return List.copyOf(all);
    }

    private static List<String> breaksIn(NavigableMap<Long, RecordEntry> chain) {
        List<String> breaks = new ArrayList<>();
        Head head = Head.EMPTY;
        for (RecordEntry entry : chain.values()) {
            if (entry.number() > head.length() + 1) {
                breaks.add(missing(entry.chain(), head.length() + 1, entry.number() - 1) + ".");
            } else if (!entry.previous().equals(head.hash())) {
                breaks.add(name(entry) + " does not follow the entry before it.");
            }
            head = entry.head();
        }
        return breaks;
    }

    private Optional<String> unmet(Citation citation) {
        NavigableMap<Long, RecordEntry> chain = chains.getOrDefault(citation.chain(), new TreeMap<>());
        long length = chain.isEmpty() ? 0 : chain.lastKey();
        if (length < citation.head().length()) {
            return Optional.of("%s, as %s shows."
                    .formatted(
                            missing(
                                    citation.chain(),
                                    length + 1,
                                    citation.head().length()),
                            citation.source()));
        }
        return Optional.ofNullable(chain.get(citation.head().length()))
                .filter(entry -> !entry.head().equals(citation.head()))
                .map(entry -> "%s is not the one that %s cites.".formatted(name(entry), citation.source()));
    }

    private static String missing(String chain, long from, long to) {
        return from == to
                ? "%s: entry %d is missing".formatted(chain, from)
                : "%s: entries %d to %d are missing".formatted(chain, from, to);
    }

    private static String name(RecordEntry entry) {
        return "%s: entry %d".formatted(entry.chain(), entry.number());
    }

    public int entries() {
        return chains.values().stream().mapToInt(Map::size).sum();
    }

    public Set<String> chains() {
        return chains.keySet();
    }
}
