package io.reviewloop.plugin;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How Copilot CLI starts ReviewLoop's command line, and the data folder in which that looks for the service. */
public record Launch(List<String> command, Path dataFolder) {
    /** By absolute paths, since the agent's PATH and folder are not ours. */
    public static Launch ofThisProcess(Path dataFolder) {
        List<String> classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath().normalize().toString())
                .toList();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", File.separatorChar == '/' ? "java" : "java.exe")
                        .toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // Java would print its own warnings on standard output, and a stray line there voids a denial.
                "-Xlog:disable",
                // MCP and hooks speak UTF-8, whatever the locale.
                "-Dfile.encoding=UTF-8"));
        command.addAll(
                classPath.size() == 1
                        ? List.of("-jar", classPath.get(0))
                        : List.of("-cp", String.join(File.pathSeparator, classPath), "io.reviewloop.Main"));
        return new Launch(command, dataFolder.toAbsolutePath().normalize());
    }

    String program() {
        return command.get(0);
    }

    List<String> mcpArguments() {
        return Stream.concat(command.stream().skip(1), Stream.of("mcp", "--data-dir", dataFolder.toString()))
                .toList();
    }

    /** Copilot CLI denies the call when a hook fails, so a missing Java or jar must not count as failing. */
    String hookLine() {
        return "REVIEWLOOP_DATA_DIR=%s %s guard hook 2>/dev/null || true"
                .formatted(
                        quoted(dataFolder.toString()),
                        command.stream().map(Launch::quoted).collect(joining(" ")));
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
