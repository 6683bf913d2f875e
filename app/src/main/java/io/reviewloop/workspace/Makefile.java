package io.reviewloop.workspace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The rules and variables of a Makefile, or of a justfile, which has almost the same syntax. Callers expand the
 * variables, because command discovery guesses an uncertain value, whereas the reader of test reports must not.
 */
public record Makefile(List<String> lines, boolean justfile) {
    /** Each line runs in its own shell, after the recipe's prerequisites. */
    public record Recipe(List<String> prerequisites, List<String> lines) {}

    /** In the order in which Make looks for them. */
    public static final List<String> FILE_NAMES = List.of("GNUmakefile", "makefile", "Makefile");

    private static final Pattern VARIABLE = Pattern.compile("(?:export +)?([\\w.-]+) *[:?+!]*= *(.*)");
    private static final Pattern RULE = Pattern.compile("@?([^\\s:#][^:#]*)::?(?!=)([^#;]*)(?:;(.*)|#.*)?");

    public static Stream<String> logicalLines(String text) {
        return text.replace("\\\n", " ").lines();
    }

    public void forEachAssignment(BiConsumer<String, String> action) {
        lines.stream()
                .map(VARIABLE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> action.accept(line.group(1), line.group(2)));
    }

    /** Returns the recipes by target, in the file's order. The functions split the text on each side of the colon. */
    public Map<String, Recipe> recipes(
            Function<String, List<String>> targets, Function<String, List<String>> prerequisites) {
        Map<String, Recipe> recipes = new LinkedHashMap<>();
        List<Recipe> current = new ArrayList<>();
        for (String line : lines) {
            Matcher rule = RULE.matcher(line);
            if (line.startsWith("\t") || (justfile && line.startsWith(" "))) {
                current.forEach(recipe -> recipe.lines().add(line.strip()));
            } else if (!VARIABLE.matcher(line).matches() && rule.matches()) {
                current.clear();
                for (String name : targets.apply(rule.group(1))) {
                    Recipe recipe =
                            recipes.computeIfAbsent(name, key -> new Recipe(new ArrayList<>(), new ArrayList<>()));
                    recipe.prerequisites().addAll(prerequisites.apply(rule.group(2)));
                    Optional.ofNullable(rule.group(3)).ifPresent(recipe.lines()::add);
                    current.add(recipe);
                }
            }
        }
        return recipes;
    }

    /** Converts a recipe's line, in which a leading "-" ignores a failure. */
    public static String toShell(String line) {
        return line.replaceFirst("^@?-(.*)", "$1 || true").replaceFirst("^[@+]+", "");
    }
}
