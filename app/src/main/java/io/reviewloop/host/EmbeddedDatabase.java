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
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL of the service's own: durable, on loopback only, and behind a password. */
public final class EmbeddedDatabase implements JdbcConnectionDetails, AutoCloseable {
    private static final String USER = "postgres";
    private static final String PASSWORD_FILE = "postgres-password";
    /** While this file exists, the cluster holds nothing of ours and may be only half made. */
    private static final String UNFINISHED = "postgres.unfinished";

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final EmbeddedPostgres server;
    private final String password;

    private EmbeddedDatabase(EmbeddedPostgres server, String password) {
        this.server = server;
        this.password = password;
    }

    public static EmbeddedDatabase start(DataFolder folder) {
        Path data = folder.path().resolve("postgres");

        Path unfinished = folder.path().resolve(UNFINISHED);
        try {
            stopOrphan(data);
            if (Files.exists(unfinished) || !Files.exists(data)) {
                Files.writeString(unfinished, "");
                FileSystemUtils.deleteRecursively(data);
            }
            requirePassword(folder.path());
            String password = folder.secret(PASSWORD_FILE);
            // The library's defaults suit tests: no fsync, no password, and the data deleted on close.
            EmbeddedPostgres server = EmbeddedPostgres.builder()
                    .setDataDirectory(data)
                    .setCleanDataDirectory(false)
                    .setOverrideWorkingDirectory(
                            folder.path().resolve("postgres-binaries").toFile())
                    .setRegisterShutdownHook(false)
                    .setPGStartupWait(PATIENCE)
                    .setServerConfig("fsync", "on")
                    .setServerConfig("synchronous_commit", "on")
                    .setServerConfig("listen_addresses", "127.0.0.1")
                    .setServerConfig("unix_socket_directories", "")
                    .setServerConfig("max_connections", "50")
                    .setLocaleConfig("locale", "C")
                    .setLocaleConfig("auth", "scram-sha-256")
                    .setLocaleConfig(
                            "pwfile", folder.path().resolve(PASSWORD_FILE).toString())
                    .setConnectConfig("password", password)
                    .start();
            Files.deleteIfExists(unfinished);
            return new EmbeddedDatabase(server, password);
        } catch (IOException | IllegalStateException e) {
            throw Problem.invalid(
                    "The embedded PostgreSQL in %s did not start: %s Add --logging.level.io.zonky=INFO to see its log. It may not run as root; or use a server of your own, with spring.datasource.url."
                            .formatted(data, Prose.sentence(Prose.clip(String.valueOf(e.getMessage()), 500))));
        }
    }

    public static void requirePassword(Path folder) {
        if (Files.exists(folder.resolve("postgres"))
                && !Files.exists(folder.resolve(UNFINISHED))
                && !Files.exists(folder.resolve(PASSWORD_FILE))) {
            throw Problem.invalid(
                    "%s is missing, and the database beside it cannot be opened without it. Restore it from a backup."
                            .formatted(folder.resolve(PASSWORD_FILE)));
        }
    }

    /** {@code kill -9} of the service leaves the server running. We hold the folder's lock, so it is nobody's. */
    private static void stopOrphan(Path data) throws IOException {
        Path pidFile = data.resolve("postmaster.pid");
        if (!Files.exists(pidFile)) {
            return;
        }
        // After a reboot the id may be another program's.
        Optional<ProcessHandle> orphan = Files.readAllLines(pidFile, ISO_8859_1).stream()
                .findFirst()
                .filter(pid -> pid.matches("\\d{1,18}"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .filter(process -> process.info()
                                .command()
                                .filter(command -> command.contains("postgres"))
                                .isPresent()
                        && serves(process, data));
        if (orphan.isPresent()) {
            orphan.get().destroy();
            // The server waits for its sessions, and one that is busy has not noticed that its client is gone.
            orphan.get().children().forEach(ProcessHandle::destroy);
            awaitEnd(orphan.get(), pidFile);
        }
    }

    private static boolean serves(ProcessHandle process, Path data) {
        return process.info()
                .commandLine()
                .filter(line -> line.contains(data.toString()))
                .isPresent();
    }

    private static void awaitEnd(ProcessHandle orphan, Path pidFile) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (orphan.isAlive() && Files.exists(pidFile)) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(
                        "the server that an earlier service left behind, process " + orphan.pid() + ", does not stop");
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    @Override
    public String getJdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:%d/postgres".formatted(server.getPort());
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
    public void close() throws IOException {
        server.close();
    }
}
