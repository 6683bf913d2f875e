package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the targets of a Makefile, a justfile or a Taskfile. */
final class Recipes {
    /** Each line runs in a shell of its own, after the targets that the recipe needs. */
    record Recipe(List<String> needs, List<String> lines) {}

    /** The name under which the default target is kept. */
    static final String DEFAULT = "";

    private static final Pattern VARIABLE = Pattern.compile("(?:export +)?([\\w.-]+) *[:?+]*= *(.*)");
    private static final Pattern RULE = Pattern.compile("@?([^\\s:#][^:#]*)::?(?!=)([^#;]*)(?:;(.*)|#.*)?");
    private static final Pattern USE = Pattern.compile("\\$[({]([\\w.-]+)[)}]|\\{\\{ *\\.?(\\w+) *}}");
    private static final Pattern INCLUDE = Pattern.compile("(?m)^-?include +([\\w./-]+)$");
    private static final int LONGEST_LINE = 4000;

    private Recipes() {}

    /** The file that the program would read in this folder. */
    static Optional<String> fileOf(String program, String folder, Repository repository) {
        return switch (program) {
            case "just" -> repository.firstIn(folder, "justfile", "Justfile", ".justfile");
            case "task" -> repository.firstIn(folder, "Taskfile.yml", "Taskfile.yaml");
            default -> repository.firstIn(folder, "GNUmakefile", "makefile", "Makefile");
        };
    }

    static Map<String, Recipe> in(String path, Repository repository) {
        if (Folders.name(path).startsWith("Taskfile")) {
            return tasks(repository.document(path));
        }
        var text = new StringBuilder(repository.text(path));
        INCLUDE.matcher(repository.text(path))
                .results()
                .limit(20)
                .forEach(include -> text.append('\n')
                        .append(repository.text(Folders.resolve(Folders.parent(path), include.group(1)))));
        return rules(text.toString(), path.endsWith("ustfile"));
    }

    private static Map<String, Recipe> rules(String text, boolean just) {
        Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make", "CC", "cc", "CXX", "g++"));
        List<String> lines = text.replace("\\\n", " ")
                .lines()
                .filter(line -> line.length() < LONGEST_LINE)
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
                String command = expanded(line.strip(), variables).replace("$$", "$");
                current.forEach(recipe -> recipe.lines()
                        .add(command.replaceFirst("^@?-(.*)", "$1 || true").replaceFirst("^[@+]+", "")));
            } else if (!VARIABLE.matcher(line).matches() && rule.matches()) {
                current.clear();
                List<String> names =
                        List.of(expanded(rule.group(1), variables).strip().split("\\s+", -1));
                for (String name : names.subList(0, just ? 1 : Math.min(names.size(), 50))) {
                    Recipe recipe =
                            recipes.computeIfAbsent(name, key -> new Recipe(new ArrayList<>(), new ArrayList<>()));
                    recipe.needs()
                            .addAll(List.of(
                                    expanded(rule.group(2), variables).strip().split("[\\s()]+", -1)));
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

    private static Map<String, Recipe> tasks(JsonNode taskfile) {
        Map<String, Recipe> recipes = new HashMap<>(Map.of(DEFAULT, new Recipe(List.of("default"), List.of())));
        taskfile.path("tasks").forEachEntry((name, task) -> {
            List<String> needs = new ArrayList<>(Documents.texts(task.path("deps")));
            List<String> lines = new ArrayList<>(Documents.texts(task.isObject() ? task.path("cmd") : task));
            for (JsonNode command : task.path("cmds")) {
                needs.add(text(command.path("task")));
                lines.add(text(command) + text(command.path("cmd")));
            }
            if (task.has("dir")) {
                lines.replaceAll(line -> "cd %s\n%s".formatted(Shell.quote(text(task.path("dir"))), line));
            }
            recipes.put(name, new Recipe(needs, lines));
        });
        return recipes;
    }

    /** A few rounds only, because a variable may refer to itself. */
    private static String expanded(String line, Map<String, String> variables) {
        String text = line;
        for (int round = 0; round < 3 && text.length() < LONGEST_LINE; round++) {
            text = USE.matcher(text)
                    .replaceAll(use -> Matcher.quoteReplacement(
                            variables.getOrDefault(use.group(use.group(1) == null ? 2 : 1), use.group())));
        }
        return text.substring(0, Math.min(text.length(), LONGEST_LINE));
    }
}
