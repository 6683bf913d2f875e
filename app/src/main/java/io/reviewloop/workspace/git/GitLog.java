package io.reviewloop.workspace.git;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.PatchReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a branch's history from the mirror. */
public record GitLog(GitMirror mirror) {
    private static final Pattern RAW =
            Pattern.compile(":(\\d+) (\\d+) (\\w+) (\\w+) (?:R\\d*\0([^\0]+)|[A-Z]\\d*)\0([^\0]+)\0");
    private static final String SUBMODULE = "160000";

    public record Entry(CommitId oid, String message) {}

    /** The author is as the commit states it, which nobody has checked. */
    public record AuthoredCommit(CommitId oid, String author, String email, String message) {
        /** GitHub ends an App's login in "[bot]". Its coding agent commits as Copilot. */
        public boolean isByBot() {
            return author.endsWith("[bot]") || email.contains("[bot]@") || author.equals("Copilot");
        }
    }

    /** The newest commits that change these files and that only {@code tip} contains. Merges are not counted. */
    public List<AuthoredCommit> commitsChanging(Set<String> paths, CommitId tip, List<CommitId> excluded, int limit) {
        List<String> arguments = new ArrayList<>(
                List.of("log -z --no-merges --format=%H%n%an%n%ae%n%B", "--max-count=" + limit, tip.value()));
        excluded.forEach(commit -> arguments.add("^" + commit));
        arguments.add("--");
        arguments.addAll(paths);
        return Git.splitAtNul(mirror.query(arguments.toArray(String[]::new))).stream()
                .map(entry -> entry.split("\n", 4))
                .map(parts -> new AuthoredCommit(new CommitId(parts[0]), parts[1], parts[2], parts[3]))
                .toList();
    }

    /** The commits from {@code base} to {@code tip} whose messages contain {@code text}, oldest first. */
    public List<Entry> commitsContaining(CommitId base, CommitId tip, String text) {
        String log = "log -z --reverse --no-merges --format=%H%n%B --fixed-strings";
        return Git.splitAtNul(mirror.query(log, "--grep=" + text, base + ".." + tip)).stream()
                .map(entry -> entry.split("\n", 2))
                .map(parts -> new Entry(new CommitId(parts[0]), parts[1]))
                .toList();
    }

    /** The files changed by commits whose messages do not contain {@code text}. Merge commits are not counted. */
    public Set<String> filesChangedByOtherCommits(CommitId base, CommitId tip, String text) {
        String log = "log -z --no-merges --no-renames --name-only --format= --fixed-strings --invert-grep";
        return new HashSet<>(Git.splitAtNul(mirror.query(log, "--grep=" + text, base + ".." + tip)));
    }

    /** How only these files changed, including renames, because the full diff can be as large as a rebase. */
    public List<FileDiff> changesTo(Set<String> paths, TreeIsh from, TreeIsh to) {
        return RAW.matcher(mirror.query("diff-tree -r -z --find-renames", from.value(), to.value()))
                .results()
                .filter(file -> paths.contains(oldPath(file))
                        && !file.group(1).equals(SUBMODULE)
                        && !file.group(2).equals(SUBMODULE))
                .map(file -> new FileDiff(oldPath(file), file.group(6), file.group(3), file.group(4), hunks(file)))
                .toList();
    }

    private List<FileDiff.Hunk> hunks(MatchResult file) {
        return PatchReader.hunks(
                mirror.query("diff --no-ext-diff --no-textconv --unified=0", blob(file.group(3)), blob(file.group(4))));
    }

    private static String oldPath(MatchResult file) {
        return requireNonNullElse(file.group(5), file.group(6));
    }

    private String blob(String oid) {
        return oid.matches("0+") ? mirror.git().run("hash-object -w --stdin") : oid;
    }
}
