package io.reviewloop.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.live.LiveSettings.Variable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A clone of the scratch repository, which pushes over HTTP with the person's token. */
record WorkingCopy(LiveSettings settings, Path folder) {
    static final String DEFAULT_BRANCH = "origin/HEAD";

    static WorkingCopy cloneInto(Path folder, LiveSettings settings) throws IOException {
        var copy = new WorkingCopy(settings, Files.createDirectories(folder));
        copy.git("clone", "--quiet", "--template=", "--single-branch", settings.repositoryUrl() + ".git", ".");
        return copy;
    }

    /** Commits these files on top of {@code parent}, and returns the commit's id. */
    String commit(String parent, Map<String, String> files) {
        git("checkout", "--quiet", "--detach", parent);
        files.forEach(this::write);
        git("add", "--all", "--force");
        // The message is unique, so that no two pull requests share a commit and its checks.
        git("commit", "--quiet", "--message", "Test ReviewLoop's assumptions (%s)".formatted(UUID.randomUUID()));
        return git("rev-parse", "HEAD");
    }

    void push(String commit, String branch) {
        pushRef(commit + ":refs/heads/" + branch);
    }

    void forcePush(String commit, String branch) {
        pushRef("+" + commit + ":refs/heads/" + branch);
    }

    void deleteBranches(List<String> branches) {
        pushRef(branches.stream().map(branch -> ":refs/heads/" + branch).toArray(String[]::new));
    }

    List<String> remoteBranches() {
        return git("ls-remote", "--heads", "origin")
                .lines()
                .map(line -> line.replaceFirst(".*\trefs/heads/", ""))
                .toList();
    }

    private void pushRef(String... refspecs) {
        settings.pauseBeforeWrite();
        git(Stream.concat(Stream.of("push", "--quiet", "origin"), Stream.of(refspecs))
                .toArray(String[]::new));
    }

    private void write(String path, String content) {
        try {
            Files.createDirectories(folder.resolve(path).getParent());
            Files.writeString(folder.resolve(path), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String git(String... arguments) {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        String credentials = "x-access-token:" + settings.get(Variable.TOKEN);
        Map<String, String> environment = builder.environment();
        // Excludes the user's own hooks, signing and credential helpers, and keeps the token out of arguments and
        // files.
        environment.keySet().removeIf(name -> name.startsWith("GIT_"));
        environment.putAll(Map.of(
                "GIT_CONFIG_GLOBAL", "/dev/null",
                "GIT_CONFIG_NOSYSTEM", "1",
                "GIT_TERMINAL_PROMPT", "0",
                "GIT_CONFIG_COUNT", "1",
                "GIT_CONFIG_KEY_0", "http.extraHeader",
                "GIT_CONFIG_VALUE_0",
                        "Authorization: Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8))));
        for (String role : List.of("AUTHOR", "COMMITTER")) {
            environment.put("GIT_" + role + "_NAME", "ReviewLoop live tests");
            environment.put("GIT_" + role + "_EMAIL", "live-tests@example.invalid");
        }
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.waitFor() != 0) {
                throw new IllegalStateException("git %s failed: %s".formatted(String.join(" ", arguments), output));
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
