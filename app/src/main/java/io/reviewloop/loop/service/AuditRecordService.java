package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.guard.audit.AuditRecordSealer;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Gives entry points read access to the signed audit record. */
@Service
public record AuditRecordService(AuditRecordStore auditRecords, AuditRecordSealer sealer, LoopAuthorizer authorizer) {
    private static final Pattern LOOP_CHAIN = Pattern.compile("loop-(\\d{1,18})");

    /** Lists the latest entries, newest first. */
    public List<AuditRecordEntry> latest(Requester requester, @Nullable Long loopId, int limit) {
        requireRead(requester, loopId);
        return auditRecords.listLatest(AuditRecordEntry.chainOf(loopId), limit);
    }

    /** Lists the entries that belong to no loop, newest first. A {@code beforeNumber} of 0 starts from the newest. */
    public List<AuditRecordEntry> outsideLoops(Requester requester, long beforeNumber, int limit) {
        requireRead(requester, null);
        return auditRecords.listBefore(
                AuditRecordEntry.chainOf(null), beforeNumber == 0 ? Long.MAX_VALUE : beforeNumber, limit);
    }

    /** Lists what people and their agents have done with a loop, newest first. */
    public List<AuditRecordEntry> actions(Requester requester, long loopId, int limit) {
        requireRead(requester, loopId);
        return auditRecords.listLatestActions(AuditRecordEntry.chainOf(loopId), limit);
    }

    public List<AuditRecordEntry> entries(Requester requester, String chain, long afterNumber, int limit) {
        // An operator may also read the chain of a loop that no longer exists.
        if (!requester.isOperator()) {
            Matcher loop = LOOP_CHAIN.matcher(chain);
            requireRead(requester, loop.matches() ? Long.valueOf(loop.group(1)) : null);
        }
        return auditRecords.listAfter(TextFormat.replaceNul(chain), afterNumber, limit);
    }

    /** Seals the record, and returns a signed entry that says what an export of one loop, or of all, must contain. */
    public AuditRecordEntry closingEntry(Requester requester, @Nullable Long loopId) {
        requireRead(requester, loopId);
        sealer.seal();
        return auditRecords.createClosingEntry(loopId);
    }

    public List<AuditRecordEntry> export(Requester requester, long loopId) {
        AuditRecordEntry closingEntry = closingEntry(requester, loopId);
        return Stream.concat(
                        entries(requester, AuditRecordEntry.chainOf(loopId), 0, Integer.MAX_VALUE).stream(),
                        Stream.of(closingEntry))
                .toList();
    }

    /** Returns the public keys of all nodes in PEM format, by key id. */
    public Map<String, String> publicKeys() {
        return auditRecords.publicKeys();
    }

    /** A null {@code loopId} stands for the whole record or entries outside any loop, which need an operator. */
    private void requireRead(Requester requester, @Nullable Long loopId) {
        if (loopId == null) {
            requester.requireOperator(Permission.READ);
        } else {
            authorizer.requireRead(requester, loopId);
        }
    }
}
