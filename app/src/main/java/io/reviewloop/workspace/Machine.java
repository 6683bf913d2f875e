package io.reviewloop.workspace;

import io.reviewloop.model.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the service runs, and what there is private to it.
 *
 * @param environment the service's own, secrets included
 * @param settingsFiles those that the service reads its settings and secrets from
 * @param cgroups null where the service cannot make any
 */
public record Machine(
        Map<String, String> environment,
        Path home,
        Path dataFolder,
        List<Path> settingsFiles,
        @Nullable Cgroups cgroups) {
    /** The service's own Java, which also runs the network's forwarder in a sandbox. */
    static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    /** The absolute entries of the PATH, but for the Windows folders that WSL adds, which are huge and slow to read. */
    List<Path> searchPath() {
        return SearchPath.in(environment).folders().stream()
                .filter(entry -> !entry.matches("/mnt/[a-z]/.*"))
                .map(Path::of)
                .map(Path::normalize)
                .distinct()
                .toList();
    }

    Optional<Path> program(String name) {
        return searchPath().stream()
                .map(folder -> folder.resolve(name))
                .filter(Machine::isProgram)
                .findFirst();
    }

    static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** The existing files and folders that these variables name. */
    Stream<Path> namedBy(List<String> variables) {
        return variables.stream()
                .map(environment::get)
                .filter(Objects::nonNull)
                .map(Path::of)
                .filter(path -> path.isAbsolute() && Files.exists(path))
                .map(Path::normalize);
    }

    /** A path from the settings, where no shell has expanded the tilde. */
    Path expand(String path) {
        return (path.startsWith("~/") ? home.resolve(path.substring(2)) : Path.of(path)).normalize();
    }

    /** A user without a home of their own, as in many containers, has the root for one. */
    Path buildHome() {
        return home.getNameCount() == 0 ? Path.of("/home/build") : home;
    }

    /** Throws a {@link Problem} unless this entry of the setting can be shown to a confined process. */
    void checkShowable(String setting, String file) {
        Path path = expand(file);
        if (!Files.exists(path)) {
            throw Problem.invalid("%s has %s, which does not exist. Correct it or remove it.".formatted(setting, file));
        }
        if (isOffLimits(path)) {
            throw Problem.invalid(
                    "%s has %s, which would show the whole home or the service's own data. Name only the files that are needed."
                            .formatted(setting, file));
        }
    }

    /** Whether showing this would give away the whole home, or anything that is the service's own. */
    boolean isOffLimits(Path path) {
        Path real = real(path);
        return real(home).startsWith(real)
                || real.startsWith(real(dataFolder))
                || settingsFiles.stream().map(Machine::real).anyMatch(real::equals)
                || Stream.of("/proc", "/sys", "/dev").anyMatch(real::startsWith);
    }

    /** The path with its links resolved, or as it is if it does not exist. */
    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            return path;
        }
    }

    /** Empty for what is not a folder that we may read. */
    static List<Path> children(Path folder) {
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
