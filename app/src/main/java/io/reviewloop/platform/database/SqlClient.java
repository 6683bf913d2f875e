package io.reviewloop.platform.database;

import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.ids.TreeIsh;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Statements with their parameters. The driver binds no {@link Instant}, enum or id by itself. A
 * {@link VisibleRepositories} fills both places of a {@link VisibilitySql} condition.
 */
@Component
public record SqlClient(JdbcClient client) {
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
