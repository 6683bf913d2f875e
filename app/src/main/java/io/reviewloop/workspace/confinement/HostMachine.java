package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.platform.process.SearchPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The machine on which the service runs, and the paths that are private to the service.
 *
 * @param environment the service's own variables, including secrets
 * @param settingsFiles the files from which the service reads its settings and secrets
 * @param cgroups null if the service cannot create cgroups
 */
public record HostMachine(
        Map<String, String> environment,
        Path home,
        Path dataFolder,
        List<Path> settingsFiles,
        @Nullable DelegatedCgroup cgroups) {
    /** The service's own Java, which also runs the network forwarder inside a confinement. */
    static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    /** The absolute entries of the PATH, except the Windows folders that WSL adds, which are huge and slow to read. */
    List<Path> searchPath() {
        return SearchPath.in(environment).folders().stream()
                .filter(entry -> !entry.matches("/mnt/[a-z]/.*"))
                .map(Path::of)
                .map(Path::normalize)
                .distinct()
                .toList();
    }

    Optional<Path> findProgram(String name) {
        return searchPath().stream()
                .map(folder -> folder.resolve(name))
                .filter(HostMachine::isProgram)
                .findFirst();
    }

    /** A helper program that gets a clean environment, plus these of the service's variables. */
    ChildProcess process(List<String> command, List<String> variables, Duration timeout) {
        Map<String, String> clean = CleanEnvironment.of(environment, variables).variables();
        return new ChildProcess(command, dataFolder, clean, timeout, BuildShell.OUTPUT_CAP);
    }

    static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** The existing files and folders that these variables name. */
    Stream<Path> pathsNamedBy(List<String> variables) {
        return variables.stream()
                .map(environment::get)
                .filter(Objects::nonNull)
                .map(Path::of)
                .filter(path -> path.isAbsolute() && Files.exists(path))
                .map(Path::normalize);
    }

    /** Resolves a path from the settings, in which no shell has expanded the tilde. */
    Path expandTilde(String path) {
        return (path.startsWith("~/") ? home.resolve(path.substring(2)) : Path.of(path)).normalize();
    }

    /** A confined build's home. In many containers the user's home is the root folder, which cannot be used. */
    Path buildHome() {
        return home.getNameCount() == 0 ? Path.of("/home/build") : home;
    }

    /** Throws a {@link Problem} unless this entry of the setting may be mounted for a confined process. */
    void requireMountable(String setting, String file) {
        Path path = expandTilde(file);
        if (!Files.exists(path)) {
            throw Problem.invalid("%s has %s, which does not exist. Correct it or remove it.".formatted(setting, file));
        }
        if (isOffLimits(path)) {
            throw Problem.invalid(
                    "%s has %s, which would expose the whole home folder or the service's own data. Name only the files that are needed."
                            .formatted(setting, file));
        }
    }

    /** Whether mounting this path would expose the whole home folder, or the service's own data. */
    boolean isOffLimits(Path path) {
        Path realPath = realPath(path);
        return realPath(home).startsWith(realPath)
                || realPath.startsWith(realPath(dataFolder))
                || settingsFiles.stream().map(HostMachine::realPath).anyMatch(realPath::equals)
                || Stream.of("/proc", "/sys", "/dev").anyMatch(realPath::startsWith);
    }

    /** The path with its symbolic links resolved, or unchanged if it does not exist. */
    static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            return path;
        }
    }

    /** Empty if the file cannot be read, as in /proc when its process has ended. Any encoding is accepted. */
    public static String readOrEmpty(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException unreadable) {
            return "";
        }
    }

    /** Empty if the path is not a readable folder. */
    public static List<Path> children(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException | UncheckedIOException unreadable) {
            return List.of();
        }
    }

    @Override
    public String toString() {
        return "the machine with " + dataFolder;
    }
}
