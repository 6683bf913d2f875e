package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.ShellWords.quoteIfNeeded;
import static io.reviewloop.workspace.discovery.DocumentParser.text;
import static io.reviewloop.workspace.discovery.RepositoryPaths.resolve;

import io.reviewloop.workspace.Glob;
import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.CommandCoverage;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.build.ShellCommand.Interpreter;
import io.reviewloop.workspace.build.ShellCommand.Role;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds the formatters that a repository enforces, and returns for each the command that rewrites files. */
record FormatterFinder(RepositoryIndex repository, CommandAnalyzer analyzer) {
    /** {@code call} matches a call that checks or applies the format. No extensions means any file. */
    private record Formatter(Language language, String call, String command, String extensions) {}

    /** A call to a program that may be a formatter. {@code files} are patterns relative to the folder. */
    private record FormatterUse(String source, String call, String folder, List<String> files) {
        FormatterUse(String source, String call, String folder) {
            this(source, call, folder, List.of());
        }
    }

    private static final String SCRIPT_EXTENSIONS = "js jsx mjs cjs ts tsx mts cts";

    /** In the order in which they should run. */
    private static final List<Formatter> KNOWN = List.of(
            new Formatter(Language.JAVASCRIPT, "prettier|pretty-quick", "prettier --write --ignore-unknown \"$@\"", ""),
            new Formatter(
                    Language.JAVASCRIPT,
                    "biome[ -](check|ci|format)",
                    "biome format --write --no-errors-on-unmatched \"$@\"",
                    SCRIPT_EXTENSIONS + " json css"),
            new Formatter(Language.JAVASCRIPT, "oxfmt", "oxfmt \"$@\"", SCRIPT_EXTENSIONS),
            new Formatter(Language.JAVASCRIPT, "dprint", "dprint fmt \"$@\"", ""),
            new Formatter(Language.JAVASCRIPT, "standard", "standard --fix \"$@\"", "js jsx mjs cjs"),
            new Formatter(Language.JAVASCRIPT, "deno fmt", "deno fmt \"$@\"", SCRIPT_EXTENSIONS),
            new Formatter(Language.PYTHON, "isort", "isort --filter-files \"$@\"", "py pyi"),
            new Formatter(Language.PYTHON, "black(-jupyter)?", "black \"$@\"", "py pyi"),
            new Formatter(Language.PYTHON, "ruff[ -]format", "ruff format --force-exclude \"$@\"", "py pyi"),
            new Formatter(Language.GO, "gofmt|go[ -]fmt", "gofmt -w \"$@\"", "go"),
            new Formatter(Language.GO, "goimports", "goimports -w \"$@\"", "go"),
            new Formatter(Language.GO, "gofumpt", "gofumpt -w \"$@\"", "go"),
            new Formatter(Language.RUST, "cargo[ -]fmt|rustfmt", "cargo fmt --all", "rs"),
            new Formatter(Language.JVM, "mvnw? .*spotless:\\w+", "mvn -B spotless:apply", ""),
            new Formatter(Language.JVM, "mvnw? .*spring-javaformat:\\w+", "mvn -B spring-javaformat:apply", "java"),
            new Formatter(Language.JVM, "gradlew? .*spotless\\w+", "gradle spotlessApply", ""),
            new Formatter(Language.JVM, "gradlew? .*ktlint\\w+", "gradle ktlintFormat", "kt kts"),
            new Formatter(Language.JVM, "sbt .*scalafmt\\S*", "sbt scalafmtAll", "scala"),
            new Formatter(Language.DOTNET, "dotnet format", "dotnet format --include \"$@\"", "cs"),
            new Formatter(
                    Language.RUBY,
                    "(rake )?rubocop",
                    "bundle exec rubocop --fix-layout --force-exclusion \"$@\"",
                    "rb"),
            new Formatter(Language.RUBY, "standardrb", "bundle exec standardrb --fix \"$@\"", "rb"),
            new Formatter(Language.PHP, "php-cs-fixer", "vendor/bin/php-cs-fixer fix", "php"),
            new Formatter(Language.PHP, "pint", "vendor/bin/pint \"$@\"", "php"),
            new Formatter(Language.C, "clang-format\\S*", "clang-format -i \"$@\"", "c h cc cpp cxx hh hpp"),
            new Formatter(Language.ELIXIR, "mix format", "mix format \"$@\"", "ex exs"),
            new Formatter(Language.DART, "(dart|flutter) format", "dart format \"$@\"", "dart"),
            new Formatter(Language.ZIG, "zig fmt", "zig fmt \"$@\"", "zig"),
            new Formatter(Language.TERRAFORM, "terraform[ _]fmt", "terraform fmt \"$@\"", "tf"));

    /** The alternatives of an extended glob, such as "@(js|ts)". */
    private static final Pattern ALTERNATIVES = Pattern.compile("[@+]?\\(([^()]*)\\)");

    private static final Pattern SUBSTITUTED = Pattern.compile("\\$\\((gofmt|gofumpt|goimports) ");
    private static final String PRE_COMMIT = ".pre-commit-config.yaml";

    /** Workflows only show which formatters are used. None of their text runs, so the result may run unconfined. */
    List<ShellCommand> find(List<WorkflowReader.DeclaredJob> jobs) {
        List<FormatterUse> uses = new ArrayList<>();
        jobs.forEach(job ->
                job.steps().forEach(step -> uses.addAll(usesIn(step.script(), step.folder(), job.source()))));
        for (JsonNode hooks : repository.document(PRE_COMMIT).path("repos")) {
            for (JsonNode hook : hooks.path("hooks")) {
                uses.add(new FormatterUse(PRE_COMMIT, text(hook.path("id")), ""));
                uses.addAll(usesIn(text(hook.path("entry")), "", PRE_COMMIT));
            }
        }
        repository.projectsBelow("").stream()
                .filter(project -> !RepositoryPaths.isAuxiliaryFolder(project.folder()))
                .limit(100)
                .forEach(project -> uses.addAll(usesIn(project)));
        if (analyzer.hasTarget("make", "", "lint")) {
            uses.addAll(usesIn("make lint", "", "Makefile"));
        }
        List<ShellCommand> commands = new ArrayList<>();
        for (Formatter formatter : KNOWN) {
            Pattern call = Pattern.compile("(" + formatter.call() + ")( |$)");
            Map<String, List<FormatterUse>> byFolder = uses.stream()
                    .filter(use -> call.matcher(use.call()).lookingAt() && repository.hasFolder(use.folder()))
                    .collect(Collectors.groupingBy(FormatterUse::folder, LinkedHashMap::new, Collectors.toList()));
            byFolder.forEach((folder, here) -> {
                if (RepositoryPaths.selfAndAncestors(folder).stream().skip(1).noneMatch(byFolder::containsKey)) {
                    commands.addAll(commands(formatter, folder, here));
                }
            });
        }
        return commands;
    }

    private List<FormatterUse> usesIn(String script, String folder, String source) {
        List<FormatterUse> uses = new ArrayList<>();
        for (CommandActivity activity : analyzer.activities(script, folder)) {
            String options = "--(config|ignore-path|log-?level|plugin|cache-location)";
            List<String> files = ShellArgumentParser.operands(activity.words(), options).stream()
                    .filter(word -> word.contains("*") || repository.hasFolder(resolve(activity.folder(), word)))
                    .toList();
            uses.add(new FormatterUse(source, activity.commandLine(), activity.folder(), files));
            SUBSTITUTED
                    .matcher(activity.commandLine())
                    .results()
                    .forEach(inner -> uses.add(new FormatterUse(source, inner.group(1), activity.folder())));
        }
        return uses;
    }

    private List<FormatterUse> usesIn(DiscoveredProject project) {
        String folder = project.folder();
        String manifest = repository.text(project.manifest());
        List<FormatterUse> uses = new ArrayList<>();
        if (project.ecosystem() == Ecosystem.NODE) {
            JsonNode staged = repository
                    .firstIn(folder, ".lintstagedrc", ".lintstagedrc.json", ".lintstagedrc.yml", ".lintstagedrc.yaml")
                    .map(repository::document)
                    .orElse(NodeProjectReader.manifest(folder, repository).path("lint-staged"));
            staged.forEachEntry((files, commands) -> DocumentParser.texts(commands).stream()
                    .flatMap(command -> usesIn(command, folder, "lint-staged").stream())
                    .forEach(use -> uses.add(new FormatterUse(
                            use.source(), use.call(), folder, List.of(files.contains("/") ? files : "**/" + files)))));
            Stream.of("lint-staged.config", ".lintstagedrc")
                    .flatMap(name -> repository.firstIn(folder, name + ".js", name + ".mjs", name + ".cjs").stream())
                    .findFirst()
                    .filter(file -> repository.text(file).contains("prettier "))
                    .ifPresent(file -> uses.add(new FormatterUse(file, "prettier", folder)));
            NodeProjectReader.scripts(folder, repository).propertyNames().stream()
                    .filter(name -> name.matches("test|ci|.*(lint|check).*") && !name.contains("fix"))
                    .forEach(name -> uses.addAll(usesIn("npm run " + quoteIfNeeded(name), folder, project.manifest())));
        } else if (project.ecosystem() == Ecosystem.MAVEN) {
            // A plugin that is only mentioned in a comment or in pluginManagement may not be in use.
            String pom = manifest.replaceAll("(?s)<!--.*?(-->|\\z)|<pluginManagement>.*?(</pluginManagement>|\\z)", "");
            Stream.of("spotless", "spring-javaformat")
                    .filter(plugin -> pom.contains("<artifactId>" + plugin + "-maven-plugin</artifactId>"))
                    .forEach(plugin ->
                            uses.add(new FormatterUse(project.manifest(), "mvn " + plugin + ":check", folder)));
        } else if (project.ecosystem() == Ecosystem.GRADLE && manifest.contains("spotless {")) {
            uses.add(new FormatterUse(project.manifest(), "gradle spotlessCheck", folder));
        } else if (project.ecosystem() == Ecosystem.GO) {
            repository
                    .firstIn(folder, ".golangci.yml", ".golangci.yaml")
                    .filter(file -> repository.text(file).matches("(?s).*- (gofmt|gofumpt|goimports).*"))
                    .ifPresent(file -> uses.add(new FormatterUse(file, "gofmt", folder)));
        }
        return uses;
    }

    private List<ShellCommand> commands(Formatter formatter, String folder, List<FormatterUse> uses) {
        String program = formatter.command().split(" ", -1)[0];
        String arguments = formatter.command().substring(program.length());
        List<ScriptStep> setup = new ArrayList<>();
        String command = formatter.command();
        if (formatter.language() == Language.JAVASCRIPT && !program.equals("deno")) {
            Optional<DiscoveredProject> project = repository.enclosingProject(folder, Language.JAVASCRIPT);
            if (project.isEmpty()) {
                return List.of();
            }
            setup.add(NodeProjectReader.installStep(project.get().folder(), repository));
            command = Map.of("pnpm", "pnpm exec ", "yarn", "yarn run ", "bun", "bun run ")
                            .getOrDefault(NodeProjectReader.packageManager(folder, repository), "npx --no-install ")
                    + command;
        } else if (formatter.language() == Language.PYTHON) {
            setup.add(new ScriptStep(PythonProjectReader.createEnvironment(""), ""));
            setup.add(new ScriptStep("pip install " + program + pinnedVersion(program, folder), ""));
        } else if (program.equals("mvn") || program.equals("gradle")) {
            command = EcosystemConventions.wrapperOrProgram(program, folder, repository) + arguments;
        } else if (program.equals("bundle") || program.startsWith("vendor/")) {
            repository
                    .enclosingProject(folder, formatter.language())
                    .ifPresent(project -> setup.addAll(EcosystemConventions.setupSteps(project, "", repository)));
        }
        if (!setup.stream()
                .allMatch(step -> FallbackTestFinder.isHarmless(analyzer.activities(step.script(), step.folder())))) {
            return List.of();
        }
        CommandCoverage coverage = coverage(formatter, folder, uses);
        String source = uses.get(0).source();
        Map<String, String> env = program.equals("bundle") ? Map.of("BUNDLE_PATH", "$RUNNER_TEMP/bundle") : Map.of();
        List<ShellCommand> commands = new ArrayList<>();
        setup.forEach(step -> commands.add(
                new ShellCommand(step.script(), source, Role.SETUP, step.folder(), coverage, env, Interpreter.SH)));
        commands.add(new ShellCommand(command, source, Role.FORMAT, folder, coverage, env, Interpreter.SH));
        return commands;
    }

    /** Another version of a formatter may format differently from the one that CI checks with. */
    private String pinnedVersion(String program, String folder) {
        for (JsonNode hooks : repository.document(PRE_COMMIT).path("repos")) {
            String revision = text(hooks.path("rev"));
            if (text(hooks.path("repo")).contains(program) && revision.matches("v?\\d[\\d.]*")) {
                return "==" + revision.replace("v", "");
            }
        }
        Pattern pin = Pattern.compile("\\b" + program + " ?(?:== ?|\"\nversion = \")(\\d+(?:\\.\\d+){1,3})");
        return Stream.of("uv.lock", "poetry.lock", "pyproject.toml", "requirements-dev.txt", "requirements.txt")
                .flatMap(name -> pin.matcher(repository.text(folder, name)).results())
                .map(found -> "==" + found.group(1))
                .findFirst()
                .orElse("");
    }

    /** Covers only the files that the repository checks with this formatter, so that no other file is reformatted. */
    private static CommandCoverage coverage(Formatter formatter, String folder, List<FormatterUse> uses) {
        List<String> paths = uses.stream()
                .flatMap(use -> use.files().isEmpty() ? Stream.of(".") : use.files().stream())
                .filter(pattern -> !pattern.startsWith("!"))
                .map(pattern -> ALTERNATIVES.matcher(pattern).replaceAll("{$1}").replace('|', ','))
                .flatMap(pattern -> Glob.expandBraces(pattern).stream())
                .map(pattern -> resolve(folder, pattern))
                .flatMap(path -> formatter.extensions().isEmpty() || path.matches(".*\\*\\.\\w+")
                        ? Stream.of("/" + path)
                        : Stream.of(formatter.extensions().split(" ", -1))
                                .map(extension -> "/" + RepositoryPaths.child(path, "**/*." + extension)))
                .map(RepositoryPaths::withoutBraces)
                .distinct()
                .toList();
        return new CommandCoverage(paths.contains("/") ? List.of() : paths, List.of(formatter.language()));
    }
}
