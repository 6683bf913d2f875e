package io.reviewloop.guard;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Prose;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Walks a command line, keeping track of its folder and its own variables. It does not look into scripts. */
final class ShellEffects {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");
    private static final Set<String> KEYWORDS =
            Set.of("if", "then", "elif", "else", "while", "until", "do", "!", "{", "export");
    /** Programs that run another, with those of their options that take a value. */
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

    private static final int DEEPEST = 10;
    private static final int LONGEST_VALUE = 4096;

    private final Effects effects;
    private final GitCommands git;
    private final Map<String, String> variables = new HashMap<>();
    private Path folder;
    private Path previous;
    private int depth;

    ShellEffects(Effects effects, Path folder) {
        this.effects = effects;
        this.git = new GitCommands(effects);
        this.folder = folder;
        this.previous = folder;
        variables.put("HOME", effects.site().home().toString());
    }

    /** As a subshell, whose {@code cd} ends with it. */
    void walk(List<ShellLine.Part> parts) {
        Path before = folder;
        for (ShellLine.Part part : parts) {
            if (part instanceof ShellLine.Subshell subshell) {
                walk(subshell.parts());
            } else if (part instanceof ShellLine.Simple simple) {
                known(expand(simple.inputs())).forEach(path -> effects.names(folder, path));
                known(expand(simple.outputs())).forEach(path -> effects.writes(folder, path));
                List<String> words = unwrap(expand(simple.words()));
                if (!words.isEmpty()) {
                    run(nameOf(words.get(0)), words.subList(1, words.size()));
                }
            }
        }
        folder = before;
    }

    private void run(String program, List<String> arguments) {
        effects.runs(Stream.concat(Stream.of(program), arguments.stream()).toList());
        if (program.matches("cd|pushd|popd")) {
            String target = arguments.stream()
                    .filter(word -> !word.matches("-.+"))
                    .findFirst()
                    .orElse("~");
            Path next = program.equals("popd") || target.equals("-")
                    ? previous
                    : effects.site().resolve(folder, target).orElse(folder).normalize();
            previous = folder;
            folder = next;
        } else if (program.equals("eval")) {
            descend(String.join(" ", arguments));
        } else if (ShellLine.isShell(program) && Words.of(arguments).has("-c")) {
            Words.of(arguments, "-o").operands().stream().findFirst().ifPresent(this::descend);
        } else {
            FileCommands.named(program, arguments).forEach(path -> effects.names(folder, path));
            known(FileCommands.written(program, arguments)).forEach(path -> effects.writes(folder, path));
            known(FileCommands.unlinked(program, arguments)).forEach(path -> effects.unlinks(folder, path));
            if (program.equals("git")) {
                git.follow(folder, arguments);
            }
        }
    }

    private void descend(String line) {
        if (depth < DEEPEST) {
            depth++;
            walk(new ShellLine(line).parts());
            depth--;
        }
    }

    /** Drops what stands before the program that does the work. */
    private List<String> unwrap(List<String> words) {
        Set<String> valued = null;
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (assignment.matches()) {
                variables.put(assignment.group(1), Prose.clip(assignment.group(2), LONGEST_VALUE));
            } else if (WRAPPERS.containsKey(nameOf(word))) {
                valued = WRAPPERS.get(nameOf(word));
            } else if (valued != null && word.matches("-.*|[\\d.]+[smh]?")) {
                at += valued.contains(word) ? 1 : 0;
            } else if (!KEYWORDS.contains(word)) {
                return words.subList(at, words.size());
            }
        }
        return List.of();
    }

    private List<String> expand(List<String> words) {
        variables.put("PWD", folder.toString());
        return words.stream()
                .map(word -> VARIABLE.matcher(word)
                        .replaceAll(found -> Matcher.quoteReplacement(variables.getOrDefault(
                                requireNonNullElse(found.group(1), found.group(2)), found.group()))))
                .toList();
    }

    /** A path that starts with an unknown variable could be anywhere. */
    private static List<String> known(List<String> paths) {
        return paths.stream().filter(path -> !path.startsWith("$")).toList();
    }

    private static String nameOf(String program) {
        return program.substring(program.lastIndexOf('/') + 1).replaceFirst("\\.exe$", "");
    }
}
