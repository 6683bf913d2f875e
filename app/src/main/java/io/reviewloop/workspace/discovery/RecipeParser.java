package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.DocumentParser.texts;

import io.reviewloop.workspace.Makefile;
import io.reviewloop.workspace.Makefile.Recipe;
import io.reviewloop.workspace.ShellWords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the targets of a Makefile, a justfile or a Taskfile. */
final class RecipeParser {

    /** The name under which the default target is kept. */
    static final String DEFAULT = "";

    private static final Pattern VARIABLE_REFERENCE = Pattern.compile("\\$[({]([\\w.-]+)[)}]|\\{\\{ *\\.?(\\w+) *}}");
    private static final Pattern INCLUDE = Pattern.compile("(?m)^-?include +([\\w./-]+)$");
    private static final int MAX_LINE_LENGTH = 4000;

    private RecipeParser() {}

    /** The file that the program would read in this folder. */
    static Optional<String> fileOf(String program, String folder, RepositoryIndex repository) {
        return switch (program) {
            case "just" -> repository.firstIn(folder, "justfile", "Justfile", ".justfile");
            case "task" -> repository.firstIn(folder, "Taskfile.yml", "Taskfile.yaml");
            default -> repository.firstIn(folder, Makefile.FILE_NAMES.toArray(String[]::new));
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
                .map(include -> RepositoryPaths.resolve(RepositoryPaths.parent(path), include.group(1)))
                .forEach(included -> text.append('\n').append(repository.text(included)));
        return parseRules(text.toString(), path.endsWith("ustfile"));
    }

    private static Map<String, Recipe> parseRules(String text, boolean just) {
        Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make", "CC", "cc", "CXX", "g++"));
        Stream<String> lines = Makefile.logicalLines(text).filter(line -> line.length() < MAX_LINE_LENGTH);
        var makefile = new Makefile(lines.toList(), just);
        makefile.forEachAssignment((name, value) -> variables.putIfAbsent(name, value.replaceAll("^\"|\"$| #.*", "")));
        UnaryOperator<String> expand = line -> expandVariables(line, variables).strip();
        Map<String, Recipe> recipes = makefile.recipes(
                targets -> Stream.of(expand.apply(targets).split("\\s+"))
                        .limit(just ? 1 : 50)
                        .toList(),
                prerequisites -> List.of(expand.apply(prerequisites).split("[\\s()]+")));
        for (Recipe recipe : recipes.values()) {
            recipe.lines()
                    .replaceAll(line -> Makefile.toShell(expand.apply(line).replace("$$", "$")));
        }
        Optional<String> first =
                recipes.keySet().stream().filter(name -> !name.startsWith(".")).findFirst();
        first.map(name -> variables.getOrDefault(".DEFAULT_GOAL", name))
                .ifPresent(goal -> recipes.putIfAbsent(DEFAULT, new Recipe(List.of(goal), List.of())));
        return recipes;
    }

    private static Map<String, Recipe> parseTaskfile(JsonNode taskfile) {
        Map<String, Recipe> recipes = new HashMap<>(Map.of(DEFAULT, new Recipe(List.of("default"), List.of())));
        taskfile.path("tasks").forEachEntry((name, task) -> {
            List<String> prerequisites = new ArrayList<>(texts(task.path("deps")));
            List<String> lines = new ArrayList<>(texts(task.isObject() ? task.path("cmd") : task));
            for (JsonNode command : task.path("cmds")) {
                prerequisites.add(text(command.path("task")));
                lines.add(text(command) + text(command.path("cmd")));
            }
            if (task.has("dir")) {
                lines.replaceAll(line -> "cd %s\n%s".formatted(ShellWords.quoteIfNeeded(text(task.path("dir"))), line));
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
