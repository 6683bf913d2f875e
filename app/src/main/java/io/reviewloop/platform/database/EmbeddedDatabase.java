package io.reviewloop.platform.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.messages.TextFormat;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.util.FileSystemUtils;

/** The PostgreSQL that the service runs itself. It is durable, listens only on loopback, and requires a password. */
public final class EmbeddedDatabase implements JdbcConnectionDetails, AutoCloseable {
    /** Another major version cannot open this version's data, so changing it forces every user to restore a backup. */
    static final String MAJOR_VERSION = "17";

    private static final String DATA_DIRECTORY = "postgres";
    private static final String BINARIES = "postgres-binaries";
    private static final String LOG_FILE = "postgres.log";
    private static final String USER = "postgres";
    private static final String PASSWORD_FILE = "postgres-password";
    /** While this file exists, the data directory holds no ReviewLoop data and may be only partly initialised. */
    private static final String UNFINISHED_MARKER = "postgres.unfinished";

    private static final String LIBRARY_LOCK = "epg-lock";
    private static final int ANY_PORT = 0;

    private static final Duration START_TIMEOUT = Duration.ofSeconds(60);
    /** Short, because the library detects a failed start only when this timeout expires. */
    private static final Duration RESTART_TIMEOUT = Duration.ofSeconds(10);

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
        Path data = folder.path().resolve(DATA_DIRECTORY);
        Path unfinished = folder.path().resolve(UNFINISHED_MARKER);
        try {
            PostmasterPidFile.read(data).stopOrphanedServer(START_TIMEOUT);
            if (Files.exists(unfinished) || !Files.exists(data)) {
                Files.writeString(unfinished, "");
                FileSystemUtils.deleteRecursively(data);
            }

            Files.deleteIfExists(folder.path().resolve(LOG_FILE));
            String password = folder.readOrCreateSecret(PASSWORD_FILE);
            EmbeddedPostgres server = launch(folder.path(), password, ANY_PORT, START_TIMEOUT);
            // When it is interrupted, the library stops waiting for the server, as if that had started.
            if (Thread.interrupted()) {
                server.getProcess().destroy();
                PostmasterPidFile.read(data).stopOrphanedServer(START_TIMEOUT);
                throw new InterruptedIOException("it was interrupted");
            }
            Files.deleteIfExists(unfinished);
            return new EmbeddedDatabase(folder.path(), server, password);
        } catch (IOException | IllegalStateException e) {
            throw explain(String.valueOf(e.getMessage()), data);
        }
    }

    /**
     * Has a new data folder use the binaries in {@code unpacked}, if there are any, because unpacking them takes longer
     * than creating the database. The links are one level down, as the library makes its own folder writable by everyone.
     */
    public static void linkBinaries(DataFolder folder, Path unpacked) {
        try (DirectoryStream<Path> versions = Files.newDirectoryStream(unpacked)) {
            Path own = Files.createDirectory(folder.path().resolve(BINARIES));
            for (Path version : versions) {
                Files.createSymbolicLink(own.resolve(version.getFileName()), version.toAbsolutePath());
            }
        } catch (IOException e) {
            // The library then unpacks its own copy.
        }
    }

    /** Stops a server that has outlived its service. The caller must be sure that no service uses the folder. */
    public static void stopOrphanedServer(Path folder) throws IOException {
        PostmasterPidFile.read(folder.resolve(DATA_DIRECTORY)).stopOrphanedServer(START_TIMEOUT);
    }

    /** The library's defaults are meant for tests: no fsync, no password, and the data is deleted on close. */
    private static EmbeddedPostgres launch(Path folder, String password, int port, Duration timeout)
            throws IOException {
        return EmbeddedPostgres.builder()
                .setDataDirectory(folder.resolve(DATA_DIRECTORY))
                .setPort(port)
                .setCleanDataDirectory(false)
                .setOverrideWorkingDirectory(folder.resolve(BINARIES).toFile())
                .setRegisterShutdownHook(false)
                // With a pipe, which the server keeps open, Java may give pg_ctl's exit to a later process with its id.
                .setOutputRedirector(Redirect.appendTo(folder.resolve(LOG_FILE).toFile()))
                .setServerConfig("log_checkpoints", "off")
                .setPGStartupWait(timeout)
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

    /** Whether the server's main process is alive. That process restarts the others by itself. */
    boolean isRunning() throws IOException {
        return PostmasterPidFile.read(folder.resolve(DATA_DIRECTORY)).isRunning();
    }

    /** Restarts a dead server on the same port, which the connection pool uses. It never creates an empty database. */
    synchronized void restart() throws IOException {
        Path data = folder.resolve(DATA_DIRECTORY);
        if (!existsIn(folder)) {
            throw Problem.invalid("%s is gone. Stop the service, and restore a backup.".formatted(data));
        }
        requireUsable(folder);
        PostmasterPidFile.read(data).deleteIfStale();
        // The library keeps this file locked after its server has died. The data folder's lock makes deleting it safe.
        Files.deleteIfExists(data.resolve(LIBRARY_LOCK));
        try {
            // Discard the result: closing the original instance stops whichever server runs in the data directory.
            launch(folder, password, server.getPort(), RESTART_TIMEOUT);
        } catch (IOException | IllegalStateException e) {
            // A server that is still replaying its log accepts no connections yet, and must be left to finish.
            if (!isRunning()) {
                throw explain(String.valueOf(e.getMessage()), data);
            }
        }
    }

    private static Problem explain(String failure, Path data) {
        return Problem.invalid(
                failure.contains("Missing embedded postgres binaries")
                        ? "This jar has no PostgreSQL for %s on %s. Download the release's jar for this system, build one on this machine, or use a server of your own, with spring.datasource.url."
                                .formatted(System.getProperty("os.name"), System.getProperty("os.arch"))
                        : "The embedded PostgreSQL in %s did not start: %s%s It may not run as root; or use a server of your own, with spring.datasource.url."
                                .formatted(
                                        data,
                                        TextFormat.asSentence(TextFormat.truncate(failure, 500)),
                                        endOfLog(data.resolveSibling(LOG_FILE))));
    }

    /** The message quotes the log, because a temporary data folder is gone by the time that someone reads it. */
    private static String endOfLog(Path log) {
        try {
            String text = TextFormat.oneLine(new String(Files.readAllBytes(log), UTF_8));
            return " Its log ends: " + TextFormat.asSentence(TextFormat.truncateStart(text, 500));
        } catch (IOException noLog) {
            return "";
        }
    }

    /** Returns the connection details of the running service's database, if a service has locked this data folder. */
    public static Optional<JdbcConnectionDetails> ofRunningService(Path folder) {
        record Running(String getJdbcUrl, String getUsername, String getPassword) implements JdbcConnectionDetails {}
        try {
            // Without a running service, the recorded port may now belong to another program.
            return DataFolder.isLocked(folder)
                    ? PostmasterPidFile.read(folder.resolve(DATA_DIRECTORY))
                            .port()
                            .map(port -> new Running(url(port), USER, read(folder.resolve(PASSWORD_FILE))))
                    : Optional.empty();
        } catch (IOException e) {
            throw Problem.invalid("The data folder %s cannot be used (%s). Run this as the service's user."
                    .formatted(folder, IoErrorText.of(e, folder)));
        }
    }

    public static void requireExisting(Path folder) {
        if (!existsIn(folder)) {
            throw Problem.invalid(
                    "%s holds no database. Give the reviewloop.data-dir or the spring.datasource settings that serve has."
                            .formatted(folder));
        }
    }

    /** Throws if this release cannot open the existing database. It changes no files. */
    public static void requireUsable(Path folder) {
        if (!existsIn(folder)) {
            return;
        }
        if (!Files.exists(folder.resolve(PASSWORD_FILE))) {
            throw Problem.invalid(
                    "%s is missing, and the database beside it cannot be opened without it. Restore it from a backup."
                            .formatted(folder.resolve(PASSWORD_FILE)));
        }
        Path data = folder.resolve(DATA_DIRECTORY);
        String version = read(data.resolve("PG_VERSION"));
        if (!version.equals(MAJOR_VERSION)) {
            throw Problem.invalid(
                    "%s was written by PostgreSQL %s, and this release has %s, so it was left as it is. Run `reviewloop backup FILE` with the release that wrote it, move that folder away, and run `reviewloop restore FILE --move` with this release."
                            .formatted(data, TextFormat.truncate(version, 20), MAJOR_VERSION));
        }
    }

    private static boolean existsIn(Path folder) {
        return Files.exists(folder.resolve(DATA_DIRECTORY)) && !Files.exists(folder.resolve(UNFINISHED_MARKER));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1).strip();
        } catch (IOException e) {
            throw Problem.invalid("%s cannot be read (%s). Check its owner, or restore the data folder from a backup."
                    .formatted(file, IoErrorText.of(e, file)));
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
