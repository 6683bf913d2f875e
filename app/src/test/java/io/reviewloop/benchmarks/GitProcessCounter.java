package io.reviewloop.benchmarks;

import io.reviewloop.platform.process.SearchPath;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Counts the git processes of a service, whichever version it is, by putting a git of its own first on the PATH. */
final class GitProcessCounter {

    /** {@code withChildren} adds the processes that git itself started, such as its HTTP helper. */
    record Count(long started, long withChildren) {}

    private final String realGit = SearchPath.in(System.getenv()).locate("git");
    private final Path git;
    private final Path trace;

    /** Until {@link #start}, the service's git is a link to the real one, which adds nothing to a measured time. */
    GitProcessCounter(Path folder) throws IOException {
        git = Files.createSymbolicLink(Files.createDirectories(folder).resolve("git"), Path.of(realGit));
        trace = folder.resolve("trace");
    }

    /** The command that starts a service whose processes can be counted. */
    List<String> wrapper() {
        return List.of("env", "PATH=" + git.getParent() + File.pathSeparator + System.getenv("PATH"));
    }

    /** Counts from zero. Call it while the service runs no git. */
    void start() throws IOException {
        Files.writeString(trace, "");
        Files.delete(git);
        Files.writeString(git, """
                #!/bin/sh
                export GIT_TRACE='%s'
                echo started >> "$GIT_TRACE"
                exec '%s' "$@"
                """.formatted(trace, realGit));
        Files.setPosixFilePermissions(git, PosixFilePermissions.fromString("rwx------"));
    }

    Count count() throws IOException {
        List<String> lines = Files.readAllLines(trace);
        long started = lines.stream().filter("started"::equals).count();
        long children = lines.stream()
                .filter(line -> line.contains(" trace: run_command: "))
                .count();
        return new Count(started, started + children);
    }
}
