package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import tools.jackson.databind.json.JsonMapper;

/** One row of a result, with nullness in its types. */
record Row(ResultSet result) {
    static final JsonMapper JSON = JsonMapper.builder().build();

    interface Reader<T> {
        T read(Row row) throws SQLException;
    }

    static <T> RowMapper<T> as(Reader<T> reader) {
        return (result, index) -> reader.read(new Row(result));
    }

    String text(String column) throws SQLException {
        return requireNonNull(textOrNull(column), column);
    }

    @Nullable
    String textOrNull(String column) throws SQLException {
        return result.getString(column);
    }

    long id(String column) throws SQLException {
        return result.getLong(column);
    }

    int number(String column) throws SQLException {
        return result.getInt(column);
    }

    boolean flag(String column) throws SQLException {
        return result.getBoolean(column);
    }

    <T> @Nullable T orNull(String column, Class<T> type) throws SQLException {
        return result.getObject(column, type);
    }

    Instant instant(String column) throws SQLException {
        return requireNonNull(instantOrNull(column), column);
    }

    @Nullable
    Instant instantOrNull(String column) throws SQLException {
        OffsetDateTime time = orNull(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    <T> T json(String column, Class<T> type) throws SQLException {
        return JSON.readValue(text(column), type);
    }

    <T> List<T> jsonList(String column, Class<T> element) throws SQLException {
        return JSON.readerForListOf(element).readValue(text(column));
    }

    <T> @Nullable T jsonOrNull(String column, Class<T> type) throws SQLException {
        return textOrNull(column) == null ? null : json(column, type);
    }

    static @Nullable String toJson(@Nullable Object value) {
        return value == null ? null : JSON.writeValueAsString(value);
    }
}
