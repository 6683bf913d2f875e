package io.reviewloop.worker.cli;

import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.worker.WorkerSettings.Kind;
import io.reviewloop.worker.copilot.CopilotSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A coding agent's command line that is on this machine. Finding it starts no process. */
public record InstalledCli(Kind kind, String title, Path program) {
    public static List<InstalledCli> findAll(WorkerSettings settings) {
        return Stream.of(
                        find(Kind.COPILOT_CLI, "Copilot CLI", settings.copilot()),
                        find(Kind.CLAUDE_CODE, "Claude Code", settings.claudeCode()),
                        find(Kind.CODEX, "Codex", settings.codex()))
                .flatMap(found -> found)
                .toList();
    }

    private static Stream<InstalledCli> find(Kind kind, String title, CopilotSettings settings) {
        return settings.findProgram().map(program -> new InstalledCli(kind, title, program)).stream();
    }

    /** Returns the setting that makes this CLI the worker, as {@code name=value}. */
    public String enablingSetting() {
        return "reviewloop.worker.kind=" + kind.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
