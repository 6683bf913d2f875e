package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.ShellWords.quoteIfNeeded;
import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.DocumentParser.texts;
import static io.reviewloop.workspace.discovery.RepositoryPaths.selfAndAncestors;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds how a Python project installs its test dependencies and runs its tests. */
record PythonProjectReader(String folder, RepositoryIndex repository, JsonNode pyproject) {
    static final Pattern REQUIREMENTS =
            Pattern.compile("(.*/)?([\\w-]*requirements[\\w.-]*|requirements/[\\w-]+)\\.txt");

    private static final Pattern TEST_FILE = Pattern.compile("(.*/)?(test[^/]*|[^/]*_tests?|conftest)\\.py");
    private static final Pattern TEST_GROUP =
            Pattern.compile("(?i)(unit[-_]?)?test(s|ing)?([-_]?(deps|requirements))?");
    private static final Pattern DEVELOPMENT_GROUP = Pattern.compile("(?i)dev(el(op(ment)?)?)?");

    PythonProjectReader(String folder, RepositoryIndex repository) {
        this(folder, repository, repository.document(folder, "pyproject.toml"));
    }

    static String virtualEnvironmentPath(String folder) {
        return "$RUNNER_TEMP/venv" + (folder.isEmpty() ? "" : "-" + folder.replaceAll("[^\\w.]", "-"));
    }

    /** The system's Python is read-only, so pip needs a virtual environment. */
    static String createEnvironment(String folder) {
        return "python3 -m venv \"%1$s\" && echo \"%1$s/bin\" >> \"$GITHUB_PATH\""
                .formatted(virtualEnvironmentPath(folder));
    }

    Optional<String> test() {
        if (!hasOwnTests() && !mentions("pytest")) {
            return Optional.empty();
        }
        String runner = mentions("pytest") || !hasFile("manage.py") ? "python -m pytest" : "python manage.py test";
        Optional<String> packageManager = packageManager();
        if (packageManager.isPresent()) {
            String options = packageManager.get().equals("uv") ? uvOptions() : "";
            return Optional.of("%s run%s %s".formatted(packageManager.get(), options, runner));
        }
        if (!mentions("pytest")
                && !hasFile("manage.py")
                && !hasFile("conftest.py", "tests/conftest.py", "pytest.ini")) {
            String tests = Stream.of("tests", "test")
                    .filter(name -> repository.hasFolder(RepositoryPaths.child(folder, name))
                            && !hasFile(name + "/__init__.py"))
                    .map(name -> " discover -s " + name)
                    .findFirst()
                    .orElse("");
            return Optional.of(
                    hasFile("tox.ini") && mentions("[testenv]") ? "tox -e py" : "python -m unittest" + tests);
        }
        boolean onlyToxKnows = extras().isEmpty()
                && groupRequirements().isEmpty()
                && repository.text(folder, "tox.ini").contains("[testenv]");
        return Optional.of(onlyToxKnows ? "tox -e py" : runner);
    }

    /** What must run before this test command. */
    List<String> setupCommands(String test) {
        String program = test.split(" ", -1)[0];
        return switch (program) {
            case "uv", "uvx" -> List.of();
            case "poetry" -> {
                JsonNode table = pyproject.at("/tool/poetry/group");
                List<String> optional = groups(table).stream()
                        .filter(name -> table.path(name).has("optional"))
                        .toList();
                yield List.of("poetry install" + options("--with", optional) + options("--extras", extras()));
            }
            case "pdm" -> List.of("pdm install" + options("-G", extras()));
            case "pipenv" -> List.of("pipenv install --dev");
            case "tox", "nox", "hatch" -> List.of("pip install " + program);
            default -> pipInstallCommands(test.contains("pytest") || mentions("pytest"));
        };
    }

    private List<String> pipInstallCommands(boolean pytest) {
        List<String> arguments = new ArrayList<>();
        if (pyproject.has("build-system") || hasFile("setup.py") || (pyproject.has("project") && !extras().isEmpty())) {
            arguments.add("-e " + quoteIfNeeded(extras().isEmpty() ? "." : ".[" + String.join(",", extras()) + "]"));
        } else {
            texts(pyproject.at("/project/dependencies")).forEach(each -> arguments.add(quoteIfNeeded(each)));
        }
        requirementFiles().forEach(file -> arguments.add("-r " + quoteIfNeeded(file)));
        groupRequirements().forEach(requirement -> arguments.add(quoteIfNeeded(requirement)));
        if (pytest && !arguments.contains("pytest")) {
            arguments.add("pytest");
        }
        return arguments.isEmpty() ? List.of() : List.of("pip install " + String.join(" ", arguments));
    }

    private Optional<String> packageManager() {
        if (selfAndAncestors(folder).stream().anyMatch(above -> repository.has(above, "uv.lock"))
                && pyproject.has("project")) {
            return Optional.of("uv");
        }
        if (hasFile("poetry.lock")
                || pyproject.at("/tool/poetry").has("dependencies")
                || pyproject.at("/tool/poetry").has("group")) {
            return Optional.of("poetry");
        }
        return hasFile("pdm.lock") ? Optional.of("pdm") : Optional.of("pipenv").filter(name -> hasFile("Pipfile"));
    }

    private String uvOptions() {
        List<String> groups = groups(pyproject.path("dependency-groups")).stream()
                .filter(name -> !name.equals("dev"))
                .toList();
        return options("--extra", extras()) + options("--group", groups);
    }

    private static String options(String option, List<String> values) {
        return values.stream().map(value -> " " + option + " " + value).collect(joining());
    }

    private List<String> extras() {
        List<String> declared = groups(pyproject.at("/project/optional-dependencies"));
        String legacy = repository.text(folder, "setup.cfg") + repository.text(folder, "setup.py");
        int start = legacy.indexOf("extras_require");
        if (!declared.isEmpty() || start < 0) {
            return declared;
        }
        return Stream.of("test", "tests", "testing", "dev")
                .filter(name -> Pattern.compile("(?m)(^|['\"])" + name + "['\"]? ?[=:]")
                        .matcher(legacy)
                        .find(start))
                .limit(1)
                .toList();
    }

    /** Lists a group's requirements one by one, because not every version of pip can install a group by name. */
    private List<String> groupRequirements() {
        List<String> requirements = new ArrayList<>();
        for (JsonNode table :
                List.of(pyproject.path("dependency-groups"), pyproject.at("/tool/pdm/dev-dependencies"))) {
            List<String> names = new ArrayList<>(groups(table));
            Set<String> seen = new HashSet<>(names);
            for (int next = 0; next < names.size(); next++) {
                requirements.addAll(texts(table.path(names.get(next))));
                table.path(names.get(next))
                        .valueStream()
                        .map(entry -> text(entry.path("include-group")))
                        .filter(seen::add)
                        .forEach(names::add);
            }
        }
        Lists.ofWords("""
            uv/dev-dependencies rye/dev-dependencies hatch/envs/default/dependencies hatch/envs/test/dependencies
            hatch/envs/hatch-test/dependencies hatch/envs/hatch-test/extra-dependencies
            """).stream().forEach(path -> requirements.addAll(texts(pyproject.at("/tool/" + path))));
        return requirements.stream()
                .filter(each -> !each.startsWith("-"))
                .distinct()
                .toList();
    }

    /** The test groups, or else the development groups, or else the first group that contains pytest. */
    private static List<String> groups(JsonNode table) {
        List<String> names = table.propertyNames().stream()
                .filter(name -> name.matches("[\\w.-]+"))
                .toList();
        for (Pattern purpose : List.of(TEST_GROUP, DEVELOPMENT_GROUP)) {
            List<String> found =
                    names.stream().filter(purpose.asMatchPredicate()).toList();
            if (!found.isEmpty()) {
                return found;
            }
        }
        return names.stream()
                .filter(name -> table.path(name).toString().contains("\"pytest"))
                .limit(1)
                .toList();
    }

    private List<String> requirementFiles() {
        List<String> all = repository.pathsIn(folder).stream()
                .map(path -> RepositoryPaths.relative(folder, path))
                .filter(path -> path.matches("((requirements|tests?)/)?[^/]+")
                        && REQUIREMENTS.matcher(path).matches())
                .toList();
        Optional<String> forTests = all.stream()
                .filter(path -> path.contains("test"))
                .findFirst()
                .or(() -> all.stream().filter(path -> path.contains("dev")).findFirst());
        return Stream.concat(all.stream().filter("requirements.txt"::equals), forTests.stream())
                .toList();
    }

    private boolean hasOwnTests() {
        return repository.pathsIn(folder).stream()
                .filter(TEST_FILE.asMatchPredicate())
                .anyMatch(path -> selfAndAncestors(RepositoryPaths.parent(path)).stream()
                        .takeWhile(above -> !above.equals(folder))
                        .allMatch(above -> !repository.has(above, "pyproject.toml", "setup.py")));
    }

    private boolean mentions(String word) {
        List<String> manifests = List.of("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile");
        return Lists.concat(manifests, requirementFiles()).stream()
                .anyMatch(name -> repository.text(folder, name).contains(word));
    }

    private boolean hasFile(String... names) {
        return repository.has(folder, names);
    }
}
