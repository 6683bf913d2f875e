package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the targets of a Makefile, a justfile or a Taskfile. */
final class RecipeParser {
    /** Each line runs in its own shell, after the recipe's prerequisites. */
    record Recipe(List<String> prerequisites, List<String> lines) {}

    /** The name under which the default target is kept. */
    static final String DEFAULT = "";

    private static final Pattern VARIABLE = Pattern.compile("(?:export +)?([\\w.-]+) *[:?+]*= *(.*)");
    private static final Pattern RULE = Pattern.compile("@?([^\\s:#][^:#]*)::?(?!=)([^#;]*)(?:;(.*)|#.*)?");
    private static final Pattern VARIABLE_REFERENCE = Pattern.compile("\\$[({]([\\w.-]+)[)}]|\\{\\{ *\\.?(\\w+) *}}");
    private static final Pattern INCLUDE = Pattern.compile("(?m)^-?include +([\\w./-]+)$");
    private static final int MAX_LINE_LENGTH = 4000;

    private RecipeParser() {}

    /** The file that the program would read in this folder. */
    static Optional<String> fileOf(String program, String folder, RepositoryIndex repository) {
        return switch (program) {
            case "just" -> repository.firstIn(folder, "justfile", "Justfile", ".justfile");
            case "task" -> repository.firstIn(folder, "Taskfile.yml", "Taskfile.yaml");
            default -> repository.firstIn(folder, "GNUmakefile", "makefile", "Makefile");
        };
    }

    static Map<String, Recipe> parse(String path, RepositoryIndex repository) {
        if (RepositoryPaths.name(path).startsWith("Taskfile")) {
            return parseTaskfile(repository.document(path));
        }
        var text = new StringBuilder(repository.text(path));
        INCLUDE.matcher(repository.text(path))
                .results()
                .limit(20)
                .forEach(include -> text.append('\n')
                        .append(repository.text(
                                RepositoryPaths.resolve(RepositoryPaths.parent(path), include.group(1)))));
        return parseRules(text.toString(), path.endsWith("ustfile"));
    }

    private static Map<String, Recipe> parseRules(String text, boolean just) {
        Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make", "CC", "cc", "CXX", "g++"));
        List<String> lines = text.replace("\\\n", " ")
                .lines()
                .filter(line -> line.length() < MAX_LINE_LENGTH)
                .toList();
        lines.stream()
                .map(VARIABLE::matcher)
                .filter(Matcher::matches)
                .forEach(line ->
                        variables.putIfAbsent(line.group(1), line.group(2).replaceAll("^\"|\"$| #.*", "")));
        Map<String, Recipe> recipes = new HashMap<>();
        List<Recipe> current = new ArrayList<>();
        for (String line : lines) {
            Matcher rule = RULE.matcher(line);
            if (line.startsWith("\t") || (just && line.startsWith(" "))) {
                String command = expandVariables(line.strip(), variables).replace("$$", "$");
                current.forEach(recipe -> recipe.lines()
                        .add(command.replaceFirst("^@?-(.*)", "$1 || true").replaceFirst("^[@+]+", "")));
            } else if (!VARIABLE.matcher(line).matches() && rule.matches()) {
                current.clear();
                List<String> names = List.of(
                        expandVariables(rule.group(1), variables).strip().split("\\s+", -1));
                for (String name : names.subList(0, just ? 1 : Math.min(names.size(), 50))) {
                    Recipe recipe =
                            recipes.computeIfAbsent(name, key -> new Recipe(new ArrayList<>(), new ArrayList<>()));
                    recipe.prerequisites()
                            .addAll(List.of(expandVariables(rule.group(2), variables)
                                    .strip()
                                    .split("[\\s()]+", -1)));
                    Optional.ofNullable(rule.group(3)).ifPresent(recipe.lines()::add);
                    current.add(recipe);
                    if (!name.startsWith(".")) {
                        recipes.putIfAbsent(
                                DEFAULT, new Recipe(List.of(variables.getOrDefault(".DEFAULT_GOAL", name)), List.of()));
                    }
                }
            }
        }
        return recipes;
    }

    private static Map<String, Recipe> parseTaskfile(JsonNode taskfile) {
        Map<String, Recipe> recipes = new HashMap<>(Map.of(DEFAULT, new Recipe(List.of("default"), List.of())));
        taskfile.path("tasks").forEachEntry((name, task) -> {
            List<String> prerequisites = new ArrayList<>(DocumentParser.texts(task.path("deps")));
            List<String> lines = new ArrayList<>(DocumentParser.texts(task.isObject() ? task.path("cmd") : task));
            for (JsonNode command : task.path("cmds")) {
                prerequisites.add(text(command.path("task")));
                lines.add(text(command) + text(command.path("cmd")));
            }
            if (task.has("dir")) {
                lines.replaceAll(line -> "cd %s\n%s".formatted(ShellScriptParser.quote(text(task.path("dir"))), line));
            }
            recipes.put(name, new Recipe(prerequisites, lines));
        });
        return recipes;
    }

    /** Expands only a few times, because a variable may refer to itself. */
    private static String expandVariables(String line, Map<String, String> variables) {
        String text = line;
        for (int round = 0; round < 3 && text.length() < MAX_LINE_LENGTH; round++) {
            text = VARIABLE_REFERENCE
                    .matcher(text)
                    .replaceAll(use -> Matcher.quoteReplacement(
                            variables.getOrDefault(use.group(use.group(1) == null ? 2 : 1), use.group())));
        }
        return text.substring(0, Math.min(text.length(), MAX_LINE_LENGTH));
    }
}
