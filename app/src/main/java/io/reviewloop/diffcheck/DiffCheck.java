package io.reviewloop.diffcheck;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Decision;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Rewording;
import io.reviewloop.model.TreeDiff;
import io.reviewloop.model.TreeDiff.Kind;
import io.reviewloop.secrets.Masking;
import io.reviewloop.secrets.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What no fix may do, whoever made it and whatever they say about it. */
public final class DiffCheck {
    private static final int MOST_FILES = 50;
    private static final int MOST_LINES = 2000;
    private static final int MOST_BYTES = 1024 * 1024;

    private final Supplier<List<String>> servicesSecrets;

    /** They are asked for each time, since a token can be renewed. */
    public DiffCheck(Supplier<List<String>> servicesSecrets) {
        this.servicesSecrets = servicesSecrets;
    }

    /** Secrets come before the checks that quote a path, which could itself be one. */
    public Optional<Decision> objectionTo(TreeDiff diff, RepositoryRules rules) {
        return tooManyBytes(diff)
                .or(() -> secret(diff))
                .or(() -> protectedPath(diff, rules))
                .or(() -> link(diff))
                .or(() -> submodule(diff))
                .or(() -> tooWide(diff));
    }

    public Optional<Decision> objectionTo(Rewording rewording) {
        return secrets()
                .kindIn(rewording.replacement(), rewording.passage())
                .map(kind -> thrownAway(Rail.SECRET, "adds %s to the description".formatted(kind)));
    }

    /** A worker's words, which are posted and committed, unless they quote a secret. */
    public String withoutSecrets(String words) {
        return secrets()
                .kindIn(words, "")
                .map("The worker's words are withheld, as they quote %s."::formatted)
                .orElse(words);
    }

    /** A worker's output with its secrets masked, for operators. It is not fit to be posted. */
    public String masked(String output) {
        return new Masking(servicesSecrets.get()).mask(output);
    }

    /** For a repository inside the worktree that git cannot even record. */
    public static Decision nestedRepository() {
        return thrownAway(Rail.SUBMODULE, "makes a git repository inside this one");
    }

    private Secrets secrets() {
        return new Secrets(servicesSecrets.get());
    }

    private static Optional<Decision> tooManyBytes(TreeDiff diff) {
        return diff.bytes() > MOST_BYTES
                ? Optional.of(thrownAway(Rail.OVERSIZED, "makes a diff of more than 1 MiB"))
                : Optional.empty();
    }

    private Optional<Decision> secret(TreeDiff diff) {
        Secrets secrets = secrets();
        String removed = diff.entries().stream()
                .flatMap(entry -> entry.removed().stream())
                .collect(joining("\n"));
        return diff.entries().stream()
                .flatMap(entry -> secrets
                        .kindIn(entry.path(), "")
                        .map(kind -> "has %s in a file's name".formatted(kind))
                        .or(() -> secrets.kindIn(String.join("\n", entry.added()), removed)
                                .map(kind -> "adds %s to %s".formatted(kind, listed(List.of(entry.path())))))
                        .stream())
                .findFirst()
                .map(what -> thrownAway(Rail.SECRET, what));
    }

    private static Optional<Decision> protectedPath(TreeDiff diff, RepositoryRules rules) {
        List<String> paths = new ArrayList<>(new ProtectedPaths(rules.protectedPaths())
                .among(diff.entries().stream().map(TreeDiff.Entry::stat).toList()));
        // As a link, it would make some other folder's files the protected ones.
        diff.entries().stream()
                .map(TreeDiff.Entry::path)
                .filter(".github"::equalsIgnoreCase)
                .forEach(paths::add);
        return objection(Rail.PROTECTED_PATH, "touches %s, which ReviewLoop may not change", paths);
    }

    private static Optional<Decision> link(TreeDiff diff) {
        return objection(
                Rail.ESCAPING_LINK,
                "makes %s a symbolic link that leaves the worktree",
                Symlinks.newlyLeaving(diff.linksBefore(), diff.linksAfter()));
    }

    private static Optional<Decision> submodule(TreeDiff diff) {
        return objection(
                Rail.SUBMODULE,
                "changes a submodule (%s), whose code no review would show",
                diff.entries().stream()
                        .filter(entry ->
                                entry.involves(Kind.SUBMODULE) || entry.path().equalsIgnoreCase(".gitmodules"))
                        .map(TreeDiff.Entry::path)
                        .toList());
    }

    private static Optional<Decision> tooWide(TreeDiff diff) {
        int files = diff.entries().size();
        int lines =
                diff.entries().stream().mapToInt(entry -> entry.stat().lines()).sum();
        return files > MOST_FILES || lines > MOST_LINES
                ? Optional.of(thrownAway(
                        Rail.OVERSIZED,
                        "makes a diff of %s in %s, and a round may change %d lines in %d files"
                                .formatted(
                                        Prose.count(lines, "line"),
                                        Prose.count(files, "file"),
                                        MOST_LINES,
                                        MOST_FILES)))
                : Optional.empty();
    }

    private static Optional<Decision> objection(Rail rail, String what, List<String> paths) {
        return paths.isEmpty() ? Optional.empty() : Optional.of(thrownAway(rail, what.formatted(listed(paths))));
    }

    private static String listed(List<String> paths) {
        return Prose.clip(Prose.oneLine(String.join(", ", paths)), 300);
    }

    private static Decision thrownAway(Rail rail, String what) {
        return rail.escalate("The fix %s, so it was thrown away.".formatted(what));
    }
}
