package io.reviewloop.loop.eval;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.eval.LabelledCommentFileReader.Row;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The code that a labelled comment is about: one commit's tree in a local repository. */
record CodeVersion(Path repository, TreeId tree) {
    LocalRepositoryCopy copyTo(Path folder) {
        try {
            return LocalRepositoryCopy.ofTree(repository, tree, folder);
        } catch (GitException e) {
            throw Problem.invalid(
                    "The code in %s cannot be copied. If it is a partial clone, fetch the missing files. %s"
                            .formatted(repository, e.getMessage()));
        }
    }

    /** Resolves the members {@code checkout} and {@code commit} of a file's rows. */
    static final class Finder {
        private record Revision(Path repository, String name) {}

        private final Path file;
        private final @Nullable Path checkoutOption;
        private final Map<Revision, CodeVersion> found = new HashMap<>();

        Finder(Path file, @Nullable Path checkoutOption) {
            this.file = file;
            this.checkoutOption = checkoutOption;
        }

        /** Returns null if the row comes without its code. */
        @Nullable
        CodeVersion find(Row row) {
            Path repository = repositoryOf(row);
            if (repository == null) {
                if (row.commit() != null) {
                    throw error(row, "`commit` needs a repository. Add `checkout` to the row, or give --checkout.");
                }
                return null;
            }
            var revision = new Revision(repository.toAbsolutePath(), requireNonNullElse(row.commit(), "HEAD"));
            return found.computeIfAbsent(revision, unused -> resolve(row, revision));
        }

        private @Nullable Path repositoryOf(Row row) {
            if (row.checkout() == null) {
                return checkoutOption;
            }
            try {
                return checkoutOption == null
                        ? file.resolveSibling(row.checkout())
                        : checkoutOption.resolve(row.checkout());
            } catch (InvalidPathException e) {
                throw error(row, "`checkout` is not a path (%s).".formatted(e.getReason()));
            }
        }

        private CodeVersion resolve(Row row, Revision revision) {
            Path repository = revision.repository();
            String notACheckout = "%s is not the top of a git checkout. ".formatted(repository);
            if (!Files.isDirectory(repository)) {
                throw error(row, notACheckout + "There is no such folder.");
            }
            try {
                return LocalRepositoryCopy.findTree(repository, revision.name())
                        .map(tree -> new CodeVersion(repository, tree))
                        .orElseThrow(() -> error(
                                row,
                                "%s has no commit %s. Fetch it there, or correct `commit`."
                                        .formatted(repository, TextFormat.truncate(revision.name(), 100))));
            } catch (GitException e) {
                throw error(row, notACheckout + e.getMessage());
            }
        }

        private Problem error(Row row, String what) {
            return LabelledCommentFileReader.error(file, row.number(), what);
        }
    }
}
