package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Patch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import tools.jackson.databind.json.JsonMapper;

/** One row of a result, with nullness in its types. */
record Row(ResultSet result) {
    private static final JsonMapper JSON = JsonMapper.builder().build();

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

    CommitId commitId(String column) throws SQLException {
        return new CommitId(text(column));
    }

    @Nullable
    CommitId commitIdOrNull(String column) throws SQLException {
        return textOrNull(column) == null ? null : commitId(column);
    }

    NodeId nodeId(String column) throws SQLException {
        return new NodeId(text(column));
    }

    @Nullable
    NodeId nodeIdOrNull(String column) throws SQLException {
        return textOrNull(column) == null ? null : nodeId(column);
    }

    long id(String column) throws SQLException {
        return bigNumber(column);
    }

    long bigNumber(String column) throws SQLException {
        return result.getLong(column);
    }

    int number(String column) throws SQLException {
        return result.getInt(column);
    }

    double amount(String column) throws SQLException {
        return result.getDouble(column);
    }

    boolean flag(String column) throws SQLException {
        return result.getBoolean(column);
    }

    UUID uuid(String column) throws SQLException {
        return UUID.fromString(text(column));
    }

    <E extends Enum<E>> E constant(String column, Class<E> type) throws SQLException {
        return Enum.valueOf(type, text(column));
    }

    Patch patch(String column) throws SQLException {
        return requireNonNull(patchOrNull(column), column);
    }

    @Nullable
    Patch patchOrNull(String column) throws SQLException {
        byte[] bytes = result.getBytes(column);
        return bytes == null ? null : new Patch(bytes);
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
