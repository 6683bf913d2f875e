package io.reviewloop.backup;

import io.reviewloop.config.SettingSources;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.host.DataFolder;
import io.reviewloop.host.DatabaseServer;
import io.reviewloop.host.EmbeddedDatabase;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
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
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Opens the database that {@code serve} would, for {@code backup} and {@code restore}. */
public final class Backups {
    private interface Work {
        long on(DataSource database) throws SQLException, IOException;
    }

    private final Optional<JdbcConnectionDetails> server;
    private final Path dataFolder;

    private Backups(List<String> settings) {
        ConfigurableEnvironment environment = SettingSources.with(settings);
        this.dataFolder = SettingsReader.read(environment).dataFolder();
        this.server = DatabaseServer.namedIn(environment);
    }

    public static long backup(Path file, List<String> settings) {
        if (Files.exists(file)) {
            throw Problem.invalid("It exists, and is never overwritten. Give another name.");
        }
        var backups = new Backups(settings);
        Work work = database -> write(database, file);
        return backups.server
                .or(() -> EmbeddedDatabase.ofRunningService(backups.dataFolder))
                .map(database -> run(work, database))
                .orElseGet(() -> {
                    EmbeddedDatabase.requireExisting(backups.dataFolder);
                    return backups.runEmbedded(work);
                });
    }

    public static long restore(Path file, List<String> settings, boolean move) {
        if (!Files.isRegularFile(file)) {
            throw Problem.invalid("There is no such file. Give one that `reviewloop backup` wrote.");
        }
        var backups = new Backups(settings);
        Work work = database -> {
            try (BufferedReader in = Files.newBufferedReader(file)) {
                return Dump.restore(in, database, move);
            }
        };
        return backups.server.map(database -> run(work, database)).orElseGet(() -> backups.runEmbedded(work));
    }

    /** By way of a temporary file, which only its owner can read, so that half a backup never has the name of one. */
    private static long write(DataSource database, Path file) throws SQLException, IOException {
        Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "backup", ".new");
        try {
            long rows;
            try (Writer out = Files.newBufferedWriter(draft)) {
                rows = Dump.write(database, out);
            }
            try (var written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, file);
            return rows;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private long runEmbedded(Work work) {
        try (DataFolder folder = DataFolder.open(dataFolder);
                EmbeddedDatabase database = EmbeddedDatabase.start(folder)) {
            return run(work, database);
        } catch (IOException e) {
            throw Problem.invalid(
                    "The embedded PostgreSQL did not stop cleanly (%s). Check the free disk space.".formatted(e));
        }
    }

    private static long run(Work work, JdbcConnectionDetails database) {
        var source = new DriverManagerDataSource(database.getJdbcUrl());
        source.setUsername(database.getUsername());
        source.setPassword(database.getPassword());
        try {
            return work.on(source);
        } catch (CharacterCodingException e) {
            throw Problem.invalid("It is not text in UTF-8. Unpack it if it is compressed, or use another copy.");
        } catch (IOException e) {
            throw Problem.invalid(
                    "The file cannot be used (%s). Check its folder, its owner and the free disk space.".formatted(e));
        } catch (SQLException | DataAccessException | FlywayException e) {
            throw Problem.invalid(explain(e));
        }
    }

    private static String explain(Exception failure) {
        String cause = Prose.oneLine(String.valueOf(
                NestedExceptionUtils.getMostSpecificCause(failure).getMessage()));
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(each -> DatabaseServer.explain(each).stream())
                .findFirst()
                .orElse(
                        "The database refused: %s Check the file, and that the database's user may create and read its tables."
                                .formatted(Prose.sentence(Prose.clip(cause, 500))));
    }
}
