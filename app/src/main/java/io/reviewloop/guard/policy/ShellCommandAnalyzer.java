package io.reviewloop.guard.policy;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.messages.TextFormat;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Analyses a shell command line, tracking its working folder and variables. It does not read script files. */
final class ShellCommandAnalyzer {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");
    private static final Set<String> KEYWORDS =
            Set.of("if", "then", "elif", "else", "while", "until", "do", "!", "{", "export");
    /** Programs that run another program, each with its options that take a value. */
    private static final Map<String, Set<String>> WRAPPERS = Map.of(
            "sudo", Set.of("-u", "-g"),
            "env", Set.of("-u"),
            "xargs", Set.of("-I", "-n", "-P", "-L", "-d"),
            "timeout", Set.of("-s", "-k"),
            "nice", Set.of("-n"),
            "nohup", Set.of(),
            "time", Set.of(),
            "command", Set.of(),
            "exec", Set.of());

    private static final int MAX_DEPTH = 10;
    private static final int MAX_VALUE_LENGTH = 4096;

    private final ToolCallEffects effects;
    private final GitCommandAnalyzer git;
    private final Map<String, String> variables = new HashMap<>();
    private Path folder;
    private Path previousFolder;
    private int depth;

    ShellCommandAnalyzer(ToolCallEffects effects, Path folder) {
        this.effects = effects;
        this.git = new GitCommandAnalyzer(effects);
        this.folder = folder;
        this.previousFolder = folder;
        variables.put("HOME", effects.environment().home().toString());
    }

    /** Analyses the parts as a subshell, so a {@code cd} among them has no effect afterwards. */
    void analyze(List<ShellLineParser.Part> parts) {
        Path before = folder;
        for (ShellLineParser.Part part : parts) {
            if (part instanceof ShellLineParser.Subshell subshell) {
                analyze(subshell.parts());
            } else if (part instanceof ShellLineParser.SimpleCommand simple) {
                withoutUnknownVariables(expand(simple.inputs())).forEach(path -> effects.addPath(folder, path));
                withoutUnknownVariables(expand(simple.outputs())).forEach(path -> effects.writes(folder, path));
                List<String> words = unwrap(expand(simple.words()));
                if (!words.isEmpty()) {
                    analyzeCommand(nameOf(words.get(0)), words.subList(1, words.size()));
                }
            }
        }
        folder = before;
    }

    private void analyzeCommand(String program, List<String> arguments) {
        effects.addCommand(Stream.concat(Stream.of(program), arguments.stream()).toList());
        if (program.matches("cd|pushd|popd")) {
            String target = arguments.stream()
                    .filter(word -> !word.matches("-.+"))
                    .findFirst()
                    .orElse("~");
            boolean back = program.equals("popd") || target.equals("-");
            Path next = back ? previousFolder : effects.resolveFolder(folder, target);
            previousFolder = folder;
            folder = next;
        } else if (program.equals("eval")) {
            analyzeNested(String.join(" ", arguments));
        } else if (ShellLineParser.isShell(program)
                && ParsedCommandArguments.parse(arguments).hasOption("-c")) {
            ParsedCommandArguments.parse(arguments, "-o").operands().stream()
                    .findFirst()
                    .ifPresent(this::analyzeNested);
        } else {
            FileCommandRules.referencedPaths(program, arguments).forEach(path -> effects.addPath(folder, path));
            withoutUnknownVariables(FileCommandRules.writtenPaths(program, arguments))
                    .forEach(path -> effects.writes(folder, path));
            withoutUnknownVariables(FileCommandRules.unlinkedPaths(program, arguments))
                    .forEach(path -> effects.addUnlink(folder, path));
            if (program.equals("git")) {
                git.analyze(folder, arguments);
            }
        }
    }

    private void analyzeNested(String line) {
        if (depth < MAX_DEPTH) {
            depth++;
            analyze(new ShellLineParser(line).parts());
            depth--;
        }
    }

    /** Removes the assignments, keywords and wrapper programs that precede the actual program. */
    private List<String> unwrap(List<String> words) {
        Set<String> optionsWithValue = null;
        for (int index = 0; index < words.size(); index++) {
            String word = words.get(index);
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (assignment.matches()) {
                variables.put(assignment.group(1), TextFormat.truncate(assignment.group(2), MAX_VALUE_LENGTH));
            } else if (WRAPPERS.containsKey(nameOf(word))) {
                optionsWithValue = WRAPPERS.get(nameOf(word));
            } else if (optionsWithValue != null && word.matches("-.*|[\\d.]+[smh]?")) {
                index += optionsWithValue.contains(word) ? 1 : 0;
            } else if (!KEYWORDS.contains(word)) {
                return words.subList(index, words.size());
            }
        }
        return List.of();
    }

    private List<String> expand(List<String> words) {
        variables.put("PWD", folder.toString());
        Function<MatchResult, String> value = found -> Matcher.quoteReplacement(
                variables.getOrDefault(requireNonNullElse(found.group(1), found.group(2)), found.group()));
        return words.stream()
                .map(word -> VARIABLE.matcher(word).replaceAll(value))
                .toList();
    }

    /** Drops paths that start with an unknown variable, because they could point anywhere. */
    private static List<String> withoutUnknownVariables(List<String> paths) {
        return paths.stream().filter(path -> !path.startsWith("$")).toList();
    }

    private static String nameOf(String program) {
        return program.substring(program.lastIndexOf('/') + 1).replaceFirst("\\.exe$", "");
    }
}
