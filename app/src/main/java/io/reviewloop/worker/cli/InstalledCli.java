package io.reviewloop.worker.cli;

import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.WorkerSettings.Kind;
import java.nio.file.Path;
import java.util.List;

/** A coding agent's command line that is on this machine. Finding it starts no process. */
public record InstalledCli(Kind kind, String title, Path program) {
    public static final List<Kind> KINDS = List.of(Kind.COPILOT_CLI, Kind.CLAUDE_CODE, Kind.CODEX);

    public static List<InstalledCli> findAll(WorkerSettings settings) {
        return KINDS.stream()
                .flatMap(kind -> settings.cli(kind).findProgram().stream()
                        .map(program ->
                                new InstalledCli(kind, CliDescription.of(kind).title(), program)))
                .toList();
    }

    /** Returns the CLIs that are installed but get no tasks. {@code auto} picks only Copilot CLI by itself. */
    public static List<InstalledCli> findUnused(WorkerSettings settings) {
        return findAll(settings).stream()
                .filter(cli -> !settings.uses(cli.kind()))
                .filter(cli -> !(cli.kind() == Kind.COPILOT_CLI && settings.uses(Kind.AUTO)))
                .toList();
    }

    /** Returns the setting that makes this CLI the worker, as {@code name=value}. */
    public String enablingSetting() {
        return "reviewloop.worker.kind=" + kind.label();
    }

    public String describeHowToEnable() {
        return "%s is installed at %s, and is not used. To make it the worker, set %s."
                .formatted(title, program, enablingSetting());
    }
}
