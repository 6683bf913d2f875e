package io.reviewloop.loop;

import io.reviewloop.ledger.Journal;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RecordEntry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** What the doors can see of the signed record. */
@Service
public class RecordService {
    private final Journal journal;
    private final Sealer sealer;
    private final Runs runs;

    RecordService(Journal journal, Sealer sealer, Runs runs) {
        this.journal = journal;
        this.sealer = sealer;
        this.runs = runs;
    }

    /** Newest first. */
    public List<RecordEntry> latest(@Nullable Long loopId, int limit) {
        return journal.latest(RecordEntry.chainOf(loopId), limit);
    }

    public List<RecordEntry> entries(String chain, long afterNumber, int limit) {
        return journal.after(Prose.storable(chain), afterNumber, limit);
    }

    /** Seals the record, and signs what an export of one loop, or of everything, has to hold. */
    public RecordEntry closing(@Nullable Long loopId) {
        Long known = loopId == null ? null : runs.find(loopId).id();
        sealer.seal();
        return journal.closing(known);
    }

    public List<RecordEntry> export(long loopId) {
        RecordEntry closing = closing(loopId);
        return Stream.concat(entries(RecordEntry.chainOf(loopId), 0, Integer.MAX_VALUE).stream(), Stream.of(closing))
                .toList();
    }

    /** Every node's, as PEM by their ids. */
    public Map<String, String> publicKeys() {
        return journal.publicKeys();
    }
}
