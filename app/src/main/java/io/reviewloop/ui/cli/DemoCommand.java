package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.workspace.ShellWords;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts a release's demo, which has a jar of its own because of the sandbox. In a checkout, the launcher starts it. */
@Command(name = "demo", description = "Runs the service on simulated pull requests, with no token.")
final class DemoCommand extends BaseCommand {
    private static final String DEMO_JAR = "reviewloop-demo.jar";

    @Option(
            names = "--keep",
            description =
                    "Leave the service running, so that you can open the dashboard. This is the default in a terminal.")
    private boolean keep;

    @Override
    int execute() {
        Path jar = process.path(System.getProperty("java.class.path").split(File.pathSeparator, 2)[0]);
        Path demo = jar.resolveSibling(DEMO_JAR);
        if (!Files.isRegularFile(demo)) {
            return usageError(
                    "The demo is not in the jar. Download %s from the same release into %s, or run `./reviewloop demo` in a checkout."
                            .formatted(DEMO_JAR, demo.getParent()));
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dlauncher=java -jar " + ShellWords.quoteIfNeeded(jar.toString()),
                "-jar",
                demo.toString(),
                jar.toString()));
        if (keep || process.interactive()) {
            command.add("--keep");
        }
        try {
            Process running = new ProcessBuilder(command).inheritIO().start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                running.destroy();
                running.onExit().join();
            }));
            return running.onExit().join().exitValue();
        } catch (IOException e) {
            throw Problem.invalid(
                    "The demo did not start (%s). Check your installation of Java.".formatted(IoErrorText.of(e)));
        }
    }
}
