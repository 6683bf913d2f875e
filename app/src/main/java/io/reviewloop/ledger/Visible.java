package io.reviewloop.ledger;

import io.reviewloop.model.Visibility;

/** The conditions that keep a list to a {@link Visibility}. Each takes it as its one parameter. */
final class Visible {
    /** For the rows of {@code loop}. A subquery is hashed, where an array would be searched for each row. */
    static final String LOOP =
            "(? OR coalesce(loop.repository_id, lower(loop.owner || '/' || loop.name)) IN (SELECT unnest(?::text[])))";

    /** For rows with a {@code loop_id}. One that has none is for those who see everything. */
    static final String LOOP_ID =
            "(? OR loop_id IN (SELECT id FROM loop WHERE coalesce(repository_id, lower(owner || '/' || name)) IN (SELECT unnest(?::text[]))))";

    private Visible() {}
}
