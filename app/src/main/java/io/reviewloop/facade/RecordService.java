package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Journal;
import io.reviewloop.loop.Sealer;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RecordEntry;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** What the doors can see of the signed record. */
@Service
public class RecordService {
    private static final Pattern LOOP_CHAIN = Pattern.compile("loop-(\\d{1,18})");

    private final Journal journal;
    private final Sealer sealer;
    private final Permits permits;

    RecordService(Journal journal, Sealer sealer, Permits permits) {
        this.journal = journal;
        this.sealer = sealer;
        this.permits = permits;
    }

    /** Newest first. */
    public List<RecordEntry> latest(Requester who, @Nullable Long loopId, int limit) {
        requireRead(who, loopId);
        return journal.latest(RecordEntry.chainOf(loopId), limit);
    }

    /** What people and their agents have done with a loop, newest first. */
    public List<RecordEntry> actions(Requester who, long loopId, int limit) {
        requireRead(who, loopId);
        return journal.latestActions(RecordEntry.chainOf(loopId), limit);
    }

    public List<RecordEntry> entries(Requester who, String chain, long afterNumber, int limit) {
        // An operator also reads the chain of a loop that is gone.
        if (!who.isOperator()) {
            Matcher loop = LOOP_CHAIN.matcher(chain);
            requireRead(who, loop.matches() ? Long.valueOf(loop.group(1)) : null);
        }
        return journal.after(Prose.storable(chain), afterNumber, limit);
    }

    /** Seals the record, and signs what an export of one loop, or of everything, has to hold. */
    public RecordEntry closing(Requester who, @Nullable Long loopId) {
        requireRead(who, loopId);
        sealer.seal();
        return journal.closing(loopId);
    }

    public List<RecordEntry> export(Requester who, long loopId) {
        RecordEntry closing = closing(who, loopId);
        return Stream.concat(
                        entries(who, RecordEntry.chainOf(loopId), 0, Integer.MAX_VALUE).stream(), Stream.of(closing))
                .toList();
    }

    /** Every node's, as PEM by their ids. */
    public Map<String, String> publicKeys() {
        return journal.publicKeys();
    }

    /** A null is for what belongs to no loop, or to all. */
    private void requireRead(Requester who, @Nullable Long loopId) {
        if (loopId == null) {
            who.requireOperator(Permission.READ);
        } else {
            permits.read(who, loopId);
        }
    }
}
