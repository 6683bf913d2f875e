package io.reviewloop.platform.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The file that a PostgreSQL server keeps in its data directory from its start until it stops cleanly. */
record PostmasterPidFile(Path data, List<String> lines) {
    private static final String FILE = "postmaster.pid";
    private static final int PID_LINE = 0;
    private static final int PORT_LINE = 3;

    static PostmasterPidFile read(Path data) throws IOException {
        Path file = data.resolve(FILE);
        return new PostmasterPidFile(data, Files.exists(file) ? Files.readAllLines(file, ISO_8859_1) : List.of());
    }

    Optional<Long> port() {
        return number(PORT_LINE);
    }

    /** A zombie process still counts as alive to Java, but has no command, and its port is closed. */
    boolean isRunning() {
        return number(PID_LINE)
                .flatMap(ProcessHandle::of)
                .filter(process -> process.info()
                        .command()
                        .map(command -> command.contains("postgres"))
                        .orElseGet(() ->
                                port().filter(PostmasterPidFile::isPortOpen).isPresent()))
                .isPresent();
    }

    private static boolean isPortOpen(long port) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), Math.toIntExact(port))) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    /** Deletes a dead server's file. A new server would refuse to start if another process now has the recorded id. */
    void deleteIfStale() throws IOException {
        if (!isRunning()) {
            Files.deleteIfExists(data.resolve(FILE));
        }
    }

    /** Stops a server that outlived its service. Only the data folder's lock, which the caller holds, proves that. */
    void stopOrphanedServer(Duration timeout) throws IOException {
        ProcessHandle process = number(PID_LINE).flatMap(ProcessHandle::of).orElse(null);
        if (process == null) {
            return;
        }
        ProcessHandle.Info info = process.info();
        if (info.command().filter(command -> !command.contains("postgres")).isPresent()) {
            // After a reboot, or in a new container, another program has the id. PostgreSQL would take it for a server.
            Files.delete(data.resolve(FILE));
        } else if (info.command().isPresent() && info.commandLine().orElse("").contains(data.toString())) {
            process.destroy();
            // The server waits for its sessions, and a busy one has not noticed that its client is gone.
            process.children().forEach(ProcessHandle::destroy);
            awaitExit(process, timeout);
        }
    }

    private void awaitExit(ProcessHandle server, Duration timeout) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (server.isAlive() && Files.exists(data.resolve(FILE))) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException(
                        "the server that an earlier service left behind, process " + server.pid() + ", does not stop");
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }

    private Optional<Long> number(int line) {
        return lines.stream()
                .skip(line)
                .findFirst()
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }
}
