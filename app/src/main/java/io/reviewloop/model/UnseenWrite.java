package io.reviewloop.model;

import java.time.Instant;

/**
 * A write of ours that no snapshot has shown yet.
 *
 * @param subject the id of its thread or command, the key of its finding, or the digest of the status comment
 * @param confirmed false if GitHub's answer was lost or has not come yet, so that the write may not have happened
 */
public record UnseenWrite(long id, Intent.Kind kind, String subject, Instant at, boolean confirmed) {}
