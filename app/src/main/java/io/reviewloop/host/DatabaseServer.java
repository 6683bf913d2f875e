package io.reviewloop.host;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.Environment;

/** A PostgreSQL of the operator's own. */
public record DatabaseServer(
        String getJdbcUrl,
        @Nullable String getUsername,
        @Nullable String getPassword) implements JdbcConnectionDetails {
    /** Empty where the settings leave it to the {@link EmbeddedDatabase}. */
    public static Optional<JdbcConnectionDetails> namedIn(Environment environment) {
        String url = setting(environment, "url");
        if (url == null || url.isBlank()) {
            return Optional.empty();
        }
        if (!url.startsWith("jdbc:postgresql:")) {
            throw Problem.invalid(
                    "spring.datasource.url is not a JDBC address of PostgreSQL. Write it as jdbc:postgresql://HOST:5432/DATABASE.");
        }
        return Optional.of(new DatabaseServer(url, setting(environment, "username"), setting(environment, "password")));
    }

    /** Bound, as Spring Boot does it. The environment would fail on a password that looks like a placeholder, and quote it. */
    private static @Nullable String setting(Environment environment, String name) {
        return Binder.get(environment)
                .bind("spring.datasource." + name, String.class)
                .orElse(null);
    }

    /** Empty unless it is a failed connection, a wrong password, or a database that does not exist. */
    public static Optional<String> explain(Throwable failure) {
        return failure instanceof SQLException sql
                        && String.valueOf(sql.getSQLState()).matches("(08|28|3D).*")
                ? Optional.of(unreachable(sql))
                : Optional.empty();
    }

    public static String unreachable(SQLException failure) {
        return "The database cannot be reached: %s Check spring.datasource.url, .username and .password."
                .formatted(Prose.sentence(String.valueOf(failure.getMessage())));
    }

    @Override
    public String toString() {
        return "a PostgreSQL server";
    }
}
