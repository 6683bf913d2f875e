package io.reviewloop.model;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A deed in its place in a chain. The members are the text that was signed.
 *
 * @param number from 1
 * @param previous the hash of the entry before; empty for the first
 * @param key the id of the key that signed it
 */
public record RecordEntry(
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
    /** The chain for what belongs to no loop. */
    public static final String SERVICE = "service";
    /** The chain whose entries cite the heads of the others. */
    public static final String SEALS = "seals";
    /** Not stored: its one entry closes an export, and cites the head of each chain in it. */
    public static final String EXPORT = "export";

    /** Where a chain ends. A seal has one in its details for each chain that it cites. */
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

    public RecordEntry {
        details = Collections.unmodifiableMap(new TreeMap<>(details));
    }

    public static String chainOf(@Nullable Long loopId) {
        return loopId == null ? SERVICE : "loop-" + loopId;
    }

    public Head head() {
        return new Head(number, hash);
    }
}
