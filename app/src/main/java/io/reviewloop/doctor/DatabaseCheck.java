package io.reviewloop.doctor;

import io.reviewloop.host.DataFolder;
import io.reviewloop.host.DatabaseServer;
import io.reviewloop.host.EmbeddedDatabase;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.Environment;

/** Whether the service could open its database. */
public final class DatabaseCheck {
    private static final String NAME = "database";

    private DatabaseCheck() {}

    public static Diagnosis of(Environment environment, Path dataFolder, Path scratch) {
        try {
            return DatabaseServer.namedIn(environment)
                    .map(DatabaseCheck::ofServer)
                    .orElseGet(() -> ofEmbedded(dataFolder, scratch));
        } catch (Problem e) {
            return Diagnosis.failure(NAME, e);
        }
    }

    private static Diagnosis ofServer(JdbcConnectionDetails database) {
        var properties = new Properties();
        properties.setProperty("loginTimeout", "10");
        Optional.ofNullable(database.getUsername()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(database.getPassword()).ifPresent(password -> properties.setProperty("password", password));
        try (Connection connection = DriverManager.getConnection(database.getJdbcUrl(), properties);
                Statement statement = connection.createStatement();
                ResultSet may = statement.executeQuery(
                        "SELECT coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AND NOT pg_is_in_recovery()")) {
            String server = "PostgreSQL " + connection.getMetaData().getDatabaseMajorVersion();
            return may.next() && may.getBoolean(1)
                    ? Diagnosis.ok(NAME, server + " answers, and its user may create tables.")
                    : Diagnosis.failure(
                            NAME,
                            server + " answers, but its user cannot create tables there.",
                            "Grant it CREATE on its schema, on the primary server.");
        } catch (SQLException e) {
            return Diagnosis.from(NAME, Diagnosis.Level.FAILURE, DatabaseServer.unreachable(e));
        }
    }

    /** The real one may be in use, so it is only looked at. A throw-away one shows that the server runs on this machine. */
    private static Diagnosis ofEmbedded(Path dataFolder, Path scratch) {
        Path nearest = Stream.iterate(dataFolder, Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElse(dataFolder);
        if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
            return Diagnosis.failure(
                    NAME,
                    "The data folder %s cannot be written.".formatted(dataFolder),
                    "Set reviewloop.data-dir to a folder that this user may write to.");
        }
        try (DataFolder folder = DataFolder.open(scratch.resolve("database"))) {
            EmbeddedDatabase.requireUsable(dataFolder);
            EmbeddedDatabase.start(folder).close();
            return Diagnosis.ok(
                    NAME,
                    "The embedded PostgreSQL starts on this machine, and %s can be written.".formatted(dataFolder));
        } catch (IOException e) {
            return Diagnosis.failure(
                    NAME,
                    "A trial of the embedded PostgreSQL did not stop cleanly (%s).".formatted(e),
                    "Check the temporary folder's free space.");
        }
    }
}
