package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.RepositoryPaths.child;
import static io.reviewloop.workspace.discovery.RepositoryPaths.parent;
import static io.reviewloop.workspace.discovery.RepositoryPaths.relative;
import static io.reviewloop.workspace.discovery.RepositoryPaths.selfAndAncestors;
import static io.reviewloop.workspace.discovery.ShellArgumentParser.operands;
import static io.reviewloop.workspace.discovery.ShellArgumentParser.optionValues;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.CommandCoverage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Works out which files a test or lint program checks. */
record CheckedScopeResolver(RepositoryIndex repository, Map<CommandActivity, List<CheckedScope>> cache) {
    CheckedScopeResolver(RepositoryIndex repository) {
        this(repository, new HashMap<>());
    }

    /** An activity of unknown language is ignored if one of known language runs in or below its folder. */
    List<CheckedScope> resolve(List<CommandActivity> activities, CommandActivity.Kind kind) {
        List<CommandActivity> checks =
                activities.stream().filter(activity -> activity.is(kind)).toList();
        List<String> withLanguage = checks.stream()
                .filter(check -> check.language().isPresent())
                .map(CommandActivity::folder)
                .toList();
        return checks.stream()
                .filter(check -> check.language().isPresent()
                        || withLanguage.stream().noneMatch(other -> RepositoryPaths.contains(check.folder(), other)))
                .flatMap(check -> cache.computeIfAbsent(check, this::find).stream())
                .distinct()
                .toList();
    }

    /** {@code filters} are the patterns of a workflow's {@code paths}. */
    CommandCoverage coverage(List<CheckedScope> scopes, List<String> filters) {
        Set<String> paths = new TreeSet<>();
        for (CheckedScope scope : scopes) {
            List<String> own = patterns(scope.folder(), scope.excluded());
            List<String> intersection = intersection(own, filters);
            paths.addAll(intersection.isEmpty() ? own : intersection);
        }
        List<String> patterns =
                paths.stream().map(RepositoryPaths::withoutBraces).toList();
        Stream<Language> languages = scopes.stream().flatMap(scope -> scope.language().stream());
        return new CommandCoverage(
                paths.contains("/") ? List.of() : patterns,
                languages.distinct().sorted().toList());
    }

    private List<CheckedScope> find(CommandActivity activity) {
        String start = selfAndAncestors(activity.folder()).stream()
                .filter(repository::hasFolder)
                .findFirst()
                .orElse("");
        String around = outsideTests(start);
        Optional<Language> language = activity.language().or(() -> repository.mainLanguage(around));
        if (language.isEmpty()) {
            return List.of(new CheckedScope(around, language, List.of()));
        }
        String home = projectFolderOf(start, language.get());
        List<String> named = namedProjects(activity, start, language.get());
        // A loop over folders is assumed to reach them all.
        boolean loops = activity.nested() && activity.folder().contains("$");
        Stream<String> folders = named.isEmpty() ? Stream.of(home) : named.stream();
        return folders.map(folder -> new CheckedScope(
                        folder, language, loops ? List.of() : unreachedProjects(folder, language.get(), activity)))
                .toList();
    }

    /** The project that a program started in this folder works on. */
    private String projectFolderOf(String folder, Language language) {
        String start = outsideTests(folder);
        Optional<DiscoveredProject> home = repository.enclosingProject(start, language);
        if (home.isEmpty()) {
            return start;
        }
        // The test projects of CMake and .NET lie beside the code that they test.
        boolean ownTests = !start.equals(folder)
                && language != Language.C
                && language != Language.DOTNET
                && repository.hasProject(folder, language);
        return ownTests ? folder : home.get().folder();
    }

    private static String outsideTests(String folder) {
        return selfAndAncestors(folder).stream()
                .filter(each -> !RepositoryPaths.isTestFolder(each))
                .findFirst()
                .orElse("");
    }

    /** The projects or packages that the command's arguments select. */
    private List<String> namedProjects(CommandActivity activity, String folder, Language language) {
        List<String> words = activity.words();
        Stream<String> named = switch (words.get(0)) {
            case "cargo" -> optionValues(words, "-p|--package").stream().flatMap(this::foldersOfCrate);
            case "mvn", "mvnw" ->
                optionValues(words, "-pl|--projects").stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .filter(name -> !name.startsWith("!") && !name.startsWith("-"))
                        .flatMap(name -> modules(name.replaceFirst(".*:", ""), folder));
            case "gradle", "gradlew" -> {
                List<String> tasks = operands(words, "-x").stream()
                        .filter(task -> task.matches("(?i).*(test|check|build).*"))
                        .toList();
                yield tasks.stream().allMatch(task -> task.lastIndexOf(':') > 0)
                        ? tasks.stream().flatMap(task -> modules(parent(task.replace(':', '/')), folder))
                        : Stream.empty();
            }
            case "go" -> {
                List<String> packages =
                        words.stream().filter(word -> word.matches("\\.(/.*)?")).toList();
                yield packages.stream().anyMatch(each -> each.matches("\\.|\\./|\\./\\.\\.\\."))
                        ? Stream.empty()
                        : packages.stream()
                                .map(each -> outsideTests(RepositoryPaths.resolve(folder, each.replace("...", ""))));
            }
            case "pytest", "dotnet", "unittest" ->
                operands(words, "--cov|--ignore|-c|--rootdir").stream()
                        .map(path -> RepositoryPaths.resolve(folder, path))
                        .filter(path -> repository.has(path) || repository.hasFolder(path))
                        .map(path -> repository.has(path) ? parent(path) : path)
                        .map(path -> repository
                                .enclosingProject(outsideTests(path), language)
                                .map(DiscoveredProject::folder)
                                .orElse(outsideTests(folder)));
            default -> Stream.empty();
        };
        return named.filter(repository::hasFolder).distinct().toList();
    }

    private Stream<String> foldersOfCrate(String name) {
        return repository.projectsBelow("").stream()
                .filter(project -> project.ecosystem() == Ecosystem.CARGO)
                .filter(project ->
                        name.equals(text(repository.document(project.manifest()).at("/package/name"))))
                .map(DiscoveredProject::folder);
    }

    private Stream<String> modules(String name, String folder) {
        String path = RepositoryPaths.resolve(folder, name);
        return repository.hasFolder(path)
                ? Stream.of(path)
                : repository.projectsBelow(folder).stream()
                        .map(DiscoveredProject::folder)
                        .filter(each -> RepositoryPaths.name(each).equals(RepositoryPaths.name(path)));
    }

    private List<String> unreachedProjects(String folder, Language language, CommandActivity activity) {
        List<String> excluded = new ArrayList<>();
        if (activity.matches("go test( -\\S+)*( \\./?)?( -\\S+)*") && folder.equals(activity.folder())) {
            // Without "./...", Go tests only the package in the folder itself.
            repository.pathsIn(folder).stream()
                    .map(path -> relative(folder, path))
                    .filter(path -> path.endsWith(".go") && path.contains("/"))
                    .map(path -> child(folder, path.substring(0, path.indexOf('/'))))
                    .distinct()
                    .forEach(excluded::add);
        }
        for (DiscoveredProject project : repository.projectsBelow(folder)) {
            String inner = project.folder();
            if (!inner.equals(folder)
                    && !RepositoryPaths.isTestFolder(relative(folder, inner))
                    && excluded.stream().noneMatch(each -> RepositoryPaths.contains(each, inner))
                    && (project.language() == language
                            ? !reaches(folder, project, activity)
                            : isOtherProduct(folder, project, language))) {
                excluded.add(inner);
            }
        }
        return excluded;
    }

    /** A project in another language has its own data and settings, which these tests do not read. */
    private boolean isOtherProduct(String folder, DiscoveredProject project, Language language) {
        return !repository.hasProject(project.folder(), language)
                && !repository.hasProject(folder, project.language())
                && !repository.countSourcesIn(project.folder()).containsKey(language);
    }

    private boolean reaches(String folder, DiscoveredProject inner, CommandActivity activity) {
        String path = relative(folder, inner.folder());
        return switch (inner.ecosystem()) {
            case NODE -> NodeProjectReader.isReachedFrom(folder, inner.folder(), activity, repository);
            case PYTHON ->
                !repository.has(inner.folder(), "pyproject.toml", "setup.py")
                        ? !repository.projectsAt(folder).isEmpty()
                        : anyPatternMatches(
                                repository.document(folder, "pyproject.toml").at("/tool/uv/workspace/members"), path);
            case CARGO -> {
                JsonNode outer = repository.document(folder, "Cargo.toml");
                boolean all = activity.words().stream().anyMatch(word -> word.matches("--workspace|--all"));
                JsonNode defaults = outer.at("/workspace/default-members");
                if (defaults.isArray() && !all) {
                    yield anyPatternMatches(defaults, path);
                }
                yield outer.has("workspace")
                        && (all || !outer.has("package"))
                        && !anyPatternMatches(outer.at("/workspace/exclude"), path)
                        && !repository.document(inner.manifest()).has("workspace");
            }
            case MAVEN ->
                selfAndAncestors(parent(inner.folder())).stream()
                        .anyMatch(above -> Pattern.compile("<(module|subproject)>[\\s./]*"
                                        + Pattern.quote(relative(above, inner.folder())) + "[/<\\s]")
                                .matcher(repository.text(above, "pom.xml"))
                                .find());
            case GRADLE ->
                inner.folder().matches("(.*/)?(buildSrc|build-logic)")
                        || (!repository.has(inner.folder(), "settings.gradle", "settings.gradle.kts")
                                && repository.projectsAt(folder).stream()
                                        .anyMatch(each -> each.ecosystem() == Ecosystem.GRADLE));
            case MIX -> repository.text(folder, "mix.exs").contains("apps_path");
            case PUB -> activity.commandLine().startsWith("melos");
            case GO, BUNDLER, SWIFT, JULIA -> false;
            case COMPOSER ->
                !repository.has(inner.folder(), "phpunit.xml", "phpunit.xml.dist")
                        || repository.text(folder, "composer.json").contains("\"replace\"");
            default -> true;
        };
    }

    private static boolean anyPatternMatches(JsonNode patterns, String path) {
        return DocumentParser.texts(patterns).stream()
                .anyMatch(pattern -> RepositoryPaths.matches("/" + RepositoryPaths.resolve("", pattern), path));
    }

    /** A {@link CommandCoverage} cannot exclude a folder, so this lists everything except the excluded folders. */
    private List<String> patterns(String folder, List<String> excluded) {
        if (excluded.stream().noneMatch(each -> RepositoryPaths.contains(folder, each))) {
            return List.of(folder.isEmpty() ? "/" : "/" + folder + "/");
        }
        Set<String> folders = new TreeSet<>();
        Set<String> files = new TreeSet<>();
        for (String path : repository.pathsIn(folder)) {
            String name = relative(folder, path);
            if (name.startsWith(".")) {
                continue;
            }
            if (name.contains("/")) {
                folders.add(child(folder, name.substring(0, name.indexOf('/'))));
            } else if (!Language.isDocumentation(name)) {
                files.add(name.lastIndexOf('.') > 0 ? "*" + name.substring(name.lastIndexOf('.')) : name);
            }
        }
        // "*.js" would also match a folder named chart.js.
        files.removeIf(name -> name.startsWith("*")
                && excluded.stream().anyMatch(each -> (each + "/").contains(name.substring(1) + "/")));
        List<String> patterns = new ArrayList<>();
        folders.removeAll(excluded);
        folders.forEach(each -> patterns.addAll(patterns(each, excluded)));
        files.forEach(name -> patterns.add("/" + child(folder, name)));
        return patterns;
    }

    /** Patterns for the files that both lists match, in the cases where one pattern contains the other. */
    private static List<String> intersection(List<String> own, List<String> filters) {
        List<String> intersection = new ArrayList<>();
        for (String filter : filters) {
            if (filter.startsWith("!") || filter.startsWith(".github/")) {
                continue;
            }
            String pattern = "/" + filter.replaceFirst("/\\*\\*(/\\*)?$", "/").replaceAll("\\*\\*(?=[^/])", "**/*");
            for (String each : own) {
                if (pattern.equals("/**") || RepositoryPaths.matches(pattern, each.substring(1))) {
                    intersection.add(each);
                } else if (pattern.startsWith("/**/") && each.endsWith("/")) {
                    intersection.add(each + pattern.substring(1));
                } else if (each.equals("/") || RepositoryPaths.matches(each, pattern.substring(1))) {
                    intersection.add(pattern);
                }
            }
        }
        return intersection;
    }
}
