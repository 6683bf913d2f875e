package io.reviewloop.guard.policy;

import static io.reviewloop.guard.policy.ParsedCommandArguments.parse;

import io.reviewloop.guard.ToolCall.GitPush;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the branches that the git commands of one command line push, and the files that they write. */
record GitCommandAnalyzer(ToolCallEffects effects, Map<Path, String> switchedTo) {
    private static final Set<String> GLOBAL_OPTIONS_WITH_VALUE =
            Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace");

    GitCommandAnalyzer(ToolCallEffects effects) {
        this(effects, new HashMap<>());
    }

    void analyze(Path start, List<String> arguments) {
        Path folder = start;
        int index = 0;
        while (index + 1 < arguments.size() && arguments.get(index).startsWith("-")) {
            if (arguments.get(index).equals("-C")) {
                folder = effects.resolveFolder(folder, arguments.get(index + 1));
            }
            index += GLOBAL_OPTIONS_WITH_VALUE.contains(arguments.get(index)) ? 2 : 1;
        }
        if (index < arguments.size()) {
            analyze(folder, arguments.get(index), arguments.subList(index + 1, arguments.size()));
        }
    }

    private void analyze(Path folder, String subcommand, List<String> rest) {
        switch (subcommand) {
            case "push" -> push(folder, rest);
            case "checkout", "switch" -> {
                ParsedCommandArguments parsed = parse(rest);
                boolean makesBranch = parsed.hasOption("-b", "-B", "-c", "-C");
                List<String> operands = parsed.operands();
                boolean namesBranch = operands.size() == 1 || (makesBranch && !operands.isEmpty());
                if (namesBranch && !rest.contains("--") && !operands.get(0).equals(".")) {
                    switchedTo.put(folder, operands.get(0));
                }
                effects.writes(folder, ".");
            }
            case "commit", "reset", "clean", "restore", "merge", "rebase", "pull", "apply", "rm" ->
                effects.writes(folder, ".");
            case "clone" -> {
                var parsed = parse(rest, "-b", "--branch", "--depth", "-o", "-c");
                effects.writes(
                        folder, parsed.operandsFrom(1).stream().findFirst().orElse("."));
            }
            case "config" -> {
                ParsedCommandArguments parsed = parse(rest);
                if (parsed.hasOption("--global")
                        && !parsed.operands().contains("get")
                        && (parsed.operands().size() > 1 || parsed.hasOption("--unset"))) {
                    effects.writes(folder, "~/.gitconfig");
                }
            }
            default -> {
                // Other subcommands only read, or change only git's own files.
            }
        }
    }

    private void push(Path folder, List<String> arguments) {
        var parsed = parse(arguments, "-o", "--push-option", "--repo", "--receive-pack", "--exec");
        if (parsed.hasOption("-n", "--dry-run")) {
            return;
        }
        boolean forced = parsed.hasOption("-f", "--force", "--force-with-lease", "--mirror");
        List<String> refspecs = parsed.operandsFrom(1);
        if (parsed.hasOption("--all", "--branches", "--mirror")) {
            effects.pushes(new GitPush(GitPush.EVERY, forced));
        } else if (refspecs.isEmpty()) {
            effects.pushes(new GitPush(parsed.hasOption("--tags") ? "" : currentBranch(folder), forced));
        }
        for (String refspec : refspecs) {
            String target = refspec.substring(refspec.indexOf(':') + 1).replaceFirst("^\\+?(refs/)?(heads/)?", "");
            // A shell substitution here nearly always yields the current branch.
            boolean isCurrent = target.equals("HEAD") || target.equals("@") || target.startsWith("$");
            effects.pushes(new GitPush(isCurrent ? currentBranch(folder) : target, forced || refspec.startsWith("+")));
        }
    }

    private String currentBranch(Path folder) {
        return Optional.ofNullable(switchedTo.get(folder))
                .or(() -> effects.environment().branchIn().apply(folder))
                .orElse("");
    }
}
