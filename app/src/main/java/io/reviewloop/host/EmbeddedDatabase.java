package io.reviewloop.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL of the service's own: durable, on loopback only, and behind a password. */
public final class EmbeddedDatabase implements JdbcConnectionDetails, AutoCloseable {
    /** Another major version cannot open the data of this one, so changing it makes every user restore a backup. */
    static final String MAJOR_VERSION = "17";

    private static final String DATA = "postgres";
    private static final String USER = "postgres";
    private static final String PASSWORD_FILE = "postgres-password";
    /** While this file exists, the cluster holds nothing of ours and may be only half made. */
    private static final String UNFINISHED = "postgres.unfinished";

    private static final String LIBRARY_LOCK = "epg-lock";
    private static final int ANY_PORT = 0;

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    /** The library notices a failed start only by waiting this long. */
    private static final Duration PATIENCE_FOR_RESTART = Duration.ofSeconds(10);

    private final Path folder;
    private final String password;
    private final EmbeddedPostgres server;

    private EmbeddedDatabase(Path folder, EmbeddedPostgres server, String password) {
        this.folder = folder;
        this.server = server;
        this.password = password;
    }

    public static EmbeddedDatabase start(DataFolder folder) {
        requireUsable(folder.path());
        Path data = folder.path().resolve(DATA);
        Path unfinished = folder.path().resolve(UNFINISHED);
        try {
            Postmaster.in(data).stopIfLeftBehind(PATIENCE);
            if (Files.exists(unfinished) || !Files.exists(data)) {
                Files.writeString(unfinished, "");
                FileSystemUtils.deleteRecursively(data);
            }

            String password = folder.secret(PASSWORD_FILE);
            EmbeddedPostgres server = launch(folder.path(), password, ANY_PORT, PATIENCE);
            Files.deleteIfExists(unfinished);
            return new EmbeddedDatabase(folder.path(), server, password);
        } catch (IOException | IllegalStateException e) {
            throw explain(String.valueOf(e.getMessage()), data);
        }
    }

    /** The library's defaults suit tests: no fsync, no password, and the data deleted on close. */
    private static EmbeddedPostgres launch(Path folder, String password, int port, Duration patience)
            throws IOException {
        return EmbeddedPostgres.builder()
                .setDataDirectory(folder.resolve(DATA))
                .setPort(port)
                .setCleanDataDirectory(false)
                .setOverrideWorkingDirectory(folder.resolve("postgres-binaries").toFile())
                .setRegisterShutdownHook(false)
                .setPGStartupWait(patience)
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("unix_socket_directories", "")
                .setServerConfig("max_connections", "50")
                .setLocaleConfig("locale", "C")
                .setLocaleConfig("auth", "scram-sha-256")
                .setLocaleConfig("pwfile", folder.resolve(PASSWORD_FILE).toString())
                .setConnectConfig("password", password)
                .start();
    }

    /** Whether the server's main process lives. That process replaces the others by itself. */
    boolean isRunning() throws IOException {
        return Postmaster.in(folder.resolve(DATA)).isRunning();
    }

    /** Starts a server that has died, on the port that the connection pool knows. It never makes a new, empty database. */
    synchronized void restart() throws IOException {
        Path data = folder.resolve(DATA);
        if (!existsIn(folder)) {
            throw Problem.invalid("%s is gone. Stop the service, and restore a backup.".formatted(data));
        }
        requireUsable(folder);
        Postmaster.in(data).forgetIfDead();
        // The library keeps this file locked after its server has died. The data folder's own lock keeps other services
        // out.
        Files.deleteIfExists(data.resolve(LIBRARY_LOCK));
        try {
            // The result is not kept: closing the first one stops whichever server runs in the data directory.
            launch(folder, password, server.getPort(), PATIENCE_FOR_RESTART);
        } catch (IOException | IllegalStateException e) {
            // A server that is still replaying its log takes no connections yet, and must be left to finish.
            if (!isRunning()) {
                throw explain(String.valueOf(e.getMessage()), data);
            }
        }
    }

    private static Problem explain(String failure, Path data) {
        return Problem.invalid(
                failure.contains("Missing embedded postgres binaries")
                        ? "This jar has no PostgreSQL for %s on %s, only for the platform that it was built on. Build it on this machine, or use a server of your own, with spring.datasource.url."
                                .formatted(System.getProperty("os.name"), System.getProperty("os.arch"))
                        : "The embedded PostgreSQL in %s did not start: %s Add --logging.level.io.zonky=INFO to see its log. It may not run as root; or use a server of your own, with spring.datasource.url."
                                .formatted(data, Prose.sentence(Prose.clip(failure, 500))));
    }

    /** The server of the service that holds this data folder, if one does. */
    public static Optional<JdbcConnectionDetails> ofRunningService(Path folder) {
        record Running(String getJdbcUrl, String getUsername, String getPassword) implements JdbcConnectionDetails {}
        try {
            // Without a service, the port may be that of a server which died, and another program's by now.
            return DataFolder.isHeld(folder)
                    ? Postmaster.in(folder.resolve(DATA))
                            .port()
                            .map(port -> new Running(url(port), USER, read(folder.resolve(PASSWORD_FILE))))
                    : Optional.empty();
        } catch (IOException e) {
            throw Problem.invalid(
                    "The data folder %s cannot be used (%s). Run this as the service's user.".formatted(folder, e));
        }
    }

    public static void requireExisting(Path folder) {
        if (!existsIn(folder)) {
            throw Problem.invalid(
                    "%s holds no database. Give the reviewloop.data-dir or the spring.datasource settings that serve has."
                            .formatted(folder));
        }
    }

    /** Refuses a database that this release cannot open. It only reads. */
    public static void requireUsable(Path folder) {
        if (!existsIn(folder)) {
            return;
        }
        if (!Files.exists(folder.resolve(PASSWORD_FILE))) {
            throw Problem.invalid(
                    "%s is missing, and the database beside it cannot be opened without it. Restore it from a backup."
                            .formatted(folder.resolve(PASSWORD_FILE)));
        }
        Path data = folder.resolve(DATA);
        String version = read(data.resolve("PG_VERSION"));
        if (!version.equals(MAJOR_VERSION)) {
            throw Problem.invalid(
                    "%s was written by PostgreSQL %s, and this release has %s, so it was left as it is. Run `reviewloop backup FILE` with the release that wrote it, move that folder away, and run `reviewloop restore FILE --move` with this release."
                            .formatted(data, Prose.clip(version, 20), MAJOR_VERSION));
        }
    }

    private static boolean existsIn(Path folder) {
        return Files.exists(folder.resolve(DATA)) && !Files.exists(folder.resolve(UNFINISHED));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1).strip();
        } catch (IOException e) {
            throw Problem.invalid("%s cannot be read (%s). Check its owner, or restore the data folder from a backup."
                    .formatted(file, e.getClass().getSimpleName()));
        }
    }

    private static String url(long port) {
        return "jdbc:postgresql://127.0.0.1:%d/postgres".formatted(port);
    }

    @Override
    public String getJdbcUrl() {
        return url(server.getPort());
    }

    @Override
    public String getUsername() {
        return USER;
    }

    @Override
    public String getPassword() {
        return password;
    }

    @Override
    public synchronized void close() throws IOException {
        server.close();
    }
}
