package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.Patch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** Creates commits without a branch or a worktree, with the author, sign-off and signature of the settings. */
public record Committer(
        Function<String, Author> authorForOwner,
        boolean signOff,
        @Nullable SigningKey key) {
    public record Author(String name, String email) {}

    public TreeId tree(GitMirror mirror, TreeIsh parent, Patch patch) {
        return mirror.knownResultOf(parent, patch)
                .orElseGet(() -> mirror.editTree(
                        parent, git -> git.runWithInput(patch.bytes(), "apply --cached --whitespace=nowarn")));
    }

    /** {@code message} must end with its trailers and a line break. */
    public CommitId commit(GitMirror mirror, CommitId parent, TreeId tree, String message) {
        return asAuthor(mirror, git -> commitTree(git, signedOff(git, message), tree.value(), "-p", parent.value()));
    }

    /** Returns the message as {@link #commit} would write it. */
    public String finalMessage(GitMirror mirror, String message) {
        return signOff ? asAuthor(mirror, git -> signedOff(git, message)) : message;
    }

    private String signedOff(Git git, String message) {
        return signOff ? message + signOffLine(git) : message;
    }

    private <T> T asAuthor(GitMirror mirror, Function<Git, T> work) {
        Path config = mirror.temporaryFile();
        try {
            return work.apply(withAuthor(authorForOwner.apply(mirror.remote().owner()), mirror.git(), config));
        } finally {
            Worktree.delete(config);
        }
    }

    /** Signs a throw-away commit, so that a broken key fails at start-up rather than at the first push. */
    public void verifySigningKey() throws IOException {
        if (key == null) {
            return;
        }
        Path folder = Files.createTempDirectory("reviewloop-signing");
        try {
            var author = new Author("ReviewLoop", "reviewloop@example.invalid");
            Git empty = Git.in(folder).withVariable("GIT_DIR", folder.resolve("repository"));
            Git git = withAuthor(author, empty, folder.resolve("author"));
            git.run("init --quiet --bare --template=");
            commitTree(git, "Try the key\n", git.run("mktree"));
        } catch (GitException e) {
            throw Problem.invalid(String.valueOf(e.getMessage()));
        } finally {
            Worktree.delete(folder);
        }
    }

    private CommitId commitTree(Git git, String message, String... arguments) {
        String subcommand = key == null ? "commit-tree --no-gpg-sign" : "commit-tree --gpg-sign";
        String[] command = ObjectUtils.addObjectToArray(arguments, subcommand, 0);
        if (key == null) {
            return new CommitId(git.runWithInput(message.getBytes(UTF_8), command));
        }
        ChildProcess.Result result = key.configure(git).tryRun(message.getBytes(UTF_8), command);
        if (!result.succeeded()) {
            throw new GitException(key.failureMessage(Git.errorSummary(result)));
        }
        return new CommitId(result.out().text().strip());
    }

    /** Asks git for the identity, because git trims punctuation from names and the line must equal the author. */
    private static String signOffLine(Git git) {
        String identity = git.run("var GIT_AUTHOR_IDENT");
        return "Signed-off-by: %s\n".formatted(identity.substring(0, identity.lastIndexOf('>') + 1));
    }

    /** Passes the author in a file, because the JVM garbles non-ASCII variables when the locale is not UTF-8. */
    private static Git withAuthor(Author author, Git git, Path config) {
        try {
            Files.writeString(
                    config, "[user]\nname = %s\nemail = %s\n".formatted(quote(author.name()), quote(author.email())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return git.withVariable("GIT_CONFIG_GLOBAL", config);
    }

    private static String quote(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
