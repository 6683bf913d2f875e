package io.reviewloop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The branch that is checked out, as its remote knows it. */
record Branch(String host, String repository, String name) {
    private static final String REMEDY = " Name the pull request, by its URL or as owner/repo#12.";

    /** A URL, or SSH's short form. Any credential in it is passed over, and so is never sent or shown. */
    private static final Pattern REMOTE = Pattern.compile(
            "(?:[a-z+]+://)?(?:[^/]*@)?(?<host>\\w[\\w.-]*)(?::\\d+/|:/?|/)(?<repository>[\\w-]+/[\\w.-]+?)(?:\\.git)?/?");

    static Branch current(Shell shell) {
        String local = git(shell, "branch", "--show-current")
                .orElseThrow(() -> new Failure("No git branch is checked out in " + shell.folder() + "." + REMEDY));
        Optional<String> tracked =
                git(shell, "config", "branch." + local + ".remote").filter(remote -> !remote.equals("."));
        String remote = tracked.orElse("origin");
        Matcher url =
                REMOTE.matcher(git(shell, "remote", "get-url", "--", remote).orElse(""));
        if (!url.matches()) {
            throw new Failure("The branch %s has no remote on GitHub.%s".formatted(local, REMEDY));
        }
        String name = tracked.flatMap(any -> git(shell, "config", "branch." + local + ".merge"))
                .map(ref -> ref.replaceFirst("^refs/heads/", ""))
                .filter(upstream -> upstream.equals(local) || !isOnlyItsStart(shell, remote, upstream, local))
                .orElse(local);
        return new Branch(url.group("host"), url.group("repository"), name);
    }

    /** The repository of a checkout's origin, as owner/name. */
    static Optional<String> repositoryIn(Shell shell, Path folder) {
        return git(shell, "-C", folder.toString(), "remote", "get-url", "origin")
                .map(REMOTE::matcher)
                .filter(Matcher::matches)
                .map(url -> url.group("repository"));
    }

    static Optional<String> nameIn(Shell shell, Path folder) {
        return git(shell, "-C", folder.toString(), "branch", "--show-current");
    }

    /** {@code git switch -c fix origin/main} makes main the upstream, and main's own pull request is not this branch's. */
    private static boolean isOnlyItsStart(Shell shell, String remote, String upstream, String local) {
        String refs = "refs/remotes/" + remote + "/";
        return upstream.matches("main|master")
                || git(shell, "symbolic-ref", refs + "HEAD").equals(Optional.of(refs + upstream))
                || git(shell, "rev-parse", "--verify", refs + local).isPresent();
    }

    /** The URL of its open pull request, or else of its last one. */
    String pullRequest(Client client) {
        List<JsonNode> all =
                client.all("/pull-requests", Map.of("host", host, "repository", repository, "branch", name));
        if (all.isEmpty()) {
            throw new Failure("%s has no pull request from the branch %s. Open one, or name another by its URL."
                    .formatted(repository, name));
        }
        List<String> open = all.stream()
                .filter(each -> each.path("open").asBoolean())
                .map(each -> each.path("pullRequest").asString())
                .toList();
        if (open.size() > 1) {
            throw new Failure("The branch %s has several open pull requests. Name one: %s"
                    .formatted(name, String.join(", ", open)));
        }
        return open.isEmpty() ? all.get(all.size() - 1).path("pullRequest").asString() : open.get(0);
    }

    /** Empty if git fails or prints nothing. */
    private static Optional<String> git(Shell shell, String... arguments) {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(shell.folder().toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(shell.environment());
        try {
            Process git = builder.start();
            String printed = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
            return git.onExit().join().exitValue() == 0 && !printed.isEmpty() ? Optional.of(printed) : Optional.empty();
        } catch (IOException e) {
            throw new Failure("git cannot be run, so the current branch is not known." + REMEDY);
        }
    }
}
