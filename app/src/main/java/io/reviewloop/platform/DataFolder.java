package io.reviewloop.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.messages.IoErrorText;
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
import java.util.HexFormat;
import java.util.UUID;
import org.springframework.security.crypto.keygen.KeyGenerators;

/** The data folder, locked by one service at a time. The lock is released even after {@code kill -9}. */
public record DataFolder(Path path, FileChannel lock) implements AutoCloseable {
    /** The file that tells commands where the service listens. It is valid only while the folder is locked. */
    public static final String ADDRESS_FILE = "address";

    private static final String LOCK_FILE = "lock";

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
            // A killed service leaves its address file, which would look valid now that the folder is locked.
            Files.deleteIfExists(path.resolve(ADDRESS_FILE));
            return new DataFolder(path.toRealPath(), channel);
        } catch (IOException e) {
            throw Problem.invalid(
                    "The data folder %s cannot be used (%s). Set reviewloop.data-dir to a folder that this user may write to."
                            .formatted(path, IoErrorText.of(e, path)));
        }
    }

    public static boolean isLocked(Path path) throws IOException {
        if (!Files.exists(path.resolve(LOCK_FILE))) {
            return false;
        }
        // The lock is shared, so that two commands that check at once do not mistake each other for the service.
        try (var channel = FileChannel.open(path.resolve(LOCK_FILE), StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (OverlappingFileLockException e) {
            // This process holds the lock.
            return true;
        }
    }

    /** Returns a random value that is generated on first use, and kept in a file that only this user can read. */
    public String readOrCreateSecret(String name) {
        Path file = path.resolve(name);
        try {
            if (!Files.exists(file) || Files.readString(file).isBlank()) {
                byte[] random = KeyGenerators.secureRandom(32).generateKey();
                writePrivateFile(file, HexFormat.of().formatHex(random) + "\n");
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw Problem.invalid("%s cannot be read or written (%s). Check its owner and the free disk space."
                    .formatted(file, IoErrorText.of(e, file)));
        }
    }

    /** Replaces a file in one step, with one that only this user can read. If the file is a link, its target is replaced. */
    public static void writePrivateFile(Path file, String text) {
        try {
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path folder = Files.createDirectories(requireNonNull(target.getParent()), ownerOnly("rwx------"));
            Path temporaryFile =
                    Files.createTempFile(folder, String.valueOf(target.getFileName()), ".new", ownerOnly("rw-------"));
            Files.writeString(temporaryFile, text, StandardOpenOption.SYNC);
            Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw Problem.invalid("%s cannot be written (%s). Check its owner and the free disk space."
                    .formatted(file, IoErrorText.of(e, file)));
        }
    }

    /** Survives a restart, so that the scheduler recovers this node's passes at once. A copied folder has another. */
    public String nodeId() {
        String hostname = requireNonNullElse(System.getenv("HOSTNAME"), "");
        return UUID.nameUUIDFromBytes((readOrCreateSecret("node-id") + hostname + path).getBytes(UTF_8))
                .toString();
    }

    private static FileAttribute<?>[] ownerOnly(String permissions) {
        FileAttribute<?> attribute = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
        boolean posix = FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
        return posix ? new FileAttribute<?>[] {attribute} : new FileAttribute<?>[0];
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
