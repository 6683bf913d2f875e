package io.reviewloop.ui.plugin;

import io.reviewloop.workspace.ShellWords;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command with which Copilot CLI starts our command line, and the data folder in which that finds the service. */
public record PluginLaunchCommand(List<String> command, Path dataFolder) {
    /** Uses absolute paths, because the agent has a different PATH and working folder. */
    public static PluginLaunchCommand ofThisProcess(Path dataFolder) {
        // The launcher runs an unpacked copy of the jar, which it deletes after the next build.
        String lasting = System.getProperty("launcher.jar", System.getProperty("java.class.path"));
        List<String> classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(lasting)
                .map(entry -> Path.of(entry).toAbsolutePath().normalize().toString())
                .toList();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", File.separatorChar == '/' ? "java" : "java.exe")
                        .toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // A JVM warning on standard output would make Copilot CLI ignore a denial.
                "-Xlog:disable",
                // MCP and hooks use UTF-8, whatever the locale.
                "-Dfile.encoding=UTF-8"));
        command.addAll(
                classPath.size() == 1
                        ? List.of("-jar", classPath.get(0))
                        : List.of("-cp", String.join(File.pathSeparator, classPath), "io.reviewloop.Main"));
        return new PluginLaunchCommand(command, dataFolder.toAbsolutePath().normalize());
    }

    String program() {
        return command.get(0);
    }

    List<String> mcpArguments() {
        return Stream.concat(command.stream().skip(1), Stream.of("mcp", "--data-dir", dataFolder.toString()))
                .toList();
    }

    /** Succeeds even if Java or the jar is missing, because Copilot CLI denies the tool call when a hook fails. */
    String hookCommandLine(Path script) {
        return "REVIEWLOOP_DATA_DIR=%s sh %s %s guard hook 2>/dev/null || true"
                .formatted(
                        ShellWords.quote(dataFolder.toString()),
                        ShellWords.quote(script.toString()),
                        ShellWords.quoteAll(command));
    }
}
