package io.reviewloop.guard.audit;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An audit event in a hash chain, exactly as it was signed with the key whose id is {@code key}. Entries count from 1,
 * and {@code previous} is the hash of the entry before, or empty for the first.
 */
@Schema(name = "RecordEntry")
public record AuditRecordEntry(
        String chain,
        long number,
        String at,
        String kind,
        String actor,
        String summary,
        Map<String, String> details,
        String previous,
        String key,
        String hash,
        String signature) {
    /** The chain for events that belong to no loop. */
    public static final String SERVICE = "service";
    /** The chain whose entries cite the heads of the other chains. */
    public static final String SEALS = "seals";
    /** A chain that is not stored. Its single entry ends an export, and cites the head of each exported chain. */
    public static final String EXPORT = "export";

    /** The end of a chain. A seal's details hold one head for each chain that the seal cites. */
    public record Head(long length, String hash) {
        public static final Head EMPTY = new Head(0, "");

        public static Optional<Head> parse(String text) {
            String[] parts = text.strip().split(":", 2);
            return parts.length == 2 && parts[0].matches("\\d{1,18}")
                    ? Optional.of(new Head(Long.parseLong(parts[0]), parts[1]))
                    : Optional.empty();
        }

        @Override
        public String toString() {
            return length + ":" + hash;
        }
    }

    public AuditRecordEntry {
        details = Collections.unmodifiableMap(new TreeMap<>(details));
    }

    public static String chainOf(@Nullable Long loopId) {
        return loopId == null ? SERVICE : "loop-" + loopId;
    }

    public Head head() {
        return new Head(number, hash);
    }
}
