package io.reviewloop.platform.database;

/** SQL conditions that restrict a query to a {@link VisibleRepositories}, which is each one's only parameter. */
public final class VisibilitySql {
    /** For the {@code loop} table. PostgreSQL hashes the subquery, but would scan an array for each row. */
    public static final String LOOP =
            "(? OR coalesce(loop.repository_id, lower(loop.owner || '/' || loop.name)) IN (SELECT unnest(?::text[])))";

    /** For tables with a {@code loop_id}. A row without one is visible only to users who may see everything. */
    public static final String LOOP_ID =
            "(? OR loop_id IN (SELECT id FROM loop WHERE coalesce(repository_id, lower(owner || '/' || name)) IN (SELECT unnest(?::text[]))))";

    private VisibilitySql() {}
}
