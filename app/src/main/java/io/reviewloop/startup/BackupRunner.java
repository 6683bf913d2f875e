package io.reviewloop.startup;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.backup.DatabaseDump;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.settings.SettingSources;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Runs {@code backup} and {@code restore} on the database that {@code serve} would use. */
public record BackupRunner(Path dataFolder, Optional<JdbcConnectionDetails> externalDatabase) {
    private interface DatabaseOperation {
        long runOn(DataSource database) throws SQLException, IOException;
    }

    private static BackupRunner of(List<String> settings) {
        var environment = SettingSources.loadEnvironment(settings);
        return new BackupRunner(
                SettingsReader.read(environment).dataFolder(), ExternalDatabase.fromSettings(environment));
    }

    public static long backup(Path file, List<String> settings) {
        if (Files.exists(file)) {
            throw Problem.invalid("It exists, and is never overwritten. Give another name.");
        }
        var backups = of(settings);
        DatabaseOperation operation = database -> write(database, file);
        return backups.externalDatabase
                .or(() -> EmbeddedDatabase.ofRunningService(backups.dataFolder))
                .map(database -> run(operation, database))
                .orElseGet(() -> {
                    EmbeddedDatabase.requireExisting(backups.dataFolder);
                    return backups.runEmbedded(operation);
                });
    }

    public static long restore(Path file, List<String> settings, boolean move) {
        if (!Files.isRegularFile(file)) {
            throw Problem.invalid("There is no such file. Give one that `reviewloop backup` wrote.");
        }
        var backups = of(settings);
        DatabaseOperation operation = database -> {
            try (BufferedReader in = Files.newBufferedReader(file)) {
                return DatabaseDump.restore(in, database, move);
            }
        };
        return backups.externalDatabase
                .map(database -> run(operation, database))
                .orElseGet(() -> backups.runEmbedded(operation));
    }

    /** Renames a temporary file that only its owner can read, so that an incomplete backup never has the final name. */
    private static long write(DataSource database, Path file) throws SQLException, IOException {
        Path temporaryFile = Files.createTempFile(file.toAbsolutePath().getParent(), "backup", ".new");
        try {
            long rows;
            try (Writer out = Files.newBufferedWriter(temporaryFile)) {
                rows = DatabaseDump.write(database, out);
            }
            try (var written = FileChannel.open(temporaryFile, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(temporaryFile, file);
            return rows;
        } finally {
            Files.deleteIfExists(temporaryFile);
        }
    }

    private long runEmbedded(DatabaseOperation operation) {
        try (DataFolder folder = DataFolder.open(dataFolder);
                EmbeddedDatabase database = EmbeddedDatabase.start(folder)) {
            return run(operation, database);
        } catch (IOException e) {
            throw Problem.invalid("The embedded PostgreSQL did not stop cleanly (%s). Check the free disk space."
                    .formatted(IoErrorText.of(e)));
        }
    }

    private static long run(DatabaseOperation operation, JdbcConnectionDetails database) {
        var source = new DriverManagerDataSource(database.getJdbcUrl());
        source.setUsername(database.getUsername());
        source.setPassword(database.getPassword());
        try {
            return operation.runOn(source);
        } catch (CharacterCodingException e) {
            throw Problem.invalid("It is not text in UTF-8. Unpack it if it is compressed, or use another copy.");
        } catch (IOException e) {
            throw Problem.invalid("The file cannot be used (%s). Check its folder, its owner and the free disk space."
                    .formatted(IoErrorText.of(e)));
        } catch (SQLException | DataAccessException | FlywayException e) {
            throw Problem.invalid(explain(e));
        }
    }

    private static String explain(Exception failure) {
        String cause = TextFormat.oneLine(String.valueOf(
                NestedExceptionUtils.getMostSpecificCause(failure).getMessage()));
        return ExceptionUtils.stream(failure)
                .flatMap(each -> ExternalDatabase.explain(each).stream())
                .findFirst()
                .orElse(
                        "The database reported an error: %s Check the file, and that the database's user may create and read its tables."
                                .formatted(TextFormat.asSentence(TextFormat.truncate(cause, 500))));
    }
}
