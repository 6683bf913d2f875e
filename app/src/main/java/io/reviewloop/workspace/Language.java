package io.reviewloop.workspace;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Groups source files by the toolchain that tests them, so that {@code npm test} is never taken to cover a Go file. */
public enum Language {
    JAVASCRIPT(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro package.json"),
    PYTHON(".py .pyi .pyx pyproject.toml"),
    GO(".go go.mod go.sum"),
    RUST(".rs cargo.toml cargo.lock"),
    JVM(".java .kt .kts .groovy .gradle .scala .sbt .clj pom.xml"),
    DOTNET(".cs .fs .vb .razor .cshtml .csproj .fsproj .sln"),
    RUBY(".rb .rake .erb .gemspec gemfile"),
    PHP(".php composer.json"),
    /** Also C++ and Objective-C. */
    C(".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm cmakelists.txt meson.build"),
    SWIFT(".swift"),
    /** Also Erlang. */
    ELIXIR(".ex .exs .erl .hrl"),
    DART(".dart"),
    HASKELL(".hs .cabal"),
    OCAML(".ml .mli"),
    ZIG(".zig"),
    PERL(".pl .pm"),
    LUA(".lua"),
    R(".r"),
    JULIA(".jl"),
    SHELL(".sh .bash .zsh .ps1"),
    TERRAFORM(".tf"),
    DOCKER("dockerfile");

    private static final Pattern DOCUMENTATION = Pattern.compile(
            ".*\\.(md|markdown|rst|adoc|png|jpe?g|gif|webp)|(readme|licen[cs]e|notice|authors|changelog|changes|copying)(\\.txt)?");

    private static final Map<String, Language> BY_NAME = Stream.of(values())
            .flatMap(language -> Stream.of(language.names.split(" ", -1)).map(name -> Map.entry(name, language)))
            .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private static final Pattern DATA = Pattern.compile(
            ".*\\.(json[c5l]?|ya?ml|toml|ini|cfg|conf|properties|xml|txt|[ct]sv|lock|lockb|snap|golden|html?|s?css|less|svg|mk|cmake)|\\.[\\w.-]+|(gnu)?makefile");

    /** Extensions, which start with a dot, and whole file names. */
    private final String names;

    Language(String names) {
        this.names = names;
    }

    public static Optional<Language> of(String path) {
        return Optional.ofNullable(BY_NAME.get(fileName(path))).or(() -> ofExtension(path));
    }

    /** Like {@link #of}, but empty for a manifest such as package.json. */
    public static Optional<Language> ofExtension(String path) {
        String file = fileName(path);
        int dot = file.lastIndexOf('.');
        return dot < 0 ? Optional.empty() : Optional.ofNullable(BY_NAME.get(file.substring(dot)));
    }

    /** Whether the file is prose or an image. Every other file counts as code. */
    public static boolean isDocumentation(String path) {
        return DOCUMENTATION.matcher(fileName(path)).matches();
    }

    /** Whether the file holds settings, data or markup, which its project's tests are assumed to check. */
    public static boolean isData(String path) {
        return DATA.matcher(fileName(path)).matches();
    }

    private static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    }
}
