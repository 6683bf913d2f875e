package io.reviewloop.workspace.build;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;

/**
 * One of a repository's commands, read from its base branch.
 *
 * @param source where the command was found. Commands with the same source and coverage form one job: they run in
 *     order, and each may rely on the setup commands before it
 * @param workingDirectory relative to the repository's root, which is ""
 * @param coverage the command runs when one of these files changes
 * @param env in the values, {@code $GITHUB_WORKSPACE} and {@code $RUNNER_TEMP} are replaced by those folders
 */
public record ShellCommand(
        String text,
        String source,
        Role role,
        String workingDirectory,
        CommandCoverage coverage,
        Map<String, String> env,
        Interpreter interpreter) {

    public enum Role {
        /** Installs dependencies or builds. If it fails, the rest of its job cannot run. */
        SETUP,
        /** Checks the code without running it, so it verifies no file by itself. */
        LINT,
        TEST,
        /** Rewrites files. It gets the changed files that it covers as its arguments, {@code "$@"}. */
        FORMAT
    }

    /** Every interpreter stops at the first line that fails. */
    public enum Interpreter {
        SH,
        /** What GitHub Actions uses for a step that names no shell. */
        BASH,
        /** What GitHub Actions uses for {@code shell: bash}. */
        BASH_PIPEFAIL
    }

    /** A plan stored by release 0.1.0 has only the first two components. */
    public ShellCommand {
        role = requireNonNullElse(role, Role.TEST);
        workingDirectory = requireNonNullElse(workingDirectory, "");
        coverage = requireNonNullElse(coverage, CommandCoverage.EVERYTHING);
        env = requireNonNullElse(env, Map.of());
        interpreter = requireNonNullElse(interpreter, Interpreter.SH);
    }

    /** Creates a test command that runs in the repository's root and covers all files. */
    public ShellCommand(String text, String source) {
        this(text, source, Role.TEST, "", CommandCoverage.EVERYTHING, Map.of(), Interpreter.SH);
    }

    public ShellCommand withText(String other) {
        return new ShellCommand(other, source, role, workingDirectory, coverage, env, interpreter);
    }

    /** Whether the repository's settings file names this command. Otherwise it was discovered. */
    public boolean comesFromRepositoryFile() {
        return source.startsWith(".github/reviewloop.y");
    }

    public boolean doesTheSameAs(ShellCommand other) {
        return role == other.role
                && text.equals(other.text)
                && workingDirectory.equals(other.workingDirectory)
                && env.equals(other.env);
    }

    public boolean sharesJobWith(ShellCommand other) {
        return source.equals(other.source) && coverage.equals(other.coverage);
    }

    /** The command as it is shown to people, such as "npm test (in web)". */
    public String label() {
        return workingDirectory.isEmpty() ? text : "%s (in %s)".formatted(text, workingDirectory);
    }

    public boolean coversAny(List<String> files) {
        return files.stream().anyMatch(coverage::includes);
    }
}
