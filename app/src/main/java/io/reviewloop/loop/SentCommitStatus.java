package io.reviewloop.loop;

import io.reviewloop.github.CommitStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The last commit status that a loop sent. It is stored because some tokens can write a status but not read it.
 *
 * @param confirmed false until GitHub has accepted the status, and for good if the response was lost
 * @param rejection why GitHub rejected it, with the remedy
 */
public record SentCommitStatus(
        CommitStatus status,
        Instant at,
        boolean confirmed,
        @Nullable String rejection) {
    public boolean mayBeSuccess() {
        return status.isSuccess() && rejection == null;
    }
}
