package io.reviewloop.platform.database;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.ids.TreeIsh;
import java.sql.PreparedStatement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Statements with their parameters. The driver binds no {@link Instant}, enum or id by itself. A
 * {@link VisibleRepositories} fills both places of a {@link VisibilitySql} condition.
 */
@Component
public record SqlClient(JdbcClient client, JdbcOperations template) {
    public JdbcClient.StatementSpec prepare(String statement, @Nullable Object... parameters) {
        JdbcClient.StatementSpec spec = client.sql(statement);
        for (Object parameter : parameters) {
            spec = parameter instanceof VisibleRepositories visible
                    ? spec.param(visible.everything())
                            .param(visible.repositories().toArray(String[]::new))
                    : spec.param(toJdbcValue(parameter));
        }
        return spec;
    }

    public <T> List<T> list(Query<T> query) {
        return queryTogether(query).list(query);
    }

    /** Sends the queries in one round trip. They run in order, and each sees what was committed before it began. */
    public QueryResults queryTogether(Query<?>... queries) {
        String statements = Stream.of(queries).map(Query::statement).collect(Collectors.joining(";\n"));
        var parameters = new ArgumentPreparedStatementSetter(Stream.of(queries)
                .flatMap(query -> query.parameters().stream())
                .map(SqlClient::toJdbcValue)
                .toArray());
        return requireNonNull(template.execute(statements, (PreparedStatement statement) -> {
            parameters.setValues(statement);
            statement.execute();
            return new QueryResults(List.of(queries), statement);
        }));
    }

    /** Runs the statement once for each row of parameters, without a round trip for each. */
    public void updateAll(String statement, List<@Nullable Object[]> rows) {
        if (!rows.isEmpty()) {
            template.batchUpdate(
                    statement,
                    rows.stream()
                            .map(row ->
                                    Stream.of(row).map(SqlClient::toJdbcValue).toArray())
                            .toList());
        }
    }

    private static @Nullable Object toJdbcValue(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        if (value instanceof TreeIsh || value instanceof NodeId) {
            return value.toString();
        }
        return value instanceof Enum<?> constant ? constant.name() : value;
    }
}
