package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.CommandActivity.anyOfKind;
import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.RepositoryPaths.parent;
import static io.reviewloop.workspace.discovery.RepositoryPaths.resolve;
import static io.reviewloop.workspace.discovery.ShellArgumentParser.operands;
import static io.reviewloop.workspace.discovery.ShellArgumentParser.optionValue;
import static io.reviewloop.workspace.discovery.ShellArgumentParser.optionValues;

import io.reviewloop.platform.Lists;
import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.Makefile.Recipe;
import io.reviewloop.workspace.build.ShellCommand.Role;
import io.reviewloop.workspace.discovery.CommandActivity.Kind;
import io.reviewloop.workspace.discovery.ShellScriptParser.Call;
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
final class CommandAnalyzer {
    record Line(String text, List<CommandActivity> activities) {}

    private record CacheKey(String script, String folder, Map<String, String> env) {}

    /** The context of a call. {@code followed} prevents endless recursion between scripts that call each other. */
    private record CallSite(String folder, int depth, boolean conditional, Set<String> followed) {
        CallSite nested() {
            return new CallSite(folder, depth + 1, conditional, followed);
        }

        CallSite in(String other) {
            return new CallSite(other, depth, conditional, followed);
        }

        /** For a script that runs only in some cases. */
        CallSite optionalIn(String other) {
            return new CallSite(other, depth + 1, true, followed);
        }

        boolean tryFollow(String script) {
            return depth < MAX_DEPTH && followed.size() < MAX_FOLLOWED_SCRIPTS && followed.add(folder + " " + script);
        }

        CommandActivity toActivity(Kind kind, List<String> words) {
            return toActivity(kind, Optional.empty(), words);
        }

        CommandActivity toActivity(Kind kind, Optional<Language> language, List<String> words) {
            return new CommandActivity(kind, language, words, folder, depth > 0, conditional);
        }
    }

    /** The placeholder program name for a task that runs in every member of a workspace. */
    static final String IN_EVERY_MEMBER = "(each)";

    private static final int MAX_DEPTH = 12;
    private static final int MAX_FOLLOWED_SCRIPTS = 200;
    private static final int MAX_CALLS = 200_000;
    private static final Optional<Language> JAVASCRIPT = Optional.of(Language.JAVASCRIPT);
    private static final String NODE_FOLDER = "--prefix|-C|--dir|--cwd";
    private static final String NODE_MEMBER = "--filter|-F|--workspace|--scope";
    private static final Pattern EVERY_MEMBER = Pattern.compile("-r|--recursive|-ws|--workspaces|workspaces");
    private static final Pattern SCRIPT_FOLDER =
            Pattern.compile("dirname|BASH_SOURCE|show-toplevel|(?i:root|base|top)");

    /** A package script runs without -e and pipefail, so its exit code is that of its last program. */
    private static final Pattern LOSES_EXIT_CODE =
            Pattern.compile("(?:;|\\|) *(?:tee|cat|head|tail|sed|rm|rimraf|echo|true|exit 0)\\b[^;&|]*$");
    /** Test runners whose failures a build detects in their output, whatever the exit code. */
    private static final Pattern REPORTS_FAILURES = Pattern.compile("\\b(?:jest|vitest|mocha|tape)\\b| --test\\b");

    private final RepositoryIndex repository;
    private final Map<String, Map<String, Recipe>> recipes = new HashMap<>();
    private final Map<CacheKey, List<Line>> cache = new HashMap<>();
    private int calls;

    CommandAnalyzer(RepositoryIndex repository) {
        this.repository = repository;
    }

    List<Line> lines(ScriptStep step) {
        return cache.computeIfAbsent(
                new CacheKey(step.script(), step.folder(), step.env()),
                key -> lines(step.script(), new CallSite(step.folder(), 0, false, new HashSet<>()), step.env()));
    }

    List<CommandActivity> activities(String script, String folder) {
        return flatten(lines(new ScriptStep(script, folder)));
    }

    DiscoveredJob.Task setupTask(ScriptStep step) {
        return new DiscoveredJob.Task(step, Role.SETUP, activities(step.script(), step.folder()), List.of());
    }

    boolean hasTarget(String program, String folder, String target) {
        return RecipeParser.fileOf(program, folder, repository)
                .filter(file -> recipesIn(file).containsKey(target))
                .isPresent();
    }

    private List<CommandActivity> follow(String script, CallSite site) {
        return flatten(lines(script, site.nested(), Map.of()));
    }

    private List<Line> lines(String script, CallSite start, Map<String, String> env) {
        var variables = new ShellVariableResolver(env);
        List<Line> lines = new ArrayList<>();
        Deque<String> previous = new ArrayDeque<>();
        String folder = start.folder();
        for (ShellScriptParser.Statement statement : ShellScriptParser.parse(script)) {
            List<CommandActivity> found = new ArrayList<>();
            for (Call call : statement.calls()) {
                List<String> words = variables.substitute(call);
                String program = words.get(0);
                if (program.matches("cd|pushd")
                        && words.size() > 1
                        && !words.get(1).equals("-")) {
                    previous.push(folder);
                    // A path computed from the script's own location is usually its project's top, so it is ignored.
                    String target = resolve(folder, words.get(1));
                    folder = SCRIPT_FOLDER.matcher(target).find() && target.contains("$") ? folder : target;
                } else if (program.matches("cd|popd") && !previous.isEmpty()) {
                    folder = previous.pop();
                }
                Set<String> followed = start.depth() == 0 ? new HashSet<>() : start.followed();
                var site = new CallSite(folder, start.depth(), start.conditional() || call.conditional(), followed);
                activities(words, site).forEach(activity -> found.add(adjustForCall(activity, call)));
            }
            lines.add(new Line(statement.text(), found));
        }
        return lines;
    }

    private static CommandActivity adjustForCall(CommandActivity activity, Call call) {
        if (call.failureIgnored() && activity.is(Kind.TEST, Kind.LINT)) {
            return activity.withKind(Kind.IRRELEVANT);
        }
        boolean writes = call.writes() || activity.matches("(?s)tee .*GITHUB_ENV.*");
        return writes && activity.is(Kind.NOTHING) ? activity.withKind(Kind.BUILD) : activity;
    }

    private List<CommandActivity> activities(List<String> written, CallSite from) {
        List<String> call = ShellArgumentParser.withoutWrappers(written);
        if (call.isEmpty()) {
            return List.of(from.toActivity(Kind.NOTHING, written));
        }
        if (++calls > MAX_CALLS) {
            // An unread call could do anything, so classify it as publishing, which rules the command out.
            return List.of(from.toActivity(Kind.PUBLISH, written));
        }
        List<String> words = ShellArgumentParser.withPlainProgramName(call);
        CallSite site = from.in(folderOf(written, words, from.folder()));
        var rule = ProgramClassifier.classify(words);
        Kind kind = rule.map(ProgramClassifier.Classification::kind).orElse(Kind.UNKNOWN);
        Optional<Language> language = rule.flatMap(ProgramClassifier.Classification::language);
        String file = resolve(site.folder(), call.get(0));
        boolean inRepository = call.get(0).contains("/") && !call.get(0).startsWith("/");
        boolean mayBeScript =
                kind == Kind.UNKNOWN || language.isEmpty() || words.get(0).equals("lint");
        if (inRepository && mayBeScript && isShellScript(file)) {
            return scriptFile(file, words, site);
        }
        if (kind != Kind.UNKNOWN && !(words.get(0).equals("test") && call.get(0).contains("/"))) {
            CommandActivity activity = site.toActivity(kind, language, words);
            return kind == Kind.INSTALL && language.equals(JAVASCRIPT)
                    ? installHooks(activity, site)
                    : List.of(activity);
        }
        return switch (words.get(0)) {
            case "npm", "pnpm", "yarn", "bun", "nr", "turbo", "lerna", "nx" -> packageManager(words, site);
            case "npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently" -> scriptRunner(words, site);
            case "make", "gmake", "just", "task" -> targets(words, site);
            case "composer" -> composer(words, site);
            case "sh", "bash", "zsh", "source", "." -> shell(words, site);
            default ->
                words.size() > 2 && String.join(" ", words.subList(0, 2)).equals("node --run")
                        ? packageScript(words.get(2), site)
                        : List.of(classifyByName(call, language, site));
        };
    }

    /** The folder that the program works in, which an option such as --prefix or --manifest-path can change. */
    private static String folderOf(List<String> written, List<String> words, String folder) {
        Optional<String> named = switch (words.get(0)) {
            case "npm", "pnpm", "yarn", "bun" -> optionValue(words, NODE_FOLDER);
            case "make", "gmake", "go" -> optionValue(words, "-C|--directory");
            case "cargo" -> optionValue(words, "--manifest-path").map(RepositoryPaths::parent);
            case "mvn", "mvnw" -> optionValue(words, "-f|--file").map(pom -> pom.endsWith(".xml") ? parent(pom) : pom);
            case "gradle", "gradlew" -> optionValue(words, "-p|--project-dir");
            case "composer" -> optionValue(words, "-d|--working-dir");
            case "bazel", "bazelisk" ->
                operands(words, "").stream()
                        .skip(1)
                        .findFirst()
                        .map(target -> target.replaceFirst("(:|\\.\\.\\.).*", ""));
            case "ant" -> optionValue(words, "-f|-buildfile").map(RepositoryPaths::parent);
            case "swift" -> optionValue(words, "--package-path");
            case "ctest" -> optionValue(words, "--test-dir");
            default ->
                written.get(0).matches("uv|poetry") ? optionValue(written, "--directory|--project") : Optional.empty();
        };
        return named.map(path -> resolve(folder, path)).orElse(folder);
    }

    /** Classifies an unknown program by its name and its first arguments, as in "node test/run.js" or "./x.py test". */
    private CommandActivity classifyByName(List<String> call, Optional<Language> language, CallSite site) {
        List<String> operands = operands(call, "");
        boolean local = call.get(0).contains("/") || call.get(0).startsWith("$");
        String name = Stream.concat(Stream.of(call.get(0)), operands.stream().limit(language.isPresent() ? 2 : 1))
                .filter(word -> !word.contains(" ") && (local || language.isPresent() || !word.contains("/")))
                .map(word -> language.isPresent() ? word : descriptiveName(word))
                .reduce("", (all, word) -> all + " " + word);
        Kind kind = ProgramClassifier.kindOfName(name);
        // A program that lies inside a nested project belongs to that project.
        String folder = RepositoryPaths.selfAndAncestors(parent(resolve(site.folder(), call.get(0)))).stream()
                .filter(above -> RepositoryPaths.contains(site.folder(), above)
                        && !repository.projectsAt(above).isEmpty())
                .findFirst()
                .filter(above -> language.isEmpty())
                .orElse(site.folder());
        return site.toActivity(kind == Kind.LINT && language.isEmpty() ? Kind.UNKNOWN : kind, language, call)
                .withFolder(folder);
    }

    /** The folder describes a program only if its name is generic, because a helper in a test folder is not a test. */
    private static String descriptiveName(String path) {
        String name = RepositoryPaths.name(path);
        return name.matches("(run|runner|all|main|index|run[-_]?all)(\\.\\w+)?")
                ? RepositoryPaths.name(parent(path))
                : name;
    }

    private boolean isShellScript(String file) {
        return repository.has(file)
                && !RepositoryPaths.name(file).matches("mvnw|gradlew|configure")
                && (file.endsWith(".sh")
                        || repository.text(file).lines().limit(1).anyMatch(line -> line.matches("#!.*sh\\b.*")));
    }

    private List<CommandActivity> shell(List<String> words, CallSite site) {
        Optional<String> inline = optionValue(words, "-\\w*c");
        if (inline.isPresent()) {
            return site.tryFollow(inline.get()) ? follow(inline.get(), site) : List.of();
        }
        List<String> operands = operands(words, "-\\w*o");
        if (operands.isEmpty()) {
            // As in "curl … | sh".
            return List.of(site.toActivity(Kind.CHANGES_MACHINE, words));
        }
        return scriptFile(resolve(site.folder(), operands.get(0)), operands, site);
    }

    private List<CommandActivity> scriptFile(String file, List<String> words, CallSite site) {
        if (!site.tryFollow(file)) {
            return List.of();
        }
        String name = descriptiveName(file) + " " + String.join(" ", operands(words, ""));
        List<CommandActivity> found =
                follow(ShellVariableResolver.withScriptFolderResolved(repository.text(file), file), site);
        // A script that branches on its arguments does only what they ask for.
        if (words.size() > 1
                && !Set.of(Kind.TEST, Kind.UNKNOWN, Kind.BUILD).contains(ProgramClassifier.kindOfName(name))) {
            found = found.stream().filter(activity -> !activity.conditional()).toList();
        }
        return named(name, found, Optional.empty(), site);
    }

    private List<CommandActivity> targets(List<String> words, CallSite site) {
        List<String> names = operands(words, "-C|-f|--directory|--file").stream()
                .filter(name -> !name.matches("\\d+|\\$.*"))
                .limit(words.get(0).equals("just") ? 1 : 20)
                .toList();
        Map<String, Recipe> known = optionValue(words, "-f|--file")
                .map(file -> resolve(site.folder(), file))
                .or(() -> RecipeParser.fileOf(words.get(0), site.folder(), repository))
                .map(this::recipesIn)
                .orElse(Map.of());
        List<CommandActivity> found = new ArrayList<>();
        for (String name : names.isEmpty() ? List.of(RecipeParser.DEFAULT) : names) {
            List<CommandActivity> recipe = recipe(name, known, site);
            if (name.equals("install") && recipe.isEmpty()) {
                // A generated Makefile installs into the system.
                found.add(site.toActivity(Kind.CHANGES_MACHINE, words));
            }
            // "make check" is the GNU name for running the tests.
            boolean tests = name.equals("check") && !anyOfKind(recipe, Kind.LINT);
            found.addAll(named(tests ? "test" : name, recipe, Optional.empty(), site));
        }
        return found;
    }

    private List<CommandActivity> recipe(String name, Map<String, Recipe> known, CallSite site) {
        Recipe recipe = known.get(name);
        List<CommandActivity> found = new ArrayList<>();
        if (recipe != null && site.tryFollow("target " + name)) {
            CallSite inside = site.nested();
            for (String need : recipe.prerequisites()) {
                if (!need.isEmpty() && known.containsKey(need)) {
                    List<CommandActivity> needed = recipe(need, known, inside);
                    boolean nameCounts = name.isEmpty() || need.matches("tests?");
                    found.addAll(nameCounts ? named(need, needed, Optional.empty(), inside) : needed);
                }
            }
            recipe.lines().forEach(line -> found.addAll(follow(line, site)));
        }
        return found;
    }

    private Map<String, Recipe> recipesIn(String file) {
        return recipes.computeIfAbsent(file, key -> RecipeParser.parse(file, repository));
    }

    private List<CommandActivity> packageManager(List<String> words, CallSite site) {
        boolean monorepoTool = words.get(0).matches("turbo|lerna|nx");
        String member =
                NODE_MEMBER + (words.get(0).equals("npm") ? "|-w" : words.get(0).equals("yarn") ? "|workspace" : "");
        List<String> operands = operands(words, NODE_FOLDER + "|--concurrency|--exclude|--include|" + member).stream()
                .dropWhile(word -> word.matches("run|run-script|workspaces?|foreach|run-many|affected|exec|recursive"))
                .toList();
        List<String> targets = optionValues(words, "--targets?");
        if (monorepoTool && !targets.isEmpty()) {
            operands = List.of(String.join(",", targets).split(",", -1));
        }
        if (operands.isEmpty()) {
            return List.of(site.toActivity(Kind.UNKNOWN, JAVASCRIPT, words));
        }
        String name = operands.get(0).equals("t") ? "test" : operands.get(0);
        if (name.matches("install|ci|i|focus")) {
            return installHooks(site.toActivity(Kind.INSTALL, JAVASCRIPT, words), site);
        }
        List<String> filters = optionValues(words, member);
        List<String> members = filters.stream()
                .flatMap(filter -> NodeProjectReader.foldersMatching(filter, site.folder(), repository).stream())
                .toList();
        boolean everyMember = monorepoTool || words.stream().anyMatch(EVERY_MEMBER.asMatchPredicate());
        if (members.isEmpty() && (everyMember || !filters.isEmpty())) {
            Stream<String> tasks = monorepoTool ? operands.stream() : Stream.of(name);
            return tasks.flatMap(task -> inEveryMember(task, site).stream()).toList();
        }
        List<CommandActivity> found = new ArrayList<>();
        for (String folder : members.isEmpty() ? List.of(packageAround(site.folder())) : members) {
            var memberSite = site.in(folder);
            if (NodeProjectReader.scripts(folder, repository).has(name)) {
                found.addAll(packageScript(name, memberSite));
            } else if (folder.contains("$")) {
                found.addAll(named(name, List.of(), JAVASCRIPT, memberSite));
            } else if (words.get(0).equals("npm") && !words.contains("exec")) {
                found.add(memberSite.toActivity(
                        name.matches("config|set|link|rebuild") ? Kind.INSTALL : Kind.IRRELEVANT, JAVASCRIPT, words));
            } else if (!name.matches("test|.*:.*") && memberSite.tryFollow("program " + name)) {
                // pnpm, Yarn and Bun also run the programs of installed packages.
                activities(words.subList(Math.max(1, words.indexOf(name)), words.size()), memberSite)
                        .forEach(activity -> found.add(
                                activity.language().isEmpty() ? activity.withLanguage(Language.JAVASCRIPT) : activity));
            }
        }
        return found;
    }

    private String packageAround(String folder) {
        Optional<DiscoveredProject> project = repository.enclosingProject(folder, Language.JAVASCRIPT);
        return folder.contains("$")
                ? folder
                : project.map(DiscoveredProject::folder).orElse(folder);
    }

    /** Returns the task's purpose for the whole workspace, plus anything harmful that the members' scripts may do. */
    private List<CommandActivity> inEveryMember(String task, CallSite site) {
        List<CommandActivity> found = new ArrayList<>();
        found.add(site.toActivity(ProgramClassifier.kindOfName(task), JAVASCRIPT, List.of(IN_EVERY_MEMBER, task)));
        for (DiscoveredProject project : repository.projectsBelow(site.folder())) {
            if (project.ecosystem() == Ecosystem.NODE
                    && !project.folder().equals(site.folder())
                    && NodeProjectReader.scripts(project.folder(), repository).has(task)) {
                packageScript(task, site.optionalIn(project.folder())).stream()
                        .filter(activity -> activity.is(Kind.PUBLISH, Kind.CHANGES_MACHINE))
                        .forEach(found::add);
            }
        }
        return found;
    }

    private List<CommandActivity> scriptRunner(List<String> words, CallSite site) {
        List<CommandActivity> found = new ArrayList<>();
        for (String operand : operands(words, "-n|--names|-c")) {
            String name = operand.replaceFirst("^(npm|pnpm|yarn):", "");
            List<String> scripts = NodeProjectReader.scripts(site.folder(), repository).propertyNames().stream()
                    .filter(script -> name.contains("*")
                            ? script.startsWith(name.substring(0, name.indexOf('*')))
                            : script.equals(name.split(" ", -1)[0]))
                    .toList();
            scripts.forEach(script -> found.addAll(packageScript(script, site)));
            if (scripts.isEmpty() && site.tryFollow(operand)) {
                found.addAll(follow(operand, site));
            }
        }
        return found;
    }

    private List<CommandActivity> packageScript(String name, CallSite site) {
        if (!site.tryFollow("script " + name)) {
            return List.of();
        }
        JsonNode scripts = NodeProjectReader.scripts(site.folder(), repository);
        List<CommandActivity> found = Stream.of("pre" + name, name, "post" + name)
                .flatMap(script -> follow(text(scripts.path(script)), site).stream())
                .toList();
        String main = text(scripts.path(name));
        List<CommandActivity> all = main.isBlank() ? found : named(name, found, JAVASCRIPT, site);
        boolean hidesFailures = LOSES_EXIT_CODE.matcher(main).find()
                && !REPORTS_FAILURES.matcher(main).find();
        return all.stream()
                .map(each -> hidesFailures && each.is(Kind.TEST) ? each.withKind(Kind.IRRELEVANT) : each)
                .toList();
    }

    /** An install automatically runs some of the package's scripts. */
    private List<CommandActivity> installHooks(CommandActivity install, CallSite site) {
        Stream<CommandActivity> hooks = Stream.of("install", "prepare")
                .flatMap(hook -> packageScript(hook, site.optionalIn(site.folder())).stream())
                .filter(activity -> activity.is(Kind.PUBLISH, Kind.CHANGES_MACHINE, Kind.SERVICE));
        return Stream.concat(Stream.of(install), hooks).toList();
    }

    private List<CommandActivity> composer(List<String> words, CallSite site) {
        String name = operands(words, "-d|--working-dir").stream()
                .filter(word -> !word.matches("run|run-script"))
                .findFirst()
                .orElse("");
        JsonNode scripts = repository.document(site.folder(), "composer.json").path("scripts");
        List<String> commands = DocumentParser.texts(scripts.path(name));
        if (commands.isEmpty() || !site.tryFollow("composer " + name)) {
            return List.of(site.toActivity(Kind.IRRELEVANT, words));
        }
        String script = String.join("\n", commands)
                .replaceAll("(?m)^@(?=php |composer )", "")
                .replaceAll("(?m)^@", "composer ");
        return named(name, follow(script, site), Optional.of(Language.PHP), site);
    }

    /** Adds the purpose that a script's name suggests, unless its content was recognised. */
    private static List<CommandActivity> named(
            String name, List<CommandActivity> found, Optional<Language> language, CallSite site) {
        Kind kind = ProgramClassifier.kindOfName(name);
        List<String> words = List.of("(" + name.strip() + ")");
        if (kind == Kind.IRRELEVANT || kind == Kind.BROWSER) {
            Stream<CommandActivity> publishing = found.stream().filter(activity -> activity.is(Kind.PUBLISH));
            return Stream.concat(Stream.of(site.toActivity(kind, language, words)), publishing)
                    .toList();
        }
        boolean opaque = found.isEmpty()
                || anyOfKind(found, Kind.UNKNOWN)
                || (name.equals("test") && anyOfKind(found, Kind.BROWSER));
        boolean purposeKnown = anyOfKind(found, Kind.TEST) || (kind != Kind.TEST && anyOfKind(found, Kind.LINT));
        Optional<Language> likely = language.or(() -> found.stream()
                .filter(activity -> activity.is(Kind.UNKNOWN, Kind.BUILD))
                .flatMap(activity -> activity.language().stream())
                .reduce((previous, later) -> later));
        return purposeKnown || !opaque ? found : Lists.concat(found, List.of(site.toActivity(kind, likely, words)));
    }

    static List<CommandActivity> flatten(List<Line> lines) {
        return lines.stream().flatMap(line -> line.activities().stream()).toList();
    }
}
