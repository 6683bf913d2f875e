package io.reviewloop.workspace;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs a repository's own {@code format} and {@code verify} commands. */
public final class Verifier {
    private static final int OUTPUT_CAP = 64 * 1024;
    private static final int LOG_LENGTH = 8000;
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*[A-Za-z]");

    public sealed interface Verification {
        /** {@code tree} is the one that was verified: the formatter may have changed the one given. */
        record Passed(String tree, String log) implements Verification {}

        record Failed(String command, String log) implements Verification {}
    }

    private final CleanEnvironment environment;
    private final Duration timeout;

    public Verifier(CleanEnvironment environment, Duration timeout) {
        this.environment = environment;
        this.timeout = timeout;
    }

    /** Formats and verifies {@code tree}. What the formatter does to files that are as in {@code head} is dropped. */
    public Verification verify(
            Worktree worktree, String head, String tree, PullRequest pullRequest, RepositoryRules rules) {
        long deadline = System.nanoTime() + timeout.toNanos();
        worktree.restore(tree);
        var log = new StringBuilder();
        Optional<Verification> failure = runAll(rules.format(), worktree, deadline, log);
        if (failure.isPresent()) {
            return failure.get();
        }
        String formatted = tree;
        if (!rules.format().isEmpty()) {
            formatted = worktree.captureOnly(tree, worktree.mirror().stats(head, tree));
            worktree.restore(formatted);
        }
        return runAll(rules.verify(), worktree, deadline, log)
                .orElse(new Verification.Passed(
                        formatted, Prose.tail(log.toString().strip(), LOG_LENGTH)));
    }

    private Optional<Verification> runAll(List<String> commands, Worktree worktree, long deadline, StringBuilder log) {
        for (String command : commands) {
            Program.Result result = run(command, worktree, Duration.ofNanos(deadline - System.nanoTime()));
            String output = readable(result.out().text(), worktree);
            log.append("$ %s\n%s\n".formatted(command, output));
            if (!result.succeeded()) {
                String ending = result.timedOut()
                        ? "Stopped after %s (reviewloop.verify.timeout).".formatted(Prose.duration(timeout))
                        : "Exit code " + result.exitCode() + ".";
                return Optional.of(new Verification.Failed(command, (output + "\n" + ending).strip()));
            }
        }
        return Optional.empty();
    }

    private Program.Result run(String command, Worktree worktree, Duration timeLeft) {
        try {
            // -e, so that a command of several lines fails with its first failing line.
            return new Program(
                            List.of("sh", "-ec", command),
                            worktree.folder(),
                            environment.variables(),
                            timeLeft,
                            OUTPUT_CAP)
                    .runLogged();
        } catch (IOException e) {
            throw Problem.invalid(
                    "The repository's commands need a POSIX shell, and sh cannot be started (%s). Put one on the service's PATH."
                            .formatted(e.getMessage()));
        }
    }

    /** A log may be posted on the pull request, so it shows neither the operator's values nor this machine's folders. */
    private String readable(String log, Worktree worktree) {
        String plain =
                COLOUR.matcher(log).replaceAll("").replace(worktree.folder().toString(), ".");
        return Prose.tail(environment.redact(plain).stripTrailing(), LOG_LENGTH);
    }
}
