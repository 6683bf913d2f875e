package io.reviewloop.ledger;

import io.reviewloop.model.NodeId;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.model.Visibility;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Statements with their parameters. The driver binds no {@link Instant}, enum or id by itself. A
 * {@link Visibility} fills both places of a {@link Visible} condition.
 */
@Component
record Sql(JdbcClient client) {
    JdbcClient.StatementSpec of(String statement, @Nullable Object... parameters) {
        JdbcClient.StatementSpec spec = client.sql(statement);
        for (Object parameter : parameters) {
            spec = parameter instanceof Visibility visible
                    ? spec.param(visible.everything())
                            .param(visible.repositories().toArray(String[]::new))
                    : spec.param(bindable(parameter));
        }
        return spec;
    }

    private static @Nullable Object bindable(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        if (value instanceof TreeIsh || value instanceof NodeId) {
            return value.toString();
        }
        return value instanceof Enum<?> constant ? constant.name() : value;
    }
}
