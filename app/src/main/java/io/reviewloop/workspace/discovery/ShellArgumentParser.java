package io.reviewloop.workspace.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the program, options and operands from the words of a shell call. */
final class ShellArgumentParser {
    /** Programs that only run the rest of the line. */
    private static final Pattern WRAPPER = Pattern.compile(
            "(?:env|time|exec|nice|xvfb-run|timeout \\S+|cross-env|dotenv|npx|pnpx|bunx|uvx|corepack(?= (?:pnpm|yarn))|(?:ba)?sh(?= \\S*(?:mvnw|gradlew))"
                    + "|(?:nyc|c8)(?! (?:report|check-coverage))|(?:npm|pnpm|yarn|bundle|opam|mise|composer) (?:exec|dlx)"
                    + "|(?:uv|uv tool|poetry|pdm|pipenv|pipx|rye|pixi|coverage) run|rustup run \\S+|appraisal|go tool(?! cover)"
                    + "|python(?: -[IuBb]+| -[WX] ?\\S+){0,5} -I?m|php(?: -d ?\\S+){0,5}(?= \\S*bin/)) ");

    private static final Pattern WRAPPER_OPTION_WITH_VALUE = Pattern.compile(
            "--(with|with-requirements|python|group|only-group|extra|package|from|project|directory|source|rcfile|reporter"
                    + "|include|exclude|omit|env-file|spec|require)|-[rs]");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*\\+?=.*");

    private ShellArgumentParser() {}

    /** The call without leading variable assignments and wrapper programs. */
    static List<String> withoutWrappers(List<String> words) {
        List<String> rest = withoutAssignments(words);
        for (int wrappers = 0; wrappers < 8 && !rest.isEmpty(); wrappers++) {
            Matcher wrapper = WRAPPER.matcher(String.join(" ", withPlainProgramName(rest)));
            if (!wrapper.lookingAt()) {
                break;
            }
            int next = wrapper.group().split(" ", -1).length - 1;
            while (next < rest.size() && rest.get(next).startsWith("-")) {
                next += WRAPPER_OPTION_WITH_VALUE.matcher(rest.get(next)).matches() ? 2 : 1;
            }
            if (next >= rest.size()) {
                break;
            }
            rest = withoutAssignments(rest.subList(next, rest.size()));
        }
        return rest;
    }

    /** Shortens the program's name, as from ".venv/bin/pip3" to "pip", and drops a Rust toolchain argument. */
    static List<String> withPlainProgramName(List<String> words) {
        String name = RepositoryPaths.name(words.get(0))
                .replaceFirst("^(python|pip)[\\d.]+$", "$1")
                .replaceFirst("(?<=.)(@.*|\\.phar)$", "");
        boolean hasToolchain =
                name.equals("cargo") && words.size() > 1 && words.get(1).startsWith("+");
        return Stream.concat(Stream.of(name), words.stream().skip(hasToolchain ? 2 : 1))
                .toList();
    }

    /** The values of the options whose names match, written as "-C web" or as "--prefix=web". */
    static List<String> optionValues(List<String> words, String names) {
        Pattern option = Pattern.compile("(?:" + names + ")(?:=(.*))?");
        List<String> values = new ArrayList<>();
        for (int index = 1; index < words.size(); index++) {
            Matcher match = option.matcher(words.get(index));
            if (match.matches() && match.group(1) != null) {
                values.add(match.group(1));
            } else if (match.matches() && index + 1 < words.size()) {
                values.add(words.get(index + 1));
            }
        }
        return values;
    }

    static Optional<String> optionValue(List<String> words, String names) {
        return optionValues(words, names).stream().findFirst();
    }

    /** The arguments that are neither options, nor the values of the named options, nor assignments. */
    static List<String> operands(List<String> words, String optionsWithValues) {
        List<String> operands = new ArrayList<>();
        for (int index = 1; index < words.size(); index++) {
            String word = words.get(index);
            if (!word.startsWith("-")
                    && !words.get(index - 1).matches(optionsWithValues)
                    && !ASSIGNMENT.matcher(word).matches()) {
                operands.add(word);
            }
        }
        return operands;
    }

    private static List<String> withoutAssignments(List<String> words) {
        return words.stream().dropWhile(ASSIGNMENT.asMatchPredicate()).toList();
    }
}
