package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.text;

import io.reviewloop.model.Coverage;
import io.reviewloop.model.Language;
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
final class Scopes {
    /** Folders whose manifests belong to the tests of the project around them. */
    static final Pattern TESTS = Pattern.compile(
            "(?i)(^|/)_*(tests?|specs?|testing|testdata|test[-_]\\w+|[\\w.-]*fixtures?|e2e|it|[\\w.-]+[._-]tests?)_*(/|$)");

    private final Repository repository;
    private final Map<Activity, List<Scope>> known = new HashMap<>();

    Scopes(Repository repository) {
        this.repository = repository;
    }

    /** What the activities of this kind check. Where some have a known language, the others add nothing. */
    List<Scope> of(List<Activity> activities, Activity.Kind kind) {
        List<Activity> checks =
                activities.stream().filter(activity -> activity.is(kind)).toList();
        return checks.stream()
                .filter(check -> check.language().isPresent()
                        || checks.stream()
                                .noneMatch(other -> other.language().isPresent()
                                        && Folders.contains(check.folder(), other.folder())))
                .flatMap(check -> known.computeIfAbsent(check, this::find).stream())
                .distinct()
                .toList();
    }

    /** {@code filters} are the patterns of a workflow's {@code paths}. */
    Coverage coverage(List<Scope> scopes, List<String> filters) {
        Set<String> paths = new TreeSet<>();
        for (Scope scope : scopes) {
            List<String> own = patterns(scope.folder(), scope.excluded());
            List<String> narrowed = narrowed(own, filters);
            paths.addAll(narrowed.isEmpty() ? own : narrowed);
        }
        return new Coverage(
                paths.contains("/")
                        ? List.of()
                        : paths.stream().map(Folders::withoutBraces).toList(),
                scopes.stream()
                        .flatMap(scope -> scope.language().stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    private List<Scope> find(Activity activity) {
        String start = Folders.upwards(activity.folder()).stream()
                .filter(repository::hasFolder)
                .findFirst()
                .orElse("");
        String around = outsideTests(start);
        Optional<Language> language = activity.language().or(() -> repository.mainLanguage(around));
        if (language.isEmpty()) {
            return List.of(new Scope(around, language, List.of()));
        }
        String home = homeOf(start, language.get());
        List<String> named = namedProjects(activity, start, language.get());
        // A loop over folders is taken to reach them all.
        boolean loops = activity.nested() && activity.folder().contains("$");
        return (named.isEmpty() ? List.of(home) : named)
                .stream()
                        .map(folder -> new Scope(
                                folder, language, loops ? List.of() : unreached(folder, language.get(), activity)))
                        .toList();
    }

    /** The project that a program started in this folder works on. */
    private String homeOf(String folder, Language language) {
        String start = outsideTests(folder);
        List<String> homes = Folders.upwards(start).stream()
                .filter(each ->
                        repository.projectsAt(each).stream().anyMatch(project -> project.language() == language))
                .toList();
        if (homes.isEmpty()) {
            return start;
        }
        // The test projects of CMake and .NET lie beside the code that they test.
        boolean ownTests = !start.equals(folder)
                && language != Language.C
                && language != Language.DOTNET
                && repository.projectsAt(folder).stream().anyMatch(project -> project.language() == language);
        return ownTests ? folder : homes.get(0);
    }

    private static String outsideTests(String folder) {
        return Folders.upwards(folder).stream()
                .filter(each -> !TESTS.matcher(each).find())
                .findFirst()
                .orElse("");
    }

    /** The projects or packages that the arguments single out. */
    private List<String> namedProjects(Activity activity, String folder, Language language) {
        List<String> words = activity.words();
        Stream<String> named = switch (words.get(0)) {
            case "cargo" ->
                Arguments.values(words, "-p|--package").stream()
                        .flatMap(name -> repository.projectsBelow("").stream()
                                .filter(project -> project.ecosystem() == Ecosystem.CARGO
                                        && text(repository
                                                        .document(project.manifest())
                                                        .at("/package/name"))
                                                .equals(name))
                                .map(Project::folder));
            case "mvn", "mvnw" ->
                Arguments.values(words, "-pl|--projects").stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .filter(name -> !name.startsWith("!") && !name.startsWith("-"))
                        .flatMap(name -> modules(name.replaceFirst(".*:", ""), folder));
            case "gradle", "gradlew" -> {
                List<String> tasks = Arguments.operands(words, "-x").stream()
                        .filter(task -> task.matches("(?i).*(test|check|build).*"))
                        .toList();
                yield tasks.stream().allMatch(task -> task.lastIndexOf(':') > 0)
                        ? tasks.stream().flatMap(task -> modules(Folders.parent(task.replace(':', '/')), folder))
                        : Stream.empty();
            }
            case "go" -> {
                List<String> packages =
                        words.stream().filter(word -> word.matches("\\.(/.*)?")).toList();
                yield packages.stream().anyMatch(each -> each.matches("\\.|\\./|\\./\\.\\.\\."))
                        ? Stream.empty()
                        : packages.stream().map(each -> outsideTests(Folders.resolve(folder, each.replace("...", ""))));
            }
            case "pytest", "dotnet", "unittest" ->
                Arguments.operands(words, "--cov|--ignore|-c|--rootdir").stream()
                        .map(path -> Folders.resolve(folder, path))
                        .filter(path -> repository.has(path) || repository.hasFolder(path))
                        .map(path -> repository.has(path) ? Folders.parent(path) : path)
                        .map(path -> repository
                                .projectAround(outsideTests(path), language)
                                .map(Project::folder)
                                .orElse(outsideTests(folder)));
            default -> Stream.empty();
        };
        return named.filter(repository::hasFolder).distinct().toList();
    }

    private Stream<String> modules(String name, String folder) {
        String path = Folders.resolve(folder, name);
        return repository.hasFolder(path)
                ? Stream.of(path)
                : repository.projectsBelow(folder).stream()
                        .map(Project::folder)
                        .filter(each -> Folders.name(each).equals(Folders.name(path)));
    }

    private List<String> unreached(String folder, Language language, Activity activity) {
        List<String> excluded = new ArrayList<>();
        if (activity.line().matches("go test( -\\S+)*( \\./?)?( -\\S+)*") && folder.equals(activity.folder())) {
            // Without "./...", Go tests only the package in the folder itself.
            repository.pathsIn(folder).stream()
                    .map(path -> Folders.relative(folder, path))
                    .filter(path -> path.endsWith(".go") && path.contains("/"))
                    .map(path -> Folders.child(folder, path.substring(0, path.indexOf('/'))))
                    .distinct()
                    .forEach(excluded::add);
        }
        for (Project project : repository.projectsBelow(folder)) {
            String inner = project.folder();
            if (!inner.equals(folder)
                    && !TESTS.matcher(Folders.relative(folder, inner)).find()
                    && excluded.stream().noneMatch(each -> Folders.contains(each, inner))
                    && (project.language() == language
                            ? !reaches(folder, project, activity)
                            : isOtherProduct(folder, project, language))) {
                excluded.add(inner);
            }
        }
        return excluded;
    }

    /** A project in another language has data and settings of its own, which these tests do not read. */
    private boolean isOtherProduct(String folder, Project project, Language language) {
        return repository.projectsAt(project.folder()).stream().noneMatch(each -> each.language() == language)
                && repository.projectsAt(folder).stream().noneMatch(each -> each.language() == project.language())
                && !repository.sourcesIn(project.folder()).containsKey(language);
    }

    private boolean reaches(String folder, Project inner, Activity activity) {
        String path = Folders.relative(folder, inner.folder());
        return switch (inner.ecosystem()) {
            case NODE -> NodeProjects.isReachedFrom(folder, inner.folder(), activity, repository);
            case PYTHON ->
                repository.firstIn(inner.folder(), "pyproject.toml", "setup.py").isEmpty()
                        ? !repository.projectsAt(folder).isEmpty()
                        : lists(
                                repository
                                        .document(Folders.child(folder, "pyproject.toml"))
                                        .at("/tool/uv/workspace/members"),
                                path);
            case CARGO -> {
                JsonNode outer = repository.document(Folders.child(folder, "Cargo.toml"));
                boolean all = activity.words().contains("--workspace")
                        || activity.words().contains("--all");
                JsonNode defaults = outer.at("/workspace/default-members");
                if (defaults.isArray() && !all) {
                    yield lists(defaults, path);
                }
                yield outer.has("workspace")
                        && (all || !outer.has("package"))
                        && !lists(outer.at("/workspace/exclude"), path)
                        && !repository.document(inner.manifest()).has("workspace");
            }
            case MAVEN ->
                Folders.upwards(Folders.parent(inner.folder())).stream()
                        .anyMatch(above -> Pattern.compile("<(module|subproject)>[\\s./]*"
                                        + Pattern.quote(Folders.relative(above, inner.folder())) + "[/<\\s]")
                                .matcher(repository.text(Folders.child(above, "pom.xml")))
                                .find());
            case GRADLE ->
                inner.folder().matches("(.*/)?(buildSrc|build-logic)")
                        || (repository
                                        .firstIn(inner.folder(), "settings.gradle", "settings.gradle.kts")
                                        .isEmpty()
                                && repository.projectsAt(folder).stream()
                                        .anyMatch(each -> each.ecosystem() == Ecosystem.GRADLE));
            case MIX -> repository.text(Folders.child(folder, "mix.exs")).contains("apps_path");
            case PUB -> activity.line().startsWith("melos");
            case GO, BUNDLER, SWIFT, JULIA -> false;
            case COMPOSER ->
                repository
                                .firstIn(inner.folder(), "phpunit.xml", "phpunit.xml.dist")
                                .isEmpty()
                        || repository
                                .text(Folders.child(folder, "composer.json"))
                                .contains("\"replace\"");
            default -> true;
        };
    }

    private static boolean lists(JsonNode patterns, String path) {
        return Documents.texts(patterns).stream()
                .anyMatch(pattern -> Folders.matches("/" + Folders.resolve("", pattern), path));
    }

    /** A coverage cannot exclude a folder, so this names all that lies beside the excluded ones. */
    private List<String> patterns(String folder, List<String> excluded) {
        if (excluded.stream().noneMatch(each -> Folders.contains(folder, each))) {
            return List.of(folder.isEmpty() ? "/" : "/" + folder + "/");
        }
        Set<String> folders = new TreeSet<>();
        Set<String> files = new TreeSet<>();
        for (String path : repository.pathsIn(folder)) {
            String name = Folders.relative(folder, path);
            if (name.startsWith(".")) {
                continue;
            }
            if (name.contains("/")) {
                folders.add(Folders.child(folder, name.substring(0, name.indexOf('/'))));
            } else if (!Language.isDocumentation(name)) {
                files.add(name.lastIndexOf('.') > 0 ? "*" + name.substring(name.lastIndexOf('.')) : name);
            }
        }
        // "*.js" would also match a folder named chart.js.
        files.removeIf(name -> name.startsWith("*")
                && excluded.stream().anyMatch(each -> (each + "/").contains(name.substring(1) + "/")));
        return Stream.concat(
                        folders.stream()
                                .filter(each -> !excluded.contains(each))
                                .flatMap(each -> patterns(each, excluded).stream()),
                        files.stream().map(name -> "/" + Folders.child(folder, name)))
                .toList();
    }

    /** The files that both lists match, where one pattern lies inside the other. */
    private static List<String> narrowed(List<String> own, List<String> filters) {
        List<String> narrowed = new ArrayList<>();
        for (String filter : filters) {
            if (filter.startsWith("!") || filter.startsWith(".github/")) {
                continue;
            }
            String pattern = "/" + filter.replaceFirst("/\\*\\*(/\\*)?$", "/").replaceAll("\\*\\*(?=[^/])", "**/*");
            for (String each : own) {
                if (pattern.equals("/**") || Folders.matches(pattern, each.substring(1))) {
                    narrowed.add(each);
                } else if (pattern.startsWith("/**/") && each.endsWith("/")) {
                    narrowed.add(each + pattern.substring(1));
                } else if (each.equals("/") || Folders.matches(each, pattern.substring(1))) {
                    narrowed.add(pattern);
                }
            }
        }
        return narrowed;
    }
}
