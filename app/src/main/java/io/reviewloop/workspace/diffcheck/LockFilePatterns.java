package io.reviewloop.workspace.diffcheck;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The lock files of one ecosystem, and the manifests that they are made from. Both patterns match file names. */
record LockFilePatterns(Pattern locks, Pattern manifests) {
    private static final List<LockFilePatterns> ALL = List.of(
            of(
                    "package-lock\\.json|npm-shrinkwrap\\.json|yarn\\.lock|pnpm-lock\\.yaml|bun\\.lockb?|deno\\.lock",
                    "package\\.json|pnpm-workspace\\.yaml|deno\\.jsonc?"),
            of("(poetry|uv|pdm|pixi|Pipfile)\\.lock|pylock\\.toml", "(pyproject|pixi)\\.toml|Pipfile|setup\\.(py|cfg)"),
            of("Cargo\\.lock", "Cargo\\.toml"),
            of("go(\\.work)?\\.sum", "go\\.(mod|work)"),
            of("Gemfile\\.lock", "Gemfile|.*\\.gemspec|version\\.rb"),
            of("composer\\.lock", "composer\\.json"),
            of("mix\\.lock", "mix\\.exs"),
            of("pubspec\\.lock", "pubspec\\.yaml"),
            of("Podfile\\.lock", "Podfile|.*\\.podspec"),
            of("Package\\.resolved", "Package\\.swift|project\\.pbxproj"),
            of("packages\\.lock\\.json", ".*\\.(csproj|fsproj|vbproj|props)"),
            of(".*gradle\\.lockfile", ".*\\.gradle(\\.kts)?|.*\\.versions\\.toml|gradle\\.properties"),
            of("flake\\.lock", "flake\\.nix"),
            of("Chart\\.lock", "Chart\\.yaml"),
            of("MODULE\\.bazel\\.lock", "MODULE\\.bazel"),
            of("\\.terraform\\.lock\\.hcl", ".*\\.tf"));

    private static LockFilePatterns of(String locks, String manifests) {
        return new LockFilePatterns(Pattern.compile(locks), Pattern.compile(manifests));
    }

    static Optional<LockFilePatterns> forLockFile(String name) {
        return ALL.stream().filter(files -> files.isLock(name)).findFirst();
    }

    boolean isLock(String name) {
        return locks.matcher(name).matches();
    }

    boolean isManifest(String name) {
        return manifests.matcher(name).matches();
    }
}
