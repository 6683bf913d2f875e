package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The compilers and runtimes that lie outside the system's folders.
 *
 * @param shown what a build needs of them
 * @param hidden what lies among them and is not for a build: registry credentials, and stray files on the PATH
 */
record Toolchains(List<Path> shown, List<Path> hidden) {
    /** Each names a toolchain's folder, and is passed on. */
    static final List<String> VARIABLES = List.of(
            "JAVA_HOME",
            "MAVEN_HOME",
            "M2_HOME",
            "GRADLE_HOME",
            "GOROOT",
            "PYENV_ROOT",
            "RBENV_ROOT",
            "RUSTUP_HOME",
            "ASDF_DIR",
            "ASDF_DATA_DIR",
            "MISE_DATA_DIR",
            "VOLTA_HOME",
            "ANDROID_HOME",
            "DOTNET_ROOT");

    /** Where version managers install, below the home. Their settings and credentials lie elsewhere. */
    private static final List<String> MANAGED = List.of(
            ".sdkman/candidates",
            ".jdks",
            ".m2/toolchains.xml",
            ".nvm/versions",
            ".volta",
            ".local/share/fnm",
            ".local/share/pnpm/global",
            ".local/share/pnpm/.tools",
            ".pyenv",
            ".local/share/uv/python",
            ".local/share/uv/tools",
            ".local/share/pipx/venvs",
            ".local/pipx/venvs",
            ".local/share/pypoetry/venv",
            ".rbenv",
            ".rustup",
            ".asdf",
            ".tool-versions",
            ".local/share/mise");

    /** One of these beside {@code bin} marks a folder that holds nothing but a JDK, Maven, Go or a Python environment. */
    private static final List<String> DISTRIBUTION =
            List.of("lib/modules", "bin/m2.conf", "pkg/tool", "conda-meta", "pyvenv.cfg");

    private static final List<String> LIBRARIES = List.of("lib", "lib64", "libexec", "include");
    private static final List<String> CREDENTIALS = List.of(
            "conf/settings.xml",
            "etc/npmrc",
            ".npmrc",
            "pip.conf",
            ".condarc",
            "credentials",
            "credentials.toml",
            ".netrc",
            ".env");

    /** Large, and no place for settings. */
    private static final Pattern BULK =
            Pattern.compile("lib.*|share|include|src|pkgs?|bin|shims|plugins|man|legal|jmods|test|platforms|\\.git");

    private static final int DEEPEST_INSTALL = 4;

    /** {@code isSystem} tells the folders that a build sees anyway. */
    static Toolchains on(Machine machine, Predicate<Path> isSystem) {
        Predicate<Path> eligible =
                path -> Files.exists(path) && !isSystem.test(Machine.real(path)) && !machine.isOffLimits(path);
        List<Path> installs = new ArrayList<>();
        MANAGED.forEach(folder -> installs.add(machine.home().resolve(folder)));
        machine.namedBy(VARIABLES).forEach(installs::add);
        installs.add(Machine.JAVA_HOME);
        List<Path> programs = withLinkedPrograms(machine.searchPath())
                .filter(eligible)
                .distinct()
                .toList();
        programs.forEach(folder -> installs.addAll(supportOf(folder, machine)));
        List<Path> whole = installs.stream().filter(eligible).distinct().toList();

        List<Path> hidden = new ArrayList<>();
        whole.forEach(install -> findCredentials(install, DEEPEST_INSTALL, hidden));
        machine.namedBy(List.of("CARGO_HOME")).forEach(cargo -> findCredentials(cargo, 0, hidden));
        programs.stream()
                .filter(folder -> whole.stream().noneMatch(folder::startsWith))
                .flatMap(folder -> Machine.children(folder).stream())
                .filter(entry -> !Machine.isProgram(entry) && !Files.isSymbolicLink(entry) && !whole.contains(entry))
                .forEach(hidden::add);
        // A link into the system's folders, as Nix profiles are, has to be there under its own name too.
        Stream<Path> aliases = Stream.concat(machine.searchPath().stream(), machine.namedBy(VARIABLES))
                .filter(path -> isSystem.test(Machine.real(path)));
        return new Toolchains(
                Stream.of(whole.stream(), programs.stream(), aliases)
                        .flatMap(paths -> paths)
                        .toList(),
                hidden);
    }

    /** Installers put a link on the PATH, and the program elsewhere. */
    private static Stream<Path> withLinkedPrograms(List<Path> searchPath) {
        Stream<Path> linked = searchPath.stream()
                // The system's own hold thousands, none of which leads out of its folders.
                .filter(folder -> Stream.of("/usr/bin", "/usr/sbin").noneMatch(Machine.real(folder)::startsWith))
                .flatMap(folder -> Machine.children(folder).stream())
                .filter(entry -> Files.isSymbolicLink(entry) && Machine.isProgram(entry))
                .flatMap(link -> Stream.of(targetOf(link), Machine.real(link)))
                .map(program -> requireNonNull(program.getParent()).endsWith("bin")
                        ? requireNonNull(program.getParent())
                        : program);
        return Stream.concat(searchPath.stream(), linked);
    }

    /** As the link names it, which may be by way of another link, such as "current". */
    private static Path targetOf(Path link) {
        try {
            return link.resolveSibling(Files.readSymbolicLink(link)).normalize();
        } catch (IOException gone) {
            return link;
        }
    }

    /** What a program that may not be on the PATH loads: the libraries beside it, or the npm packages around it. */
    static Toolchains ofProgram(Path program, Machine machine) {
        Path real = Machine.real(program);
        List<Path> installs = new ArrayList<>();
        Stream.of(program, real).forEach(file -> installs.addAll(supportOf(requireNonNull(file.getParent()), machine)));
        int packages = real.toString().indexOf("/node_modules/");
        if (packages > 0) {
            installs.add(Path.of(real.toString().substring(0, packages), "node_modules"));
        }
        installs.removeIf(machine::isOffLimits);
        List<Path> hidden = new ArrayList<>();
        installs.forEach(install -> findCredentials(install, 0, hidden));
        return new Toolchains(installs, hidden);
    }

    /** What the programs in a {@code bin} folder load from beside it. */
    private static List<Path> supportOf(Path bin, Machine machine) {
        Path prefix = bin.getParent();
        if (prefix == null || !bin.endsWith("bin") || machine.isOffLimits(prefix)) {
            return List.of();
        }
        return DISTRIBUTION.stream().map(prefix::resolve).anyMatch(Files::exists)
                ? List.of(prefix)
                : LIBRARIES.stream().map(prefix::resolve).toList();
    }

    private static void findCredentials(Path folder, int depth, List<Path> found) {
        CREDENTIALS.stream().map(folder::resolve).filter(Files::isRegularFile).forEach(found::add);
        if (depth > 0 && !isBulk(folder)) {
            Machine.children(folder).stream()
                    .filter(child -> !isBulk(child) && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS))
                    .forEach(child -> findCredentials(child, depth - 1, found));
        }
    }

    private static boolean isBulk(Path folder) {
        return BULK.matcher(String.valueOf(folder.getFileName())).matches();
    }
}
