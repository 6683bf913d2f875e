package io.reviewloop.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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

/**
 * The data folder, locked by one service at a time. The operating system releases the lock even after {@code kill -9}.
 */
public final class DataFolder implements AutoCloseable {
    /** The file that tells commands where the service listens. It is valid only while the folder is locked. */
    public static final String ADDRESS_FILE = "address";

    private static final String LOCK_FILE = "lock";

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static DataFolder open(Path path) {
        try {
            Files.createDirectories(path, ownerOnly("rwx------"));
            var channel =
                    FileChannel.open(path.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw Problem.invalid(
                        "Another ReviewLoop service is using the data folder %s. Stop it, or give this one its own with --reviewloop.data-dir=FOLDER."
                                .formatted(path));
            }
            // A service that was killed leaves its address file, which would look valid now that the folder is locked
            // again.
            Files.deleteIfExists(path.resolve(ADDRESS_FILE));
            return new DataFolder(path.toRealPath(), channel);
        } catch (IOException e) {
            throw Problem.invalid(
                    "The data folder %s cannot be used (%s). Set reviewloop.data-dir to a folder that this user may write to."
                            .formatted(path, e));
        }
    }

    /** Whether a process holds the folder's lock. */
    public static boolean isLocked(Path path) throws IOException {
        if (!Files.exists(path.resolve(LOCK_FILE))) {
            return false;
        }
        // Use a shared lock, so that two commands that check at the same time do not mistake each other for the
        // service.
        try (var channel = FileChannel.open(path.resolve(LOCK_FILE), StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (OverlappingFileLockException e) {
            // This process holds the lock.
            return true;
        }
    }

    public Path path() {
        return path;
    }

    /** Returns a random value that is generated on first use, and kept in a file that only this user can read. */
    public String readOrCreateSecret(String name) {
        Path file = path.resolve(name);
        try {
            if (!Files.exists(file) || Files.readString(file).isBlank()) {
                byte[] random = new byte[32];
                new SecureRandom().nextBytes(random);
                Path temporaryFile = Files.createTempFile(path, name, ".new", ownerOnly("rw-------"));
                Files.writeString(temporaryFile, HexFormat.of().formatHex(random) + "\n", StandardOpenOption.SYNC);
                Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw Problem.invalid(
                    "%s cannot be read or written (%s). Check its owner and the free disk space.".formatted(file, e));
        }
    }

    /**
     * Returns an id that stays the same after a restart, so that the scheduler recovers this node's passes immediately.
     * A copy of the folder gets a different id.
     */
    public String nodeId() {
        String hostname = requireNonNullElse(System.getenv("HOSTNAME"), "");
        return UUID.nameUUIDFromBytes((readOrCreateSecret("node-id") + hostname + path).getBytes(UTF_8))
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
