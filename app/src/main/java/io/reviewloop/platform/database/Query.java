package io.reviewloop.platform.database;

import java.util.List;

/** A statement that returns rows, kept as a value so that {@link SqlClient#queryTogether} can send it with others. */
public record Query<T>(String statement, ResultRow.Reader<T> reader, List<Object> parameters) {
    public static <T> Query<T> of(String statement, ResultRow.Reader<T> reader, Object... parameters) {
        return new Query<>(statement, reader, List.of(parameters));
    }
}
