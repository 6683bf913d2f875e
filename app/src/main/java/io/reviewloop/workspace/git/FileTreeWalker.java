package io.reviewloop.workspace.git;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks a folder that a build has written. It follows no symbolic links, and skips what cannot be read. */
public final class FileTreeWalker {
    private FileTreeWalker() {}

    /** Returns false if a part of the tree could not be read. */
    public static boolean forEachFile(
            Path root, Predicate<Path> shouldEnter, BiConsumer<Path, BasicFileAttributes> action) {
        return forEachEntry(root, shouldEnter, (path, attributes) -> {
            if (attributes.isRegularFile()) {
                action.accept(path, attributes);
            }
        });
    }

    /** Like {@link #forEachFile}, but visits folders and links too. */
    public static boolean forEachEntry(
            Path root, Predicate<Path> shouldEnter, BiConsumer<Path, BasicFileAttributes> action) {
        var complete = new AtomicBoolean(true);
        try {
            Files.walkFileTree(root, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                    return shouldEnter.test(folder) ? visitFile(folder, attributes) : FileVisitResult.SKIP_SUBTREE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    action.accept(file, attributes);
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) {
                    // A running build deletes files during the walk.
                    if (!(failure instanceof NoSuchFileException)) {
                        complete.set(false);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) {
                    return failure == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, failure);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return complete.get();
    }
}
