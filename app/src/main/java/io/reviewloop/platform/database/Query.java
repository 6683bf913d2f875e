package io.reviewloop.platform.database;

import java.util.List;

/** A statement that returns rows, kept as a value so that {@link SqlClient#queryTogether} can send it with others. */
public record Query<T>(String statement, ResultRow.Reader<T> reader, List<Object> parameters) {
    /** Lets this transaction commit without waiting for the disk. A crash of PostgreSQL may then undo it. */
    public static final Query<String> ASYNCHRONOUS_COMMIT =
            of("SELECT set_config('synchronous_commit', 'off', true)", row -> row.text("set_config"));

    public static <T> Query<T> of(String statement, ResultRow.Reader<T> reader, Object... parameters) {
        return new Query<>(statement, reader, List.of(parameters));
    }
}
