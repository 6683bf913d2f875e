package io.reviewloop.workspace.diffcheck;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.secrets.SecretDetector;
import io.reviewloop.platform.secrets.SecretMasker;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.workspace.TreeDiff;
import io.reviewloop.workspace.TreeDiff.Kind;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Rejects changes that no fix may make, whichever worker made the fix and however the worker describes it. */
public record DiffCheck(Supplier<List<String>> serviceSecrets) {
    private static final int MAX_FILES = 50;
    private static final int MAX_LINES = 2000;
    private static final int MAX_BYTES = 1024 * 1024;

    /** The check for secrets runs before the checks that quote a path, because a path could itself be a secret. */
    public Optional<Decision> objectionTo(TreeDiff diff, RepositorySettings rules) {
        return checkByteLimit(diff)
                .or(() -> checkSecrets(diff))
                .or(() -> checkProtectedPaths(diff, rules))
                .or(() -> checkSymlinks(diff))
                .or(() -> checkSubmodules(diff))
                .or(() -> checkFileAndLineLimits(diff));
    }

    public Optional<Decision> objectionTo(DescriptionEdit rewording) {
        return secrets()
                .findSecretKind(rewording.replacement(), rewording.passage())
                .map(kind -> discardFix(BuiltInRule.SECRET, "adds %s to the description".formatted(kind)));
    }

    /** Returns a worker's text for posting and committing, or a notice in its place if the text contains a secret. */
    public String withoutSecrets(String text) {
        return secrets()
                .findSecretKind(text, "")
                .map("The worker's words are withheld, as they quote %s."::formatted)
                .orElse(text);
    }

    /** A worker's output with secrets masked, for operators. It is not safe to post. */
    public String maskSecrets(String output) {
        return new SecretMasker(serviceSecrets.get()).mask(output);
    }

    /** The decision for a fix that creates a nested git repository, which git cannot record in a tree. */
    public static Decision nestedRepository() {
        return discardFix(BuiltInRule.SUBMODULE, "makes a git repository inside this one");
    }

    /** The secrets are fetched for each check, because a token can be renewed. */
    private SecretDetector secrets() {
        return new SecretDetector(serviceSecrets.get());
    }

    private static Optional<Decision> checkByteLimit(TreeDiff diff) {
        return diff.bytes() > MAX_BYTES
                ? Optional.of(discardFix(BuiltInRule.OVERSIZED, "makes a diff of more than 1 MiB"))
                : Optional.empty();
    }

    private Optional<Decision> checkSecrets(TreeDiff diff) {
        SecretDetector secrets = secrets();
        String removed = diff.entries().stream()
                .flatMap(entry -> entry.removed().stream())
                .collect(joining("\n"));
        return diff.entries().stream()
                .flatMap(entry -> secrets
                        .findSecretKind(entry.path(), "")
                        .map(kind -> "has %s in a file's name".formatted(kind))
                        .or(() -> secrets.findSecretKind(String.join("\n", entry.added()), removed)
                                .map(kind -> "adds %s to %s".formatted(kind, formatPaths(List.of(entry.path())))))
                        .stream())
                .findFirst()
                .map(what -> discardFix(BuiltInRule.SECRET, what));
    }

    private static Optional<Decision> checkProtectedPaths(TreeDiff diff, RepositorySettings rules) {
        var protectedPaths = new ProtectedPaths(rules.protectedPaths());
        // If .github became a symbolic link, another folder's files would take the place of the protected ones.
        List<String> paths = diff.entries().stream()
                .map(TreeDiff.Entry::path)
                .filter(path -> protectedPaths.includes(path) || path.equalsIgnoreCase(".github"))
                .toList();
        return objection(BuiltInRule.PROTECTED_PATH, "touches %s, which ReviewLoop may not change", paths);
    }

    private static Optional<Decision> checkSymlinks(TreeDiff diff) {
        return objection(
                BuiltInRule.ESCAPING_LINK,
                "makes %s a symbolic link that leaves the worktree",
                SymlinkEscapeDetector.findNewEscapes(diff.linksBefore(), diff.linksAfter()));
    }

    private static Optional<Decision> checkSubmodules(TreeDiff diff) {
        List<String> paths = diff.entries().stream()
                .filter(entry -> entry.involves(Kind.SUBMODULE) || entry.path().equalsIgnoreCase(".gitmodules"))
                .map(TreeDiff.Entry::path)
                .toList();
        return objection(BuiltInRule.SUBMODULE, "changes a submodule (%s), whose code no review would show", paths);
    }

    private static Optional<Decision> checkFileAndLineLimits(TreeDiff diff) {
        int files = diff.entries().size();
        int lines =
                diff.entries().stream().mapToInt(entry -> entry.stat().lines()).sum();
        if (files <= MAX_FILES && lines <= MAX_LINES) {
            return Optional.empty();
        }
        String what = "makes a diff of %s in %s, and a round may change %d lines in %d files"
                .formatted(TextFormat.count(lines, "line"), TextFormat.count(files, "file"), MAX_LINES, MAX_FILES);
        return Optional.of(discardFix(BuiltInRule.OVERSIZED, what));
    }

    private static Optional<Decision> objection(BuiltInRule rule, String what, List<String> paths) {
        return paths.isEmpty() ? Optional.empty() : Optional.of(discardFix(rule, what.formatted(formatPaths(paths))));
    }

    private static String formatPaths(List<String> paths) {
        return TextFormat.truncate(TextFormat.oneLine(String.join(", ", paths)), 300);
    }

    private static Decision discardFix(BuiltInRule rule, String what) {
        return rule.escalate("The fix %s, so it was thrown away.".formatted(what));
    }
}
