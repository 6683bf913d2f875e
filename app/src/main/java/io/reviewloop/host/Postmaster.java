package io.reviewloop.host;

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

/** What a PostgreSQL server says of itself in its data directory, from its start until it stops cleanly. */
record Postmaster(Path data, List<String> lines) {
    private static final String FILE = "postmaster.pid";
    private static final int PID_LINE = 0;
    private static final int PORT_LINE = 3;

    static Postmaster in(Path data) throws IOException {
        Path file = data.resolve(FILE);
        return new Postmaster(data, Files.exists(file) ? Files.readAllLines(file, ISO_8859_1) : List.of());
    }

    Optional<Long> port() {
        return number(PORT_LINE);
    }

    /** A process that has died and was not reaped yet counts as alive. It has no command, and its port is closed. */
    boolean isRunning() {
        return number(PID_LINE)
                .flatMap(ProcessHandle::of)
                .filter(process -> process.info()
                        .command()
                        .map(command -> command.contains("postgres"))
                        .orElseGet(() -> port().filter(Postmaster::isOpen).isPresent()))
                .isPresent();
    }

    private static boolean isOpen(long port) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), Math.toIntExact(port))) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    /** A new server would refuse to start while a process has the id of the one that died. */
    void forgetIfDead() throws IOException {
        if (!isRunning()) {
            Files.deleteIfExists(data.resolve(FILE));
        }
    }

    /** {@code kill -9} of the service leaves the server running. For whoever holds the folder's lock, it is nobody's. */
    void stopIfLeftBehind(Duration patience) throws IOException {
        ProcessHandle process = number(PID_LINE).flatMap(ProcessHandle::of).orElse(null);
        if (process == null) {
            return;
        }
        ProcessHandle.Info info = process.info();
        if (info.command().filter(command -> !command.contains("postgres")).isPresent()) {
            // After a reboot, or in a new container, the id is another program's. The server would take that for
            // itself.
            Files.delete(data.resolve(FILE));
        } else if (info.command().isPresent() && info.commandLine().orElse("").contains(data.toString())) {
            process.destroy();
            // The server waits for its sessions, and one that is busy has not noticed that its client is gone.
            process.children().forEach(ProcessHandle::destroy);
            awaitEnd(process, patience);
        }
    }

    private void awaitEnd(ProcessHandle server, Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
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
