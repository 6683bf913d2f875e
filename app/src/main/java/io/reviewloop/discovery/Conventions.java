package io.reviewloop.discovery;

import io.reviewloop.model.Language;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Knows the usual way to prepare and test a project of each ecosystem. */
final class Conventions {
    static final String JULIA_TEST = "julia --project -e 'using Pkg; Pkg.test()'";

    private Conventions() {}

    /** The ways to test the project, the most usual first. None if it shows no sign of tests. */
    static List<String> tests(Project project, Repository repository) {
        String manifest = repository.text(project.manifest());
        String folder = project.folder();
        return switch (project.ecosystem()) {
            case NODE -> NodeProjects.tests(folder, repository);
            case DENO -> when(hasTests(project, repository), "deno test -A");
            case PYTHON ->
                new PythonProjects(folder, repository).test().stream().toList();
            case GO -> List.of("go test ./...");
            case CARGO ->
                List.of(
                        repository.document(project.manifest()).has("workspace")
                                ? "cargo test --workspace"
                                : "cargo test");
            case MAVEN -> List.of(maven(folder, repository) + " -B verify");
            case GRADLE -> List.of(gradle(folder, repository) + " check");
            case SBT -> List.of("sbt test");
            case LEININGEN -> List.of("lein test");
            case DOTNET -> dotnet(project, repository);
            case BUNDLER ->
                repository.hasFolder(project.file("spec"))
                        ? List.of("bundle exec rspec")
                        : when(
                                repository.hasFolder(project.file("test")) && repository.has(project.file("Rakefile")),
                                "bundle exec rake test");
            case COMPOSER ->
                Stream.concat(
                                when(
                                        repository
                                                .document(project.manifest())
                                                .path("scripts")
                                                .has("test"),
                                        "composer test")
                                        .stream(),
                                repository
                                        .firstIn(folder, "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
                                        .stream()
                                        .map(file -> manifest.contains("pestphp/pest")
                                                ? "vendor/bin/pest"
                                                : "vendor/bin/phpunit"))
                        .toList();
            case SWIFT -> when(manifest.contains("testTarget"), "swift test");
            case MIX -> List.of("mix test");
            case REBAR -> List.of("rebar3 do eunit, ct");
            case PUB -> when(repository.hasFolder(project.file("test")), dart(manifest) + " test");
            case STACK -> List.of("stack test");
            case CABAL -> List.of("cabal test all");
            case DUNE -> List.of("dune runtest");
            case ZIG -> when(manifest.contains("\"test\""), "zig build test");
            case JULIA -> when(repository.has(project.file("test/runtests.jl")), JULIA_TEST);
            case PERL -> when(repository.hasFolder(project.file("t")), "prove -lr t");
            case CMAKE ->
                when(
                        repository.pathsIn(folder).stream()
                                .filter(path -> path.endsWith("CMakeLists.txt"))
                                .anyMatch(path -> repository
                                        .text(path)
                                        .toLowerCase(Locale.ROOT)
                                        .matches("(?s).*(enable_testing|add_test|include ?\\(ctest).*")),
                        "ctest --test-dir %s --output-on-failure --no-tests=error".formatted(buildFolder(project)));
            case MESON ->
                when(
                        hasTests(project, repository),
                        "meson test -C %s --print-errorlogs".formatted(buildFolder(project)));
            case AUTOTOOLS -> when(repository.has(project.file("Makefile.am")), "make check");
        };
    }

    /** What must run before this test command in a fresh checkout. */
    static List<Step> setup(Project project, String test, Repository repository) {
        if (project.ecosystem() == Ecosystem.NODE) {
            return List.of(NodeProjects.install(project.folder(), repository));
        }
        String build = buildFolder(project);
        List<String> scripts = switch (project.ecosystem()) {
            case PYTHON -> new PythonProjects(project.folder(), repository).setup(test);
            case BUNDLER -> List.of("bundle install");
            case COMPOSER -> List.of("composer install --no-interaction");
            case MIX -> List.of("mix deps.get");
            case PUB -> List.of(dart(repository.text(project.manifest())) + " pub get");
            case CMAKE -> when(test.startsWith("ctest"), "cmake -S . -B %1$s && cmake --build %1$s".formatted(build));
            case MESON -> when(test.startsWith("meson"), "meson setup " + build);
            case AUTOTOOLS -> List.of("autoreconf -i && ./configure && make");
            default -> List.of();
        };
        return scripts.stream()
                .map(script -> new Step(script, project.folder()))
                .toList();
    }

    static String maven(String folder, Repository repository) {
        return wrapper("mvnw", "mvn", folder, repository);
    }

    static String gradle(String folder, Repository repository) {
        return wrapper("gradlew", "gradle", folder, repository);
    }

    /** A wrapper that was committed from Windows is not executable. */
    private static String wrapper(String name, String program, String folder, Repository repository) {
        List<String> folders = Folders.upwards(folder);
        for (int up = 0; up < folders.size(); up++) {
            String path = Folders.child(folders.get(up), name);
            if (repository.has(path)) {
                return (repository.isExecutable(path) ? "" : "sh ") + (up == 0 ? "./" : "../".repeat(up)) + name;
            }
        }
        return program;
    }

    /** dotnet refuses a folder with several solutions unless one is named. */
    private static List<String> dotnet(Project project, Repository repository) {
        return repository.pathsIn(project.folder()).stream()
                .filter(path -> Folders.parent(path).equals(project.folder()))
                .filter(path -> path.matches(".*\\.slnx?")
                        ? hasTests(project, repository)
                        : path.matches(".*Tests?\\.[cf]sproj"))
                .map(path -> "dotnet test " + Shell.quote(Folders.name(path)))
                .toList();
    }

    private static boolean hasTests(Project project, Repository repository) {
        return repository.pathsIn(project.folder()).stream()
                .anyMatch(path -> path.toLowerCase(Locale.ROOT).contains("test")
                        && Language.of(path).filter(project.language()::equals).isPresent());
    }

    private static String buildFolder(Project project) {
        return "\"$RUNNER_TEMP/build-%s\"".formatted(project.manifest().replaceAll("\\W", "-"));
    }

    private static String dart(String pubspec) {
        return pubspec.contains("sdk: flutter") ? "flutter" : "dart";
    }

    private static List<String> when(boolean applies, String command) {
        return applies ? List.of(command) : List.of();
    }
}
