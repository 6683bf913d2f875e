package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a person's own checkout with their git configuration, which {@link Git} keeps out of the service's work. */
public record UserGit(Map<String, String> environment, Path workingFolder) {
    /** Matches a URL or SSH's short form. Credentials in it are not captured, so they are never sent or shown. */
    public static final Pattern REMOTE_URL = Pattern.compile(
            "(?:[a-z+]+://)?(?:[^/]*@)?(?<host>\\w[\\w.-]*)(?::\\d+/|:/?|/)(?<repository>[\\w-]+/[\\w.-]+?)(?:\\.git)?/?");

    /** Returns the repository of a checkout's origin remote, as owner/name. */
    public Optional<String> findRepository(Path folder) {
        return read("-C", folder.toString(), "remote", "get-url", "origin")
                .map(REMOTE_URL::matcher)
                .filter(Matcher::matches)
                .map(url -> url.group("repository"));
    }

    public Optional<String> findBranchName(Path folder) {
        return read("-C", folder.toString(), "branch", "--show-current");
    }

    /** Runs git and returns its output. Returns empty if git fails or prints nothing. */
    public Optional<String> read(String... arguments) {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(workingFolder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(environment);
        try {
            Process git = builder.start();
            ChildProcess.requireOwnExit(git);
            String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
            return git.onExit().join().exitValue() == 0 && !output.isEmpty() ? Optional.of(output) : Optional.empty();
        } catch (IOException e) {
            throw Problem.invalid(
                    "git cannot be run, so the current branch is not known. Install git, or name the pull request by its URL.");
        }
    }

    /** The environment may hold secrets. */
    @Override
    public String toString() {
        return "git in " + workingFolder;
    }
}
