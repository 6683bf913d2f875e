package io.reviewloop.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a step of the GitHub Action's script, with the variables and files that a runner gives it. */
public final class ActionStep {
    public final Map<String, String> environment = new HashMap<>();

    private final Path log;
    private final Path outputs;
    private final Path summary;

    public ActionStep(Path folder) throws IOException {
        log = folder.resolve("log");
        outputs = Files.writeString(folder.resolve("outputs"), "");
        summary = Files.writeString(folder.resolve("summary"), "");
        environment.putAll(Map.of(
                "PATH",
                System.getenv("PATH"),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "RUNNER_TEMP",
                folder.toString(),
                "GITHUB_OUTPUT",
                outputs.toString(),
                "GITHUB_STEP_SUMMARY",
                summary.toString(),
                "GITHUB_REPOSITORY",
                "harbour/ferry",
                "GITHUB_WORKFLOW",
                "ReviewLoop",
                "GITHUB_JOB",
                "reviewloop",
                "INPUT_PULL_REQUEST",
                "1",
                "INPUT_SUCCEED_ON",
                "converged dry-run"));
    }

    public Process start(String step) throws IOException {
        var builder = new ProcessBuilder(
                        "bash", Path.of("../.ci/action").toAbsolutePath().toString(), step)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    /** Returns the step's exit status. */
    public int run(String step) throws IOException {
        Process process = start(step);
        try {
            return process.onExit().orTimeout(4, TimeUnit.MINUTES).join().exitValue();
        } finally {
            process.destroy();
        }
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    public List<String> outputs() throws IOException {
        return Files.readAllLines(outputs);
    }

    public String summary() throws IOException {
        return Files.readString(summary);
    }
}
