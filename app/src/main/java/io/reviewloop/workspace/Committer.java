package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Problem;
import io.reviewloop.model.TreeId;
import io.reviewloop.model.TreeIsh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes commits on no branch, with no worktree: in our name, signed off and signed as the settings say. */
public final class Committer {
    public record Author(String name, String email) {}

    private final Function<String, Author> authorForOwner;
    private final boolean signOff;
    private final @Nullable SigningKey key;

    public Committer(Function<String, Author> authorForOwner, boolean signOff, @Nullable SigningKey key) {
        this.authorForOwner = authorForOwner;
        this.signOff = signOff;
        this.key = key;
    }

    /** The tree that the patch makes of the parent's. */
    public TreeId tree(Mirror mirror, TreeIsh parent, Patch patch) {
        Path index = mirror.temporaryFile();
        try {
            Git staging = mirror.git().with(Map.of("GIT_INDEX_FILE", index.toString()));
            staging.run("read-tree", parent.value());
            staging.feed(patch.bytes(), "apply", "--cached", "--whitespace=nowarn");
            return new TreeId(staging.run("write-tree"));
        } finally {
            Worktree.delete(index);
        }
    }

    /** The message ends with its trailers and a line break. */
    public CommitId commit(Mirror mirror, CommitId parent, TreeId tree, String message) {
        Path config = mirror.temporaryFile();
        try {
            Git git = as(authorForOwner.apply(mirror.remote().owner()), mirror.git(), config);
            return commitTree(git, signOff ? message + signOff(git) : message, tree.value(), "-p", parent.value());
        } finally {
            Worktree.delete(config);
        }
    }

    /** Signs a throw-away commit, so that a key that does not work stops the start and not the first push. */
    public void tryKey() throws IOException {
        if (key == null) {
            return;
        }
        Path folder = Files.createTempDirectory("reviewloop-signing");
        try {
            Git git = as(
                            new Author("ReviewLoop", "reviewloop@example.invalid"),
                            Git.in(folder),
                            folder.resolve("author"))
                    .with(Map.of("GIT_DIR", folder.resolve("repository").toString()));
            git.run("init", "--quiet", "--bare", "--template=");
            commitTree(git, "Try the key\n", git.run("mktree"));
        } catch (GitException e) {
            throw Problem.invalid(String.valueOf(e.getMessage()));
        } finally {
            Worktree.delete(folder);
        }
    }

    private CommitId commitTree(Git git, String message, String... arguments) {
        String[] command = Stream.concat(
                        Stream.of("commit-tree", key == null ? "--no-gpg-sign" : "--gpg-sign"), Stream.of(arguments))
                .toArray(String[]::new);
        if (key == null) {
            return new CommitId(git.feed(message.getBytes(UTF_8), command));
        }
        Program.Result result = key.signing(git).attempt(message.getBytes(UTF_8), command);
        if (!result.succeeded()) {
            throw new GitException(GitException.Kind.OTHER, key.failure(Git.complaint(result)));
        }
        return new CommitId(result.out().text().strip());
    }

    /** Asked of git, which trims punctuation off a name: a check compares this line with the author, letter by letter. */
    private static String signOff(Git git) {
        String identity = git.run("var", "GIT_AUTHOR_IDENT");
        return "Signed-off-by: %s\n".formatted(identity.substring(0, identity.lastIndexOf('>') + 1));
    }

    /** Through a file, as the JVM garbles variables beyond ASCII where the locale is not UTF-8. */
    private static Git as(Author author, Git git, Path config) {
        try {
            Files.writeString(
                    config, "[user]\nname = %s\nemail = %s\n".formatted(quote(author.name()), quote(author.email())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return git.with(Map.of("GIT_CONFIG_GLOBAL", config.toString()));
    }

    private static String quote(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
