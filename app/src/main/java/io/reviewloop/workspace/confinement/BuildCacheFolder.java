package io.reviewloop.workspace.confinement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.git.FileTreeWalker;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** One dependency cache on disk. Builds see only the {@link BuildCachePool#FOLDERS} in it. */
record BuildCacheFolder(Path path) {
    private static final Duration COPY_TIMEOUT = Duration.ofMinutes(10);
    private static final long MAX_MAVEN_RECORD_BYTES = 64 * 1024;

    /** Larger than any cap, so that a cache with an unreadable folder is deleted. */
    private static final long UNKNOWN_SIZE = Long.MAX_VALUE / 2;

    boolean exists() {
        return Files.isDirectory(path);
    }

    Instant lastUsed() {
        return Instant.ofEpochMilli(path.toFile().lastModified());
    }

    void prepare() throws IOException {
        for (String folder : BuildCachePool.FOLDERS) {
            Files.createDirectories(path.resolve(folder));
        }
        removeBuildOutput();
        Files.deleteIfExists(sizeFile());
        Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
    }

    /** Uses cp, which preserves symbolic links and can share blocks. A failed copy only costs extra downloads. */
    void copyFrom(BuildCacheFolder other) throws IOException {
        Path partial = path.resolveSibling(path.getFileName() + ".partial");
        Worktree.delete(partial);
        List<String> command = List.of("cp", "-a", other.path.toString(), partial.toString());
        var copy = new ChildProcess(command, other.path, Map.of(), COPY_TIMEOUT, 1000);
        try {
            if (copy.runWithMergedOutput().succeeded()) {
                Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Worktree.delete(partial);
        }
    }

    /** Maven and Poetry install the project among the downloads, where a later build could use its old code. */
    private void removeBuildOutput() {
        List<Path> installed = new ArrayList<>();
        FileTreeWalker.forEachFile(path.resolve(".m2/repository"), folder -> true, (file, attributes) -> {
            if (file.endsWith("maven-metadata-local.xml")) {
                installed.add(file);
            } else if (file.endsWith("_remote.repositories")
                    && attributes.size() <= MAX_MAVEN_RECORD_BYTES
                    && isInstalledLocally(file)) {
                installed.add(requireNonNull(file.getParent()));
            }
        });
        Path poetry = path.resolve(".cache/pypoetry");
        if (Files.isDirectory(poetry, LinkOption.NOFOLLOW_LINKS)) {
            installed.add(poetry.resolve("virtualenvs"));
        }
        installed.stream().filter(output -> !output.endsWith(".m2/repository")).forEach(Worktree::delete);
    }

    /** Maven records where each file came from, as "name>repository=". */
    private static boolean isInstalledLocally(Path record) {
        try {
            return Files.readString(record, ISO_8859_1).lines().anyMatch(line -> line.endsWith(">="));
        } catch (IOException unreadable) {
            return true;
        }
    }

    /** The size in bytes. It is measured only once after each build, because measuring walks all the files. */
    long size() throws IOException {
        if (Files.exists(sizeFile()) && Files.size(sizeFile()) > 0) {
            return Long.parseLong(Files.readString(sizeFile()));
        }
        var bytes = new AtomicLong();
        if (!FileTreeWalker.forEachFile(
                path, folder -> true, (file, attributes) -> bytes.addAndGet(attributes.size()))) {
            bytes.set(UNKNOWN_SIZE);
        }
        FileTime used = Files.getLastModifiedTime(path);
        Files.writeString(sizeFile(), bytes.toString());
        Files.setLastModifiedTime(path, used);
        return bytes.get();
    }

    private Path sizeFile() {
        return path.resolve("size");
    }
}
