package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.messages.IoErrorText;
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

/** Checks whether the service could open its database. */
public final class DatabaseCheck {
    private static final String NAME = "database";

    private DatabaseCheck() {}

    public static DoctorResult run(Environment environment, Path dataFolder, Path scratch) {
        try {
            return ExternalDatabase.fromSettings(environment)
                    .map(DatabaseCheck::checkServer)
                    .orElseGet(() -> checkEmbedded(dataFolder, scratch));
        } catch (Problem e) {
            return DoctorResult.failure(NAME, e);
        }
    }

    private static DoctorResult checkServer(JdbcConnectionDetails database) {
        var properties = new Properties();
        properties.setProperty("loginTimeout", "10");
        Optional.ofNullable(database.getUsername()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(database.getPassword()).ifPresent(password -> properties.setProperty("password", password));
        try (Connection connection = DriverManager.getConnection(database.getJdbcUrl(), properties);
                Statement statement = connection.createStatement();
                ResultSet canCreate = statement.executeQuery(
                        "SELECT coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AND NOT pg_is_in_recovery()")) {
            String server = "PostgreSQL " + connection.getMetaData().getDatabaseMajorVersion();
            return canCreate.next() && canCreate.getBoolean(1)
                    ? DoctorResult.ok(NAME, server + " answers, and its user may create tables.")
                    : DoctorResult.failure(
                            NAME,
                            server + " answers, but its user cannot create tables there.",
                            "Grant it CREATE on its schema, on the primary server.");
        } catch (SQLException e) {
            return DoctorResult.from(NAME, DoctorResult.Level.FAILURE, ExternalDatabase.unreachableMessage(e));
        }
    }

    /** The real database may be in use, so it is only inspected. A temporary one shows that PostgreSQL runs here. */
    private static DoctorResult checkEmbedded(Path dataFolder, Path scratch) {
        Path existingAncestor = Stream.iterate(dataFolder, Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElse(dataFolder);
        if (!Files.isDirectory(existingAncestor) || !Files.isWritable(existingAncestor)) {
            return DoctorResult.failure(
                    NAME,
                    "The data folder %s cannot be written.".formatted(dataFolder),
                    "Set reviewloop.data-dir to a folder that this user may write to.");
        }
        try (DataFolder folder = DataFolder.open(scratch.resolve("database"))) {
            EmbeddedDatabase.requireUsable(dataFolder);
            EmbeddedDatabase.start(folder).close();
            return DoctorResult.ok(
                    NAME,
                    "The embedded PostgreSQL starts on this machine, and %s can be written.".formatted(dataFolder));
        } catch (IOException e) {
            return DoctorResult.failure(
                    NAME,
                    "The embedded PostgreSQL that was started as a test did not stop cleanly (%s)."
                            .formatted(IoErrorText.of(e)),
                    "Check the temporary folder's free space.");
        }
    }
}
