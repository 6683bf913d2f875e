package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Language;
import java.util.regex.Pattern;

/** A build tool, identified by its manifest. Among several for one language in a folder, the first here wins. */
enum Ecosystem {
    NODE(Language.JAVASCRIPT, "package\\.json"),
    DENO(Language.JAVASCRIPT, "deno\\.jsonc?"),
    PYTHON(Language.PYTHON, "pyproject\\.toml|setup\\.(py|cfg)|tox\\.ini|pytest\\.ini|Pipfile|requirements\\.txt"),
    GO(Language.GO, "go\\.mod"),
    CARGO(Language.RUST, "Cargo\\.toml"),
    MAVEN(Language.JVM, "pom\\.xml"),
    GRADLE(Language.JVM, "(build|settings)\\.gradle(\\.kts)?"),
    SBT(Language.JVM, "build\\.sbt"),
    LEININGEN(Language.JVM, "project\\.clj"),
    DOTNET(Language.DOTNET, ".+\\.(slnx?|[cf]sproj)"),
    BUNDLER(Language.RUBY, "Gemfile"),
    COMPOSER(Language.PHP, "composer\\.json"),
    SWIFT(Language.SWIFT, "Package\\.swift"),
    MIX(Language.ELIXIR, "mix\\.exs"),
    REBAR(Language.ELIXIR, "rebar\\.config"),
    PUB(Language.DART, "pubspec\\.yaml"),
    STACK(Language.HASKELL, "stack\\.yaml"),
    CABAL(Language.HASKELL, ".+\\.cabal|cabal\\.project"),
    DUNE(Language.OCAML, "dune-project"),
    ZIG(Language.ZIG, "build\\.zig"),
    JULIA(Language.JULIA, "Project\\.toml"),
    PERL(Language.PERL, "Makefile\\.PL|cpanfile|dist\\.ini"),
    CMAKE(Language.C, "CMakeLists\\.txt"),
    MESON(Language.C, "meson\\.build"),
    AUTOTOOLS(Language.C, "configure\\.ac");

    private final Language language;
    private final Pattern manifest;

    Ecosystem(Language language, String manifest) {
        this.language = language;
        this.manifest = Pattern.compile(manifest);
    }

    Language language() {
        return language;
    }

    String manifestPattern() {
        return manifest.pattern();
    }

    boolean isManifest(String fileName) {
        return manifest.matcher(fileName).matches();
    }
}
