package io.reviewloop.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the words of a call. */
final class Arguments {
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

    private Arguments() {}

    /** The call that is left without assignments and wrappers. Its first word is a program's plain name. */
    static List<String> unwrapped(List<String> words) {
        List<String> rest = withoutAssignments(words);
        for (int wrappers = 0; wrappers < 8 && !rest.isEmpty(); wrappers++) {
            Matcher wrapper = WRAPPER.matcher(String.join(" ", named(rest)));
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

    /** The call with its program's plain name: "pip" for ".venv/bin/pip3", and without a Rust toolchain. */
    static List<String> named(List<String> words) {
        List<String> named = new ArrayList<>(words);
        named.set(
                0,
                Folders.name(words.get(0))
                        .replaceFirst("^(python|pip)[\\d.]+$", "$1")
                        .replaceFirst("(?<=.)(@.*|\\.phar)$", ""));
        if (named.size() > 1 && named.get(0).equals("cargo") && named.get(1).startsWith("+")) {
            named.remove(1);
        }
        return named;
    }

    /** The values of the options whose names match, written as "-C web" or as "--prefix=web". */
    static List<String> values(List<String> words, String names) {
        Pattern option = Pattern.compile("(?:" + names + ")(?:=(.*))?");
        List<String> values = new ArrayList<>();
        for (int at = 1; at < words.size(); at++) {
            Matcher match = option.matcher(words.get(at));
            if (match.matches() && match.group(1) != null) {
                values.add(match.group(1));
            } else if (match.matches() && at + 1 < words.size()) {
                values.add(words.get(at + 1));
            }
        }
        return values;
    }

    static Optional<String> value(List<String> words, String names) {
        return values(words, names).stream().findFirst();
    }

    /** The arguments that are neither options, nor the values of the named options, nor assignments. */
    static List<String> operands(List<String> words, String optionsWithValues) {
        List<String> operands = new ArrayList<>();
        for (int at = 1; at < words.size(); at++) {
            String word = words.get(at);
            if (!word.startsWith("-")
                    && !words.get(at - 1).matches(optionsWithValues)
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
