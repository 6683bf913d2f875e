package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A round's verified fixes: stored before the push, so that any later pass can finish or find it.
 *
 * @param key goes into the commit's trailer
 * @param verifiedWith the commands that passed; empty if the repository names none
 */
public record Change(
        long id,
        UUID key,
        int run,
        int round,
        State state,
        String baseOid,
        String message,
        List<FileStat> files,
        List<String> verifiedWith,
        @Nullable String commit,
        @Nullable Instant pushedAt) {
    public enum State {
        PREPARED,
        PUSHED,
        DISCARDED
    }

    /** The content of a change that is yet to be stored. */
    public record Draft(
            String baseOid, Patch patch, List<FileStat> files, List<String> verifiedWith, String verifyLog) {}
}
