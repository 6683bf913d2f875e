package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.confinement.HostMachine.children;
import static io.reviewloop.workspace.confinement.HostMachine.realPath;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The compilers and runtimes that are installed outside the system folders.
 *
 * @param shown the paths that a build needs
 * @param hidden paths among them that a build must not see: registry credentials, and unrelated files on the PATH
 */
record ToolchainPaths(List<Path> shown, List<Path> hidden) {
    /** Variables that name a toolchain's folder. They are passed on to builds. */
    static final List<String> VARIABLES = Lists.ofWords("""
            JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME GOROOT PYENV_ROOT RBENV_ROOT RUSTUP_HOME ASDF_DIR ASDF_DATA_DIR
            MISE_DATA_DIR VOLTA_HOME ANDROID_HOME DOTNET_ROOT
            """);

    /** Where version managers install toolchains in the home folder. Their settings and credentials are elsewhere. */
    private static final List<String> VERSION_MANAGER_FOLDERS = Lists.ofWords("""
            .sdkman/candidates .jdks .m2/toolchains.xml .nvm/versions .volta .local/share/fnm .local/share/pnpm/global
            .local/share/pnpm/.tools .pyenv .local/share/uv/python .local/share/uv/tools .local/share/pipx/venvs
            .local/pipx/venvs .local/share/pypoetry/venv .rbenv .rustup .asdf .tool-versions .local/share/mise
            """);

    /** One of these next to {@code bin} marks a folder that holds only a JDK, Maven, Go or a Python environment. */
    private static final List<String> DISTRIBUTION_MARKERS =
            List.of("lib/modules", "bin/m2.conf", "pkg/tool", "conda-meta", "pyvenv.cfg");

    private static final List<String> LIBRARIES = List.of("lib", "lib64", "libexec", "include");
    private static final List<String> CREDENTIALS = Lists.ofWords("""
            conf/settings.xml etc/npmrc .npmrc pip.conf .condarc credentials credentials.toml .netrc .env
            """);

    /** Folders that are not searched for credentials, because they are large and hold no settings. */
    private static final Pattern SKIPPED_FOLDERS =
            Pattern.compile("lib.*|share|include|src|pkgs?|bin|shims|plugins|man|legal|jmods|test|platforms|\\.git");

    private static final int MAX_SEARCH_DEPTH = 4;

    /** {@code isSystem} identifies the folders that a build sees anyway. */
    static ToolchainPaths findOn(HostMachine machine, Predicate<Path> isSystem) {
        Predicate<Path> eligible =
                path -> Files.exists(path) && !isSystem.test(realPath(path)) && !machine.isOffLimits(path);
        List<Path> installs = new ArrayList<>();
        VERSION_MANAGER_FOLDERS.forEach(folder -> installs.add(machine.home().resolve(folder)));
        machine.pathsNamedBy(VARIABLES).forEach(installs::add);
        installs.add(HostMachine.JAVA_HOME);
        List<Path> programs = withLinkedPrograms(machine.searchPath())
                .filter(eligible)
                .distinct()
                .toList();
        programs.forEach(folder -> installs.addAll(supportFoldersOf(folder, machine)));
        List<Path> installFolders =
                installs.stream().filter(eligible).distinct().toList();

        List<Path> hidden = new ArrayList<>();
        installFolders.forEach(install -> findCredentials(install, MAX_SEARCH_DEPTH, hidden));
        machine.pathsNamedBy(List.of("CARGO_HOME")).forEach(cargo -> findCredentials(cargo, 0, hidden));
        programs.stream()
                .filter(folder -> installFolders.stream().noneMatch(folder::startsWith))
                .flatMap(folder -> children(folder).stream())
                .filter(entry -> !HostMachine.isProgram(entry)
                        && !Files.isSymbolicLink(entry)
                        && !installFolders.contains(entry))
                .forEach(hidden::add);
        // A symbolic link into the system folders, such as a Nix profile, must also be mounted under its own name.
        Stream<Path> aliases = Stream.concat(machine.searchPath().stream(), machine.pathsNamedBy(VARIABLES))
                .filter(path -> isSystem.test(realPath(path)));
        Stream<Path> shown = Stream.concat(Stream.concat(installFolders.stream(), programs.stream()), aliases);
        return new ToolchainPaths(shown.toList(), hidden);
    }

    /** Adds the targets of symbolic links, because installers put a link on the PATH and the program elsewhere. */
    private static Stream<Path> withLinkedPrograms(List<Path> searchPath) {
        Stream<Path> linked = searchPath.stream()
                // The system's bin folders hold thousands of links, none of which leads outside the system folders.
                .filter(folder -> Stream.of("/usr/bin", "/usr/sbin").noneMatch(realPath(folder)::startsWith))
                .flatMap(folder -> children(folder).stream())
                .filter(entry -> Files.isSymbolicLink(entry) && HostMachine.isProgram(entry))
                .flatMap(link -> Stream.of(targetOf(link), realPath(link)))
                .map(program -> requireNonNull(program.getParent()).endsWith("bin")
                        ? requireNonNull(program.getParent())
                        : program);
        return Stream.concat(searchPath.stream(), linked);
    }

    /** The link's direct target, which may pass through another link, such as "current". */
    private static Path targetOf(Path link) {
        try {
            return link.resolveSibling(Files.readSymbolicLink(link)).normalize();
        } catch (IOException gone) {
            return link;
        }
    }

    /** The files that a program loads, on the PATH or not: the libraries next to it, or the npm packages around it. */
    static ToolchainPaths ofProgram(Path program, HostMachine machine) {
        Path real = realPath(program);
        List<Path> installs = new ArrayList<>();
        Stream.of(program, real)
                .forEach(file -> installs.addAll(supportFoldersOf(requireNonNull(file.getParent()), machine)));
        npmPackagesAround(real).ifPresent(installs::add);
        installs.removeIf(machine::isOffLimits);
        List<Path> hidden = new ArrayList<>();
        installs.forEach(install -> findCredentials(install, 0, hidden));
        return new ToolchainPaths(installs, hidden);
    }

    static Optional<Path> npmPackagesAround(Path file) {
        int packages = file.toString().indexOf("/node_modules/");
        return packages > 0
                ? Optional.of(Path.of(file.toString().substring(0, packages), "node_modules"))
                : Optional.empty();
    }

    /** The folders next to a {@code bin} folder from which its programs load files. */
    private static List<Path> supportFoldersOf(Path bin, HostMachine machine) {
        Path prefix = bin.getParent();
        if (prefix == null || !bin.endsWith("bin") || machine.isOffLimits(prefix)) {
            return List.of();
        }
        return DISTRIBUTION_MARKERS.stream().map(prefix::resolve).anyMatch(Files::exists)
                ? List.of(prefix)
                : LIBRARIES.stream().map(prefix::resolve).toList();
    }

    private static void findCredentials(Path folder, int depth, List<Path> found) {
        CREDENTIALS.stream().map(folder::resolve).filter(Files::isRegularFile).forEach(found::add);
        if (depth > 0 && !isSkippedFolder(folder)) {
            children(folder).stream()
                    .filter(child -> !isSkippedFolder(child) && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS))
                    .forEach(child -> findCredentials(child, depth - 1, found));
        }
    }

    private static boolean isSkippedFolder(Path folder) {
        return SKIPPED_FOLDERS.matcher(String.valueOf(folder.getFileName())).matches();
    }
}
