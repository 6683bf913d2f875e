package io.reviewloop.worker.cli;

import static io.reviewloop.platform.settings.SettingChecks.require;

import io.reviewloop.worker.WorkerSettings;
import jakarta.validation.constraints.Min;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings of one CLI, such as {@code reviewloop.worker.codex.*}. */
public record CliSettings(
        String program,
        @Min(1) int maxTurns,
        @Nullable String model,
        @Nullable Reasoning reasoning,
        @DefaultValue TaskModel triage,
        @DefaultValue TaskModel fix,
        @DefaultValue TaskModel recap,
        @DefaultValue TaskModel secondOpinion) {
    public enum Reasoning {
        NONE,
        MINIMAL,
        LOW,
        MEDIUM,
        HIGH,
        XHIGH,
        MAX;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The model for one kind of task. A null field falls back to the setting for all tasks, and then to the CLI's
     * default.
     */
    public record TaskModel(
            @Nullable String model, @Nullable Reasoning reasoning) {}

    /** Without a model of its own, the second opinion uses the judge's. */
    private TaskModel secondOpinionOrTriage() {
        return secondOpinion.model() != null && !secondOpinion.model().isBlank()
                ? secondOpinion
                : new TaskModel(
                        triage.model(),
                        secondOpinion.reasoning() != null ? secondOpinion.reasoning() : triage.reasoning());
    }

    public CliWorker.Models models() {
        return new CliWorker.Models(
                modelFor(triage), modelFor(fix), modelFor(recap), modelFor(secondOpinionOrTriage()));
    }

    private CliRunner.Model modelFor(TaskModel task) {
        Reasoning effort = task.reasoning() != null ? task.reasoning() : reasoning;
        return new CliRunner.Model(
                Stream.of(task.model(), model)
                        .filter(name -> name != null && !name.isBlank())
                        .map(String::strip)
                        .findFirst()
                        .orElse(null),
                effort == null ? null : effort.label());
    }

    public Optional<Path> findProgram() {
        return WorkerSettings.findProgram(program);
    }

    /** Throws a {@code Problem} if these settings cannot run the CLI. */
    public void check(CliDescription cli) {
        require(
                findProgram().isPresent(),
                "worker.%s.program".formatted(cli.settings()),
                "is \"%s\", which is neither the absolute path of a program nor one on the PATH. Install %s with `npm install -g %s`, or give its path."
                        .formatted(program, cli.title(), cli.npmPackage()));
        require(
                Stream.of(reasoning, triage.reasoning(), fix.reasoning(), recap.reasoning(), secondOpinion.reasoning())
                        .allMatch(effort -> effort == null || cli.reasoning().contains(effort)),
                "worker.%s.reasoning".formatted(cli.settings()),
                "or the reasoning of one task has a value that %s does not know. Choose from %s."
                        .formatted(
                                cli.title(),
                                cli.reasoning().stream().map(Reasoning::label).collect(Collectors.joining(", "))));
    }
}
