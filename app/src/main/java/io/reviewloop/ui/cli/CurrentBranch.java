package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.workspace.git.UserGit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import tools.jackson.databind.JsonNode;

/** The branch that is checked out, under the name that it has on its remote. */
record CurrentBranch(String host, String repository, String name) {
    private static final String REMEDY = " Name the pull request, by its URL or as owner/repo#12.";

    static CurrentBranch current(ProcessContext process) {
        String local = git(process, "branch", "--show-current")
                .orElseThrow(
                        () -> Problem.invalid("No git branch is checked out in " + process.folder() + "." + REMEDY));
        Optional<String> tracked =
                git(process, "config", "branch." + local + ".remote").filter(remote -> !remote.equals("."));
        String remote = tracked.orElse("origin");
        Matcher url = UserGit.REMOTE_URL.matcher(
                git(process, "remote", "get-url", "--", remote).orElse(""));
        if (!url.matches()) {
            throw Problem.invalid("The branch %s has no remote on GitHub.%s".formatted(local, REMEDY));
        }
        String name = tracked.flatMap(any -> git(process, "config", "branch." + local + ".merge"))
                .map(ref -> ref.replaceFirst("^refs/heads/", ""))
                .filter(upstream -> upstream.equals(local) || !isOnlyStartPoint(process, remote, upstream, local))
                .orElse(local);
        return new CurrentBranch(url.group("host"), url.group("repository"), name);
    }

    /** {@code git switch -c fix origin/main} makes main the upstream, but main's pull request is not this branch's. */
    private static boolean isOnlyStartPoint(ProcessContext process, String remote, String upstream, String local) {
        String refs = "refs/remotes/" + remote + "/";
        return upstream.matches("main|master")
                || git(process, "symbolic-ref", refs + "HEAD").equals(Optional.of(refs + upstream))
                || git(process, "rev-parse", "--verify", refs + local).isPresent();
    }

    /** Returns the URL of the branch's open pull request, or else of its latest one. */
    String findPullRequest(ServiceApiClient client) {
        List<JsonNode> all =
                client.getAllPages("/pull-requests", Map.of("host", host, "repository", repository, "branch", name));
        if (all.isEmpty()) {
            throw Problem.invalid("%s has no pull request from the branch %s. Open one, or name another by its URL."
                    .formatted(repository, name));
        }
        List<String> open = all.stream()
                .filter(each -> each.path("open").asBoolean())
                .map(each -> each.path("pullRequest").asString())
                .toList();
        if (open.size() > 1) {
            throw Problem.invalid("The branch %s has several open pull requests. Name one: %s"
                    .formatted(name, String.join(", ", open)));
        }
        return open.isEmpty() ? all.get(all.size() - 1).path("pullRequest").asString() : open.get(0);
    }

    private static Optional<String> git(ProcessContext process, String... arguments) {
        return new UserGit(process.environment(), process.folder()).read(arguments);
    }
}
