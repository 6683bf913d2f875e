package io.reviewloop.guard.policy;

import static io.reviewloop.guard.policy.ParsedCommandArguments.parse;

import io.reviewloop.platform.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Determines which of their arguments common programs read and write as files. */
final class FileCommandRules {
    private static final Set<String> PROGRAMS_WITHOUT_FILE_ACCESS =
            Set.of("echo", "printf", "ls", "test", "[", "[[", "stat", "which", "basename", "dirname", "ssh", "ssh-add");

    private FileCommandRules() {}

    /** Treats every argument as a possible file, except those known to be plain text. */
    static List<String> referencedPaths(String program, List<String> arguments) {
        if (PROGRAMS_WITHOUT_FILE_ACCESS.contains(program)) {
            return List.of();
        }
        String[] textOptions = switch (program) {
            case "git", "gh" ->
                new String[] {"-m", "--message", "--body", "--title", "-b", "-t", "--jq", "-q", "--grep"};
            case "grep", "rg", "sed", "jq", "yq", "awk" ->
                new String[] {"-e", "--regexp", "--exclude", "--exclude-dir", "-A", "-B", "-C"};
            default -> new String[] {"--exclude"};
        };
        ParsedCommandArguments parsed = parse(arguments, textOptions);
        boolean startsWithExpression =
                program.matches("grep|rg|sed|jq|yq|awk") && !parsed.hasOption("-e", "--regexp", "-f");
        Stream<String> values = parsed.values().stream()
                .filter(value -> !List.of(textOptions).contains(value.getKey()))
                .map(Map.Entry::getValue);
        return Stream.concat(parsed.operandsFrom(startsWithExpression ? 1 : 0).stream(), values)
                .map(word -> word.replaceFirst("^(\\w+=)?@|^if=", "").replaceFirst("(?<=\\w)\\*$", ""))
                .toList();
    }

    static List<String> writtenPaths(String program, List<String> arguments) {
        return switch (program) {
            case "tee", "touch", "mkdir", "truncate", "shred" ->
                parse(arguments, "-m", "-s", "-r", "-d", "-t").operands();
            case "chmod", "chown", "chgrp" ->
                parse(arguments).operandsFrom(arguments.stream().anyMatch(word -> word.matches("-[rwx]+")) ? 0 : 1);
            case "cp", "mv", "install" -> destination(parse(arguments, "-t", "--target-directory", "-m"));
            case "rsync", "scp" -> last(parse(arguments, "--exclude", "-e").operands());
            case "sed", "perl" -> editedInPlace(arguments);
            case "dd" ->
                arguments.stream()
                        .filter(word -> word.startsWith("of="))
                        .map(word -> word.substring(3))
                        .toList();
            case "curl", "sort" -> valuesOf(arguments, "-o", "--output", "--output-dir");
            case "wget" -> valuesOf(arguments, "-O", "--output-document", "-P", "--directory-prefix");
            case "unzip" -> valuesOf(arguments, "-d");
            case "tar" -> pathsWrittenByTar(arguments);
            case "find" ->
                arguments.contains("-delete") || arguments.contains("rm")
                        ? arguments.stream()
                                .takeWhile(word -> !word.startsWith("-"))
                                .toList()
                        : List.of();
            default -> List.of();
        };
    }

    /** Returns the directory entries that the program removes or creates, regardless of what they link to. */
    static List<String> unlinkedPaths(String program, List<String> arguments) {
        ParsedCommandArguments parsed = parse(arguments, "-t");
        return switch (program) {
            case "rm", "rmdir", "unlink", "mv" -> parsed.operands();
            case "ln" -> destination(parsed);
            default -> List.of();
        };
    }

    private static List<String> destination(ParsedCommandArguments parsed) {
        List<String> folder = parsed.valuesOf("-t", "--target-directory");
        return folder.isEmpty() ? last(parsed.operandsFrom(1)) : folder;
    }

    private static List<String> editedInPlace(List<String> arguments) {
        // Drop empty arguments. BSD sed takes an empty backup suffix after -i.
        ParsedCommandArguments parsed =
                parse(arguments.stream().filter(word -> !word.isEmpty()).toList(), "-e", "--expression", "-f");
        return arguments.stream().anyMatch(word -> word.matches("-[a-zE0]*i.*|--in-place.*"))
                ? parsed.operandsFrom(parsed.hasOption("-e", "--expression", "-f") ? 0 : 1)
                : List.of();
    }

    private static List<String> pathsWrittenByTar(List<String> arguments) {
        List<String> dashed = new ArrayList<>(arguments);
        if (!dashed.isEmpty() && !dashed.get(0).startsWith("-")) {
            dashed.set(0, "-" + dashed.get(0));
        }
        ParsedCommandArguments parsed = parse(dashed, "-f", "--file", "-C", "--directory");
        if (parsed.hasOption("-x", "--extract")) {
            return parsed.hasOption("-C", "--directory") ? parsed.valuesOf("-C", "--directory") : List.of(".");
        }
        return parsed.hasOption("-c", "--create") ? parsed.valuesOf("-f", "--file") : List.of();
    }

    private static List<String> valuesOf(List<String> arguments, String... options) {
        return parse(arguments, options).valuesOf(options);
    }

    private static List<String> last(List<String> words) {
        return Lists.last(words).stream().toList();
    }
}
