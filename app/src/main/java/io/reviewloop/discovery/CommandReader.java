package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.text;

import io.reviewloop.discovery.Activity.Kind;
import io.reviewloop.discovery.Recipes.Recipe;
import io.reviewloop.discovery.Shell.Call;
import io.reviewloop.model.Language;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Works out what shell text does, by following the package scripts, targets and script files that it calls. */
final class CommandReader {
    /** A statement of the text, with all that it does. */
    record Line(String text, List<Activity> activities) {}

    private record Text(String script, String folder, Map<String, String> env) {}

    /** Where a call stands. {@code followed} keeps scripts that call each other from being read without end. */
    private record Place(String folder, int depth, boolean conditional, Set<String> followed) {
        Place inside(String other) {
            return new Place(other, depth + 1, conditional, followed);
        }

        boolean follows(String script) {
            return depth < DEEPEST && followed.size() < MOST_FOLLOWED && followed.add(folder + " " + script);
        }

        Activity doing(Kind kind, Optional<Language> language, List<String> words) {
            return new Activity(kind, language, words, folder, depth > 0, conditional);
        }
    }

    /** Stands for the program of a task that runs in every member of a workspace. */
    static final String IN_EVERY_MEMBER = "(each)";

    private static final int DEEPEST = 12;
    private static final int MOST_FOLLOWED = 200;
    private static final int MOST_CALLS = 200_000;
    private static final Optional<Language> JAVASCRIPT = Optional.of(Language.JAVASCRIPT);
    private static final String NODE_FOLDER = "--prefix|-C|--dir|--cwd";
    private static final String NODE_MEMBER = "--filter|-F|--workspace|--scope";
    private static final Pattern EVERY_MEMBER = Pattern.compile("-r|--recursive|-ws|--workspaces|workspaces");
    private static final Pattern SCRIPT_FOLDER =
            Pattern.compile("dirname|BASH_SOURCE|show-toplevel|(?i:root|base|top)");

    /** A package script runs without -e and pipefail, so it ends as its last program does. */
    private static final Pattern LOSES_EXIT_CODE =
            Pattern.compile("(?:;|\\|) *(?:tee|cat|head|tail|sed|rm|rimraf|echo|true|exit 0)\\b[^;&|]*$");
    /** Runners whose failures a build sees in their output, whatever the exit code. */
    private static final Pattern REPORTS_FAILURES = Pattern.compile("\\b(?:jest|vitest|mocha|tape)\\b| --test\\b");

    private final Repository repository;
    private final Map<String, Map<String, Recipe>> recipes = new HashMap<>();
    private final Map<Text, List<Line>> read = new HashMap<>();
    private int calls;

    CommandReader(Repository repository) {
        this.repository = repository;
    }

    List<Line> lines(Step step) {
        return read.computeIfAbsent(
                new Text(step.script(), step.folder(), step.env()),
                key -> lines(step.script(), new Place(step.folder(), 0, false, new HashSet<>()), step.env()));
    }

    List<Activity> activities(String script, String folder) {
        return flat(lines(new Step(script, folder)));
    }

    /** Whether make, just or task has this target in the folder. */
    boolean hasTarget(String program, String folder, String target) {
        return Recipes.fileOf(program, folder, repository)
                .filter(file -> recipesIn(file).containsKey(target))
                .isPresent();
    }

    private List<Line> lines(String script, Place start) {
        return lines(script, start, Map.of());
    }

    private List<Line> lines(String script, Place start, Map<String, String> env) {
        var variables = new Variables(env);
        List<Line> lines = new ArrayList<>();
        Deque<String> earlier = new ArrayDeque<>();
        String folder = start.folder();
        for (Shell.Statement statement : Shell.parse(script)) {
            List<Activity> done = new ArrayList<>();
            for (Call call : statement.calls()) {
                List<String> words = variables.fill(call);
                if (words.get(0).matches("cd|pushd")
                        && words.size() > 1
                        && !words.get(1).equals("-")) {
                    earlier.push(folder);
                    // A script's first cd usually finds the top of its project from its own path.
                    String target = Folders.resolve(folder, words.get(1));
                    folder = SCRIPT_FOLDER.matcher(target).find() && target.contains("$") ? folder : target;
                } else if (words.get(0).matches("cd|popd") && !earlier.isEmpty()) {
                    folder = earlier.pop();
                }
                var place = new Place(
                        folder,
                        start.depth(),
                        start.conditional() || call.conditional(),
                        start.depth() == 0 ? new HashSet<>() : start.followed());
                activities(words, place).forEach(activity -> done.add(judged(activity, call)));
            }
            lines.add(new Line(statement.text(), done));
        }
        return lines;
    }

    private static Activity judged(Activity activity, Call call) {
        if (call.unheeded() && activity.is(Kind.TEST, Kind.LINT)) {
            return activity.as(Kind.NEEDLESS);
        }
        boolean writes = call.writes()
                || (activity.line().startsWith("tee ") && activity.line().contains("GITHUB_ENV"));
        return writes && activity.is(Kind.NOTHING) ? activity.as(Kind.BUILD) : activity;
    }

    private List<Activity> activities(List<String> written, Place from) {
        List<String> call = Arguments.unwrapped(written);
        if (call.isEmpty()) {
            return List.of(from.doing(Kind.NOTHING, Optional.empty(), written));
        }
        if (++calls > MOST_CALLS) {
            // What was not read may do anything, so the command must not be taken.
            return List.of(from.doing(Kind.PUBLISH, Optional.empty(), written));
        }
        List<String> words = Arguments.named(call);
        Place place =
                new Place(folderOf(written, words, from.folder()), from.depth(), from.conditional(), from.followed());
        Optional<Programs.Rule> rule = Programs.ruleFor(words);
        String file = Folders.resolve(place.folder(), call.get(0));
        boolean known = rule.filter(each -> each.kind() != Kind.UNKNOWN).isPresent();
        if (call.get(0).contains("/")
                && !call.get(0).startsWith("/")
                && isShellScript(file)
                && (!known
                        || rule.orElseThrow().language().isEmpty()
                        || words.get(0).equals("lint"))) {
            return scriptFile(file, words, place);
        }
        if (known && !(words.get(0).equals("test") && call.get(0).contains("/"))) {
            Activity activity =
                    place.doing(rule.orElseThrow().kind(), rule.orElseThrow().language(), words);
            return activity.is(Kind.INSTALL) && activity.language().equals(JAVASCRIPT)
                    ? installHooks(activity, place)
                    : List.of(activity);
        }
        return switch (words.get(0)) {
            case "npm", "pnpm", "yarn", "bun", "nr", "turbo", "lerna", "nx" -> packageManager(words, place);
            case "npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently" -> scriptRunner(words, place);
            case "make", "gmake", "just", "task" -> targets(words, place);
            case "composer" -> composer(words, place);
            case "sh", "bash", "zsh", "source", "." -> shell(words, place);
            default ->
                words.size() > 2 && String.join(" ", words.subList(0, 2)).equals("node --run")
                        ? packageScript(words.get(2), place)
                        : List.of(byName(call, rule.flatMap(Programs.Rule::language), place));
        };
    }

    /** The folder that an option such as --prefix or --manifest-path sends the program to. */
    private static String folderOf(List<String> written, List<String> words, String folder) {
        Optional<String> named = switch (words.get(0)) {
            case "npm", "pnpm", "yarn", "bun" -> Arguments.value(words, NODE_FOLDER);
            case "make", "gmake", "go" -> Arguments.value(words, "-C|--directory");
            case "cargo" -> Arguments.value(words, "--manifest-path").map(Folders::parent);
            case "mvn", "mvnw" ->
                Arguments.value(words, "-f|--file").map(pom -> pom.endsWith(".xml") ? Folders.parent(pom) : pom);
            case "gradle", "gradlew" -> Arguments.value(words, "-p|--project-dir");
            case "composer" -> Arguments.value(words, "-d|--working-dir");
            case "bazel", "bazelisk" ->
                Arguments.operands(words, "").stream()
                        .skip(1)
                        .findFirst()
                        .map(target -> target.replaceFirst("(:|\\.\\.\\.).*", ""));
            case "ant" -> Arguments.value(words, "-f|-buildfile").map(Folders::parent);
            case "swift" -> Arguments.value(words, "--package-path");
            case "ctest" -> Arguments.value(words, "--test-dir");
            default ->
                written.get(0).matches("uv|poetry")
                        ? Arguments.value(written, "--directory|--project")
                        : Optional.empty();
        };
        return named.map(path -> Folders.resolve(folder, path)).orElse(folder);
    }

    /** An unknown program is judged by its name and its first arguments: "node test/run.js", "./x.py test". */
    private Activity byName(List<String> call, Optional<Language> language, Place place) {
        List<String> operands = Arguments.operands(call, "");
        boolean local = call.get(0).contains("/") || call.get(0).startsWith("$");
        String name = Stream.concat(Stream.of(call.get(0)), operands.stream().limit(language.isPresent() ? 2 : 1))
                .filter(word -> !word.contains(" ") && (local || language.isPresent() || !word.contains("/")))
                .map(word -> language.isPresent() ? word : telling(word))
                .reduce("", (all, word) -> all + " " + word);
        Kind kind = Programs.kindOfName(name);
        // A program that lies inside a nested project belongs to that project.
        String folder = Folders.upwards(Folders.parent(Folders.resolve(place.folder(), call.get(0)))).stream()
                .filter(above -> Folders.contains(place.folder(), above)
                        && !repository.projectsAt(above).isEmpty())
                .findFirst()
                .filter(above -> language.isEmpty())
                .orElse(place.folder());
        return place.doing(kind == Kind.LINT && language.isEmpty() ? Kind.UNKNOWN : kind, language, call)
                .in(folder);
    }

    /** The part of a program's path that tells its purpose. A helper in a test folder is not a test. */
    private static String telling(String path) {
        String name = Folders.name(path);
        return name.matches("(run|runner|all|main|index|run[-_]?all)(\\.\\w+)?")
                ? Folders.name(Folders.parent(path))
                : name;
    }

    private boolean isShellScript(String file) {
        return repository.has(file)
                && !Folders.name(file).matches("mvnw|gradlew|configure")
                && (file.endsWith(".sh")
                        || repository.text(file).lines().limit(1).anyMatch(line -> line.matches("#!.*sh\\b.*")));
    }

    private List<Activity> shell(List<String> words, Place place) {
        Optional<String> inline = Arguments.value(words, "-\\w*c");
        if (inline.isPresent()) {
            return place.follows(inline.get()) ? flat(lines(inline.get(), place.inside(place.folder()))) : List.of();
        }
        List<String> operands = Arguments.operands(words, "-\\w*o");
        if (operands.isEmpty()) {
            // As in "curl … | sh".
            return List.of(place.doing(Kind.CHANGES_MACHINE, Optional.empty(), words));
        }
        return scriptFile(Folders.resolve(place.folder(), operands.get(0)), operands, place);
    }

    private List<Activity> scriptFile(String file, List<String> words, Place place) {
        if (!place.follows(file)) {
            return List.of();
        }
        String name = telling(file) + " " + String.join(" ", Arguments.operands(words, ""));
        List<Activity> done = flat(lines(Variables.located(repository.text(file), file), place.inside(place.folder())));
        // A script that branches on its arguments does only what they ask for.
        if (words.size() > 1 && !Set.of(Kind.TEST, Kind.UNKNOWN, Kind.BUILD).contains(Programs.kindOfName(name))) {
            done = done.stream().filter(activity -> !activity.conditional()).toList();
        }
        return named(name, done, Optional.empty(), place);
    }

    private List<Activity> targets(List<String> words, Place place) {
        List<String> names = Arguments.operands(words, "-C|-f|--directory|--file").stream()
                .filter(name -> !name.matches("\\d+|\\$.*"))
                .limit(words.get(0).equals("just") ? 1 : 20)
                .toList();
        Map<String, Recipe> known = Arguments.value(words, "-f|--file")
                .map(file -> Folders.resolve(place.folder(), file))
                .or(() -> Recipes.fileOf(words.get(0), place.folder(), repository))
                .map(this::recipesIn)
                .orElse(Map.of());
        List<Activity> done = new ArrayList<>();
        for (String name : names.isEmpty() ? List.of(Recipes.DEFAULT) : names) {
            List<Activity> recipe = recipe(name, known, place);
            if (name.equals("install") && recipe.isEmpty()) {
                // A generated Makefile installs into the system.
                done.add(place.doing(Kind.CHANGES_MACHINE, Optional.empty(), words));
            }
            // "make check" is the GNU name for running the tests.
            boolean tests = name.equals("check") && !Activity.any(recipe, Kind.LINT);
            done.addAll(named(tests ? "test" : name, recipe, Optional.empty(), place));
        }
        return done;
    }

    private List<Activity> recipe(String name, Map<String, Recipe> known, Place place) {
        Recipe recipe = known.get(name);
        List<Activity> done = new ArrayList<>();
        if (recipe != null && place.follows("target " + name)) {
            Place inside = place.inside(place.folder());
            for (String need : recipe.needs()) {
                if (!need.isEmpty() && known.containsKey(need)) {
                    List<Activity> needed = recipe(need, known, inside);
                    done.addAll(
                            name.isEmpty() || need.matches("tests?")
                                    ? named(need, needed, Optional.empty(), inside)
                                    : needed);
                }
            }
            recipe.lines().forEach(line -> done.addAll(flat(lines(line, inside))));
        }
        return done;
    }

    private Map<String, Recipe> recipesIn(String file) {
        return recipes.computeIfAbsent(file, key -> Recipes.in(file, repository));
    }

    private List<Activity> packageManager(List<String> words, Place place) {
        boolean monorepoTool = words.get(0).matches("turbo|lerna|nx");
        String member =
                NODE_MEMBER + (words.get(0).equals("npm") ? "|-w" : words.get(0).equals("yarn") ? "|workspace" : "");
        List<String> operands =
                Arguments.operands(words, NODE_FOLDER + "|--concurrency|--exclude|--include|" + member).stream()
                        .dropWhile(word ->
                                word.matches("run|run-script|workspaces?|foreach|run-many|affected|exec|recursive"))
                        .toList();
        if (monorepoTool && !Arguments.values(words, "--targets?").isEmpty()) {
            operands = List.of(
                    String.join(",", Arguments.values(words, "--targets?")).split(",", -1));
        }
        if (operands.isEmpty()) {
            return List.of(place.doing(Kind.UNKNOWN, JAVASCRIPT, words));
        }
        String name = operands.get(0).equals("t") ? "test" : operands.get(0);
        if (name.matches("install|ci|i|focus")) {
            return installHooks(place.doing(Kind.INSTALL, JAVASCRIPT, words), place);
        }
        List<String> members = Arguments.values(words, member).stream()
                .flatMap(filter -> NodeProjects.matching(filter, place.folder(), repository).stream())
                .toList();
        if (members.isEmpty()
                && (monorepoTool
                        || !Arguments.values(words, member).isEmpty()
                        || words.stream().anyMatch(EVERY_MEMBER.asMatchPredicate()))) {
            return (monorepoTool ? operands : List.of(name))
                    .stream()
                            .flatMap(task -> inEveryMember(task, place).stream())
                            .toList();
        }
        List<Activity> done = new ArrayList<>();
        for (String folder : members.isEmpty() ? List.of(packageAround(place.folder())) : members) {
            var there = new Place(folder, place.depth(), place.conditional(), place.followed());
            if (NodeProjects.scripts(folder, repository).has(name)) {
                done.addAll(packageScript(name, there));
            } else if (folder.contains("$")) {
                done.addAll(named(name, List.of(), JAVASCRIPT, there));
            } else if (words.get(0).equals("npm") && !words.contains("exec")) {
                done.add(there.doing(
                        name.matches("config|set|link|rebuild") ? Kind.INSTALL : Kind.NEEDLESS, JAVASCRIPT, words));
            } else if (!name.matches("test|.*:.*") && there.follows("program " + name)) {
                // pnpm, Yarn and Bun also run the programs of installed packages.
                activities(words.subList(Math.max(1, words.indexOf(name)), words.size()), there)
                        .forEach(activity ->
                                done.add(activity.language().isEmpty() ? activity.of(Language.JAVASCRIPT) : activity));
            }
        }
        return done;
    }

    private String packageAround(String folder) {
        return folder.contains("$")
                ? folder
                : repository
                        .projectAround(folder, Language.JAVASCRIPT)
                        .map(Project::folder)
                        .orElse(folder);
    }

    /** What the members' scripts may do that is harmful, and the task's purpose for the workspace as a whole. */
    private List<Activity> inEveryMember(String task, Place place) {
        List<Activity> done = new ArrayList<>();
        done.add(place.doing(Programs.kindOfName(task), JAVASCRIPT, List.of(IN_EVERY_MEMBER, task)));
        for (Project project : repository.projectsBelow(place.folder())) {
            if (project.ecosystem() == Ecosystem.NODE
                    && !project.folder().equals(place.folder())
                    && NodeProjects.scripts(project.folder(), repository).has(task)) {
                packageScript(task, new Place(project.folder(), place.depth() + 1, true, place.followed())).stream()
                        .filter(activity -> activity.is(Kind.PUBLISH, Kind.CHANGES_MACHINE))
                        .forEach(done::add);
            }
        }
        return done;
    }

    private List<Activity> scriptRunner(List<String> words, Place place) {
        List<Activity> done = new ArrayList<>();
        for (String operand : Arguments.operands(words, "-n|--names|-c")) {
            String name = operand.replaceFirst("^(npm|pnpm|yarn):", "");
            List<String> scripts = NodeProjects.scripts(place.folder(), repository).propertyNames().stream()
                    .filter(script -> name.contains("*")
                            ? script.startsWith(name.substring(0, name.indexOf('*')))
                            : script.equals(name.split(" ", -1)[0]))
                    .toList();
            scripts.forEach(script -> done.addAll(packageScript(script, place)));
            if (scripts.isEmpty() && place.follows(operand)) {
                done.addAll(flat(lines(operand, place.inside(place.folder()))));
            }
        }
        return done;
    }

    private List<Activity> packageScript(String name, Place place) {
        if (!place.follows("script " + name)) {
            return List.of();
        }
        JsonNode scripts = NodeProjects.scripts(place.folder(), repository);
        List<Activity> done = Stream.of("pre" + name, name, "post" + name)
                .flatMap(script -> flat(lines(text(scripts.path(script)), place.inside(place.folder()))).stream())
                .toList();
        String main = text(scripts.path(name));
        List<Activity> all = main.isBlank() ? done : named(name, done, JAVASCRIPT, place);
        return LOSES_EXIT_CODE.matcher(main).find()
                        && !REPORTS_FAILURES.matcher(main).find()
                ? all.stream()
                        .map(activity -> activity.is(Kind.TEST) ? activity.as(Kind.NEEDLESS) : activity)
                        .toList()
                : all;
    }

    /** An install runs some of the package's scripts by itself. */
    private List<Activity> installHooks(Activity install, Place place) {
        return Stream.concat(
                        Stream.of(install),
                        Stream.of("install", "prepare")
                                .flatMap(hook ->
                                        packageScript(
                                                hook,
                                                new Place(place.folder(), place.depth() + 1, true, place.followed()))
                                                .stream())
                                .filter(activity -> activity.is(Kind.PUBLISH, Kind.CHANGES_MACHINE, Kind.SERVICE)))
                .toList();
    }

    private List<Activity> composer(List<String> words, Place place) {
        String name = Arguments.operands(words, "-d|--working-dir").stream()
                .filter(word -> !word.matches("run|run-script"))
                .findFirst()
                .orElse("");
        List<String> commands = Documents.texts(repository
                .document(Folders.child(place.folder(), "composer.json"))
                .path("scripts")
                .path(name));
        if (commands.isEmpty() || !place.follows("composer " + name)) {
            return List.of(place.doing(Kind.NEEDLESS, Optional.empty(), words));
        }
        String script = String.join("\n", commands)
                .replaceAll("(?m)^@(?=php |composer )", "")
                .replaceAll("(?m)^@", "composer ");
        return named(name, flat(lines(script, place.inside(place.folder()))), Optional.of(Language.PHP), place);
    }

    /** Adds what a script's name says to what its content shows. Known content counts for more than the name. */
    private static List<Activity> named(String name, List<Activity> done, Optional<Language> language, Place place) {
        Kind kind = Programs.kindOfName(name);
        List<String> words = List.of("(" + name.strip() + ")");
        if (kind == Kind.NEEDLESS || kind == Kind.BROWSER) {
            return Stream.concat(
                            Stream.of(place.doing(kind, language, words)),
                            done.stream().filter(activity -> activity.is(Kind.PUBLISH)))
                    .toList();
        }
        boolean opaque = done.isEmpty()
                || Activity.any(done, Kind.UNKNOWN)
                || (name.equals("test") && Activity.any(done, Kind.BROWSER));
        boolean shown = Activity.any(done, Kind.TEST) || (kind != Kind.TEST && Activity.any(done, Kind.LINT));
        Optional<Language> likely = language.or(() -> done.stream()
                .filter(activity -> activity.is(Kind.UNKNOWN, Kind.BUILD))
                .flatMap(activity -> activity.language().stream())
                .reduce((earlier, later) -> later));
        return shown || !opaque
                ? done
                : Stream.concat(done.stream(), Stream.of(place.doing(kind, likely, words)))
                        .toList();
    }

    private static List<Activity> flat(List<Line> lines) {
        return lines.stream().flatMap(line -> line.activities().stream()).toList();
    }
}
