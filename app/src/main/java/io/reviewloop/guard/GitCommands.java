package io.reviewloop.guard;

import io.reviewloop.model.ToolCall.GitPush;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows the git commands of one line, for the branches that they push and the files that they write. */
final class GitCommands {
    private static final Set<String> GLOBAL_WITH_VALUE = Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace");

    private final Effects effects;
    private final Map<Path, String> switchedTo = new HashMap<>();

    GitCommands(Effects effects) {
        this.effects = effects;
    }

    void follow(Path start, List<String> arguments) {
        Path folder = start;
        int at = 0;
        while (at + 1 < arguments.size() && arguments.get(at).startsWith("-")) {
            if (arguments.get(at).equals("-C")) {
                folder = effects.site()
                        .resolve(folder, arguments.get(at + 1))
                        .orElse(folder)
                        .normalize();
            }
            at += GLOBAL_WITH_VALUE.contains(arguments.get(at)) ? 2 : 1;
        }
        if (at < arguments.size()) {
            follow(folder, arguments.get(at), arguments.subList(at + 1, arguments.size()));
        }
    }

    private void follow(Path folder, String verb, List<String> rest) {
        switch (verb) {
            case "push" -> push(folder, Words.of(rest, "-o", "--push-option", "--repo", "--receive-pack", "--exec"));
            case "checkout", "switch" -> {
                Words words = Words.of(rest);
                boolean makesBranch = words.has("-b", "-B", "-c", "-C");
                if (!rest.contains("--")
                        && (words.operands().size() == 1
                                || (makesBranch && !words.operands().isEmpty()))
                        && !words.operands().get(0).equals(".")) {
                    switchedTo.put(folder, words.operands().get(0));
                }
                effects.writes(folder, ".");
            }
            case "commit", "reset", "clean", "restore", "merge", "rebase", "pull", "apply", "rm" ->
                effects.writes(folder, ".");
            case "clone" ->
                effects.writes(
                        folder,
                        Words.of(rest, "-b", "--branch", "--depth", "-o", "-c").operandsFrom(1).stream()
                                .findFirst()
                                .orElse("."));
            case "config" -> {
                Words words = Words.of(rest);
                if (words.has("--global")
                        && !words.operands().contains("get")
                        && (words.operands().size() > 1 || words.has("--unset"))) {
                    effects.writes(folder, "~/.gitconfig");
                }
            }
            default -> {
                // It reads, or changes only git's own files.
            }
        }
    }

    private void push(Path folder, Words words) {
        if (words.has("-n", "--dry-run")) {
            return;
        }
        boolean forced = words.has("-f", "--force", "--force-with-lease", "--mirror");
        List<String> refspecs = words.operandsFrom(1);
        if (words.has("--all", "--branches", "--mirror")) {
            effects.pushes(new GitPush(GitPush.EVERY, forced));
        } else if (refspecs.isEmpty()) {
            effects.pushes(new GitPush(words.has("--tags") ? "" : current(folder), forced));
        }
        for (String refspec : refspecs) {
            String target = refspec.substring(refspec.indexOf(':') + 1).replaceFirst("^\\+?(refs/)?(heads/)?", "");
            // What a substitution gives is nearly always the current branch.
            boolean isCurrent = target.equals("HEAD") || target.equals("@") || target.startsWith("$");
            effects.pushes(new GitPush(isCurrent ? current(folder) : target, forced || refspec.startsWith("+")));
        }
    }

    private String current(Path folder) {
        return Optional.ofNullable(switchedTo.get(folder))
                .or(() -> effects.site().branchIn().apply(folder))
                .orElse("");
    }
}
