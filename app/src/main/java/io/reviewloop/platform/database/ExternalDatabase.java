package io.reviewloop.platform.database;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.Environment;

/** The connection details of a PostgreSQL server that the operator runs. */
public record ExternalDatabase(
        String getJdbcUrl,
        @Nullable String getUsername,
        @Nullable String getPassword) implements JdbcConnectionDetails {
    /** Returns empty if the settings name no server, in which case the {@link EmbeddedDatabase} is used. */
    public static Optional<JdbcConnectionDetails> fromSettings(Environment environment) {
        String url = setting(environment, "url");
        if (url == null || url.isBlank()) {
            return Optional.empty();
        }
        if (!url.startsWith("jdbc:postgresql:")) {
            throw Problem.invalid(
                    "spring.datasource.url is not a JDBC address of PostgreSQL. Write it as jdbc:postgresql://HOST:5432/DATABASE.");
        }
        return Optional.of(
                new ExternalDatabase(url, setting(environment, "username"), setting(environment, "password")));
    }

    /** {@code Environment.getProperty} would fail on a password that looks like a placeholder, and quote it. */
    private static @Nullable String setting(Environment environment, String name) {
        return Binder.get(environment)
                .bind("spring.datasource." + name, String.class)
                .orElse(null);
    }

    /** Explains a failed connection, a wrong password or a missing database. Returns empty for any other failure. */
    public static Optional<String> explain(Throwable failure) {
        return failure instanceof SQLException sql
                        && String.valueOf(sql.getSQLState()).matches("(08|28|3D).*")
                ? Optional.of(unreachableMessage(sql))
                : Optional.empty();
    }

    public static String unreachableMessage(SQLException failure) {
        return "The database cannot be reached: %s Check spring.datasource.url, .username and .password."
                .formatted(TextFormat.asSentence(String.valueOf(failure.getMessage())));
    }

    @Override
    public String toString() {
        return "a PostgreSQL server";
    }
}
