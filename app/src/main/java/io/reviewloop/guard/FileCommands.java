package io.reviewloop.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which of their arguments the everyday programs read and write. */
final class FileCommands {
    private static final Set<String> OPEN_NO_FILE =
            Set.of("echo", "printf", "ls", "test", "[", "[[", "stat", "which", "basename", "dirname", "ssh", "ssh-add");

    private FileCommands() {}

    /** Any argument may be a file, but for what is known to be text. */
    static List<String> named(String program, List<String> arguments) {
        if (OPEN_NO_FILE.contains(program)) {
            return List.of();
        }
        String[] text = switch (program) {
            case "git", "gh" ->
                new String[] {"-m", "--message", "--body", "--title", "-b", "-t", "--jq", "-q", "--grep"};
            case "grep", "rg", "sed", "jq", "yq", "awk" ->
                new String[] {"-e", "--regexp", "--exclude", "--exclude-dir", "-A", "-B", "-C"};
            default -> new String[] {"--exclude"};
        };
        Words words = Words.of(arguments, text);
        boolean startsWithExpression = program.matches("grep|rg|sed|jq|yq|awk") && !words.has("-e", "--regexp", "-f");
        return Stream.concat(
                        words.operandsFrom(startsWithExpression ? 1 : 0).stream(),
                        words.values().stream()
                                .filter(value -> !List.of(text).contains(value.getKey()))
                                .map(Map.Entry::getValue))
                .map(word -> word.replaceFirst("^(\\w+=)?@|^if=", "").replaceFirst("(?<=\\w)\\*$", ""))
                .toList();
    }

    static List<String> written(String program, List<String> arguments) {
        return switch (program) {
            case "tee", "touch", "mkdir", "truncate", "shred" ->
                Words.of(arguments, "-m", "-s", "-r", "-d", "-t").operands();
            case "chmod", "chown", "chgrp" ->
                Words.of(arguments).operandsFrom(arguments.stream().anyMatch(word -> word.matches("-[rwx]+")) ? 0 : 1);
            case "cp", "mv", "install" -> destination(Words.of(arguments, "-t", "--target-directory", "-m"));
            case "rsync", "scp" -> last(Words.of(arguments, "--exclude", "-e").operands());
            case "sed", "perl" -> editedInPlace(arguments);
            case "dd" ->
                arguments.stream()
                        .filter(word -> word.startsWith("of="))
                        .map(word -> word.substring(3))
                        .toList();
            case "curl", "sort" -> valuesOf(arguments, "-o", "--output", "--output-dir");
            case "wget" -> valuesOf(arguments, "-O", "--output-document", "-P", "--directory-prefix");
            case "unzip" -> valuesOf(arguments, "-d");
            case "tar" -> archived(arguments);
            case "find" ->
                arguments.contains("-delete") || arguments.contains("rm")
                        ? arguments.stream()
                                .takeWhile(word -> !word.startsWith("-"))
                                .toList()
                        : List.of();
            default -> List.of();
        };
    }

    /** The directory entries that it removes or makes, whatever they link to. */
    static List<String> unlinked(String program, List<String> arguments) {
        Words words = Words.of(arguments, "-t");
        return switch (program) {
            case "rm", "rmdir", "unlink", "mv" -> words.operands();
            case "ln" -> destination(words);
            default -> List.of();
        };
    }

    private static List<String> destination(Words words) {
        List<String> folder = words.valuesOf("-t", "--target-directory");
        return folder.isEmpty() ? last(words.operandsFrom(1)) : folder;
    }

    private static List<String> editedInPlace(List<String> arguments) {
        // The empty word is the suffix that BSD's sed wants.
        Words words =
                Words.of(arguments.stream().filter(word -> !word.isEmpty()).toList(), "-e", "--expression", "-f");
        return arguments.stream().anyMatch(word -> word.matches("-[a-zE0]*i.*|--in-place.*"))
                ? words.operandsFrom(words.has("-e", "--expression", "-f") ? 0 : 1)
                : List.of();
    }

    private static List<String> archived(List<String> arguments) {
        List<String> dashed = new ArrayList<>(arguments);
        if (!dashed.isEmpty() && !dashed.get(0).startsWith("-")) {
            dashed.set(0, "-" + dashed.get(0));
        }
        Words words = Words.of(dashed, "-f", "--file", "-C", "--directory");
        if (words.has("-x", "--extract")) {
            return words.has("-C", "--directory") ? words.valuesOf("-C", "--directory") : List.of(".");
        }
        return words.has("-c", "--create") ? words.valuesOf("-f", "--file") : List.of();
    }

    private static List<String> valuesOf(List<String> arguments, String... options) {
        return Words.of(arguments, options).valuesOf(options);
    }

    private static List<String> last(List<String> words) {
        return words.stream().skip(Math.max(0, words.size() - 1)).toList();
    }
}
