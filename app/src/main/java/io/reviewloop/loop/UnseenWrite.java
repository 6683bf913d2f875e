package io.reviewloop.loop;

import io.reviewloop.github.WriteIntent;
import java.time.Instant;

/**
 * One of our writes that no snapshot has shown yet.
 *
 * @param subject the id of the thread or slash command, the key of the finding, or the digest of the status comment
 * @param confirmed false if GitHub's response was lost or has not come yet, so the write may not have happened
 */
public record UnseenWrite(long id, WriteIntent.Kind kind, String subject, Instant at, boolean confirmed) {}
