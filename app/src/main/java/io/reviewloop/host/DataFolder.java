package io.reviewloop.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;

/** The data folder, held by one service at a time. The system lets go of the lock even after {@code kill -9}. */
public final class DataFolder implements AutoCloseable {
    /** The file that tells commands where the service listens. It counts only while the folder is held. */
    public static final String ADDRESS = "address";

    private static final String LOCK = "lock";

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static DataFolder open(Path path) {
        try {
            Files.createDirectories(path, ownerOnly("rwx------"));
            var channel = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw Problem.invalid(
                        "Another ReviewLoop service is using the data folder %s. Stop it, or give this one its own with --reviewloop.data-dir=FOLDER."
                                .formatted(path));
            }
            // A service that was killed has left its address, which would count again now.
            Files.deleteIfExists(path.resolve(ADDRESS));
            return new DataFolder(path.toRealPath(), channel);
        } catch (IOException e) {
            throw Problem.invalid(
                    "The data folder %s cannot be used (%s). Set reviewloop.data-dir to a folder that this user may write to."
                            .formatted(path, e));
        }
    }

    /** Whether a process has it open. */
    public static boolean isHeld(Path path) throws IOException {
        if (!Files.exists(path.resolve(LOCK))) {
            return false;
        }
        // A shared lock, so that two commands which ask at once do not take each other for the service.
        try (var channel = FileChannel.open(path.resolve(LOCK), StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (OverlappingFileLockException e) {
            // This process holds it.
            return true;
        }
    }

    public Path path() {
        return path;
    }

    /** A random value, made on first use and kept in a file that only this user can read. */
    public String secret(String name) {
        Path file = path.resolve(name);
        try {
            if (!Files.exists(file) || Files.readString(file).isBlank()) {
                byte[] random = new byte[32];
                new SecureRandom().nextBytes(random);
                Path draft = Files.createTempFile(path, name, ".new", ownerOnly("rw-------"));
                Files.writeString(draft, HexFormat.of().formatHex(random) + "\n", StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw Problem.invalid(
                    "%s cannot be read or written (%s). Check its owner and the free disk space.".formatted(file, e));
        }
    }

    /** The same after a restart, so that the scheduler recovers this node's passes at once. A copy of the folder gets another. */
    public String nodeId() {
        String machine = requireNonNullElse(System.getenv("HOSTNAME"), "");
        return UUID.nameUUIDFromBytes((secret("node-id") + machine + path).getBytes(UTF_8))
                .toString();
    }

    private static FileAttribute<?>[] ownerOnly(String permissions) {
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
