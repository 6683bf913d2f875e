package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.ShellWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Knows the usual way to prepare and test a project of each ecosystem. */
final class EcosystemConventions {
    static final String JULIA_TEST = "julia --project -e 'using Pkg; Pkg.test()'";
    private static final String CTEST = "ctest --test-dir %s --output-on-failure --no-tests=error";

    private EcosystemConventions() {}

    /** The commands that could test the project, most common first. Empty if the project shows no sign of tests. */
    static List<String> testCommands(DiscoveredProject project, RepositoryIndex repository) {
        String manifest = repository.text(project.manifest());
        String folder = project.folder();
        String build = buildFolder(project);
        return switch (project.ecosystem()) {
            case NODE -> NodeProjectReader.testCommands(folder, repository);
            case DENO -> commandIf(hasTests(project, repository), "deno test -A");
            case PYTHON ->
                new PythonProjectReader(folder, repository).test().stream().toList();
            case GO -> List.of("go test ./...");
            case CARGO ->
                List.of("cargo test"
                        + (repository.document(project.manifest()).has("workspace") ? " --workspace" : ""));
            case MAVEN -> List.of(wrapperOrProgram("mvn", folder, repository) + " -B verify");
            case GRADLE -> List.of(wrapperOrProgram("gradle", folder, repository) + " check");
            case SBT -> List.of("sbt test");
            case LEININGEN -> List.of("lein test");
            case DOTNET -> dotnet(project, repository);
            case BUNDLER ->
                repository.hasFolder(project.file("spec"))
                        ? List.of("bundle exec rspec")
                        : commandIf(
                                repository.hasFolder(project.file("test")) && repository.has(project.file("Rakefile")),
                                "bundle exec rake test");
            case COMPOSER -> composer(project, repository);
            case SWIFT -> commandIf(manifest.contains("testTarget"), "swift test");
            case MIX -> List.of("mix test");
            case REBAR -> List.of("rebar3 do eunit, ct");
            case PUB -> commandIf(repository.hasFolder(project.file("test")), dart(manifest) + " test");
            case STACK -> List.of("stack test");
            case CABAL -> List.of("cabal test all");
            case DUNE -> List.of("dune runtest");
            case ZIG -> commandIf(manifest.contains("\"test\""), "zig build test");
            case JULIA -> commandIf(repository.has(project.file("test/runtests.jl")), JULIA_TEST);
            case PERL -> commandIf(repository.hasFolder(project.file("t")), "prove -lr t");
            case CMAKE -> commandIf(usesCtest(folder, repository), CTEST.formatted(build));
            case MESON ->
                commandIf(hasTests(project, repository), "meson test -C %s --print-errorlogs".formatted(build));
            case AUTOTOOLS -> commandIf(repository.has(project.file("Makefile.am")), "make check");
        };
    }

    /** What must run before this test command in a fresh checkout. */
    static List<ScriptStep> setupSteps(DiscoveredProject project, String test, RepositoryIndex repository) {
        if (project.ecosystem() == Ecosystem.NODE) {
            return List.of(NodeProjectReader.installStep(project.folder(), repository));
        }
        String build = buildFolder(project);
        List<String> scripts = switch (project.ecosystem()) {
            case PYTHON -> new PythonProjectReader(project.folder(), repository).setupCommands(test);
            case BUNDLER -> List.of("bundle install");
            case COMPOSER -> List.of("composer install --no-interaction");
            case MIX -> List.of("mix deps.get");
            case PUB -> List.of(dart(repository.text(project.manifest())) + " pub get");
            case CMAKE ->
                commandIf(test.startsWith("ctest"), "cmake -S . -B %1$s && cmake --build %1$s".formatted(build));
            case MESON -> commandIf(test.startsWith("meson"), "meson setup " + build);
            case AUTOTOOLS -> List.of("autoreconf -i && ./configure && make");
            default -> List.of();
        };
        return scripts.stream()
                .map(script -> new ScriptStep(script, project.folder()))
                .toList();
    }

    /** Prefers mvnw or gradlew. A wrapper that was committed from Windows is not executable. */
    static String wrapperOrProgram(String program, String folder, RepositoryIndex repository) {
        String name = program + "w";
        List<String> folders = RepositoryPaths.selfAndAncestors(folder);
        for (int up = 0; up < folders.size(); up++) {
            String path = RepositoryPaths.child(folders.get(up), name);
            if (repository.has(path)) {
                return (repository.isExecutable(path) ? "" : "sh ") + (up == 0 ? "./" : "../".repeat(up)) + name;
            }
        }
        return program;
    }

    private static List<String> composer(DiscoveredProject project, RepositoryIndex repository) {
        boolean hasScript =
                repository.document(project.manifest()).path("scripts").has("test");
        List<String> commands = new ArrayList<>(commandIf(hasScript, "composer test"));
        boolean pest = repository.text(project.manifest()).contains("pestphp/pest");
        if (repository.has(project.folder(), "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")) {
            commands.add(pest ? "vendor/bin/pest" : "vendor/bin/phpunit");
        }
        return commands;
    }

    private static boolean usesCtest(String folder, RepositoryIndex repository) {
        return repository.pathsIn(folder).stream()
                .filter(path -> path.endsWith("CMakeLists.txt"))
                .anyMatch(
                        path -> repository.text(path).matches("(?is).*(enable_testing|add_test|include ?\\(ctest).*"));
    }

    /** dotnet refuses a folder with several solutions unless one is named. */
    private static List<String> dotnet(DiscoveredProject project, RepositoryIndex repository) {
        return repository.pathsIn(project.folder()).stream()
                .filter(path -> RepositoryPaths.parent(path).equals(project.folder()))
                .filter(path -> path.matches(".*\\.slnx?")
                        ? hasTests(project, repository)
                        : path.matches(".*Tests?\\.[cf]sproj"))
                .map(path -> "dotnet test " + ShellWords.quoteIfNeeded(RepositoryPaths.name(path)))
                .toList();
    }

    private static boolean hasTests(DiscoveredProject project, RepositoryIndex repository) {
        return repository.pathsIn(project.folder()).stream()
                .anyMatch(path -> path.toLowerCase(Locale.ROOT).contains("test")
                        && Language.of(path).filter(project.language()::equals).isPresent());
    }

    private static String buildFolder(DiscoveredProject project) {
        return "\"$RUNNER_TEMP/build-%s\"".formatted(project.manifest().replaceAll("\\W", "-"));
    }

    private static String dart(String pubspec) {
        return pubspec.contains("sdk: flutter") ? "flutter" : "dart";
    }

    private static List<String> commandIf(boolean applies, String command) {
        return applies ? List.of(command) : List.of();
    }
}
