package io.reviewloop.platform.database;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import tools.jackson.databind.json.JsonMapper;

/** One row of a JDBC result set, with accessors whose types say whether a column may be null. */
public record ResultRow(ResultSet result) {

    public interface Reader<T> {
        T read(ResultRow row) throws SQLException;
    }

    public static <T> RowMapper<T> mapper(Reader<T> reader) {
        return (result, index) -> reader.read(new ResultRow(result));
    }

    public String text(String column) throws SQLException {
        return requireNonNull(textOrNull(column), column);
    }

    public @Nullable String textOrNull(String column) throws SQLException {
        return result.getString(column);
    }

    public CommitId commitId(String column) throws SQLException {
        return new CommitId(text(column));
    }

    public @Nullable CommitId commitIdOrNull(String column) throws SQLException {
        String text = textOrNull(column);
        return text == null ? null : new CommitId(text);
    }

    public NodeId nodeId(String column) throws SQLException {
        return new NodeId(text(column));
    }

    public @Nullable NodeId nodeIdOrNull(String column) throws SQLException {
        String text = textOrNull(column);
        return text == null ? null : new NodeId(text);
    }

    public long id(String column) throws SQLException {
        return longValue(column);
    }

    public long longValue(String column) throws SQLException {
        return result.getLong(column);
    }

    public int intValue(String column) throws SQLException {
        return result.getInt(column);
    }

    public double doubleValue(String column) throws SQLException {
        return result.getDouble(column);
    }

    public boolean booleanValue(String column) throws SQLException {
        return result.getBoolean(column);
    }

    public UUID uuid(String column) throws SQLException {
        return UUID.fromString(text(column));
    }

    public <E extends Enum<E>> E enumValue(String column, Class<E> type) throws SQLException {
        return Enum.valueOf(type, text(column));
    }

    public byte[] bytes(String column) throws SQLException {
        return requireNonNull(bytesOrNull(column), column);
    }

    public byte @Nullable [] bytesOrNull(String column) throws SQLException {
        return result.getBytes(column);
    }

    public <T> @Nullable T objectOrNull(String column, Class<T> type) throws SQLException {
        return result.getObject(column, type);
    }

    public Instant instant(String column) throws SQLException {
        return requireNonNull(instantOrNull(column), column);
    }

    public @Nullable Instant instantOrNull(String column) throws SQLException {
        OffsetDateTime time = objectOrNull(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public <T> T json(String column, Class<T> type) throws SQLException {
        return JsonMapper.shared().readValue(text(column), type);
    }

    public <T> List<T> jsonList(String column, Class<T> element) throws SQLException {
        return JsonMapper.shared().readerForListOf(element).readValue(text(column));
    }

    public <T> @Nullable T jsonOrNull(String column, Class<T> type) throws SQLException {
        String text = textOrNull(column);
        return text == null ? null : JsonMapper.shared().readValue(text, type);
    }

    public static @Nullable String toJson(@Nullable Object value) {
        return value == null ? null : JsonMapper.shared().writeValueAsString(value);
    }
}
