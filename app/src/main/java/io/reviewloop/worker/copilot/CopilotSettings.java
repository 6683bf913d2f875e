package io.reviewloop.worker.copilot;

import static io.reviewloop.platform.settings.SettingChecks.require;

import io.reviewloop.worker.WorkerSettings;
import jakarta.validation.constraints.Min;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.worker.copilot.*} settings. */
public record CopilotSettings(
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
        MAX
    }

    /**
     * The model for one kind of task. A null field falls back to the setting for all tasks, and then to Copilot CLI's
     * default.
     */
    public record TaskModel(
            @Nullable String model, @Nullable Reasoning reasoning) {}

    /** Without a model of its own, the second opinion uses the judge's. */
    public TaskModel secondOpinionOrTriage() {
        return secondOpinion.model() != null && !secondOpinion.model().isBlank()
                ? secondOpinion
                : new TaskModel(
                        triage.model(),
                        secondOpinion.reasoning() != null ? secondOpinion.reasoning() : triage.reasoning());
    }

    public Optional<String> modelFor(TaskModel task) {
        return Stream.of(task.model(), model)
                .filter(name -> name != null && !name.isBlank())
                .map(String::strip)
                .findFirst();
    }

    public Optional<Reasoning> reasoningFor(TaskModel task) {
        return Optional.ofNullable(task.reasoning() != null ? task.reasoning() : reasoning);
    }

    public Optional<Path> findProgram() {
        return WorkerSettings.findProgram(program);
    }

    public void check(boolean needed) {
        require(
                !needed || findProgram().isPresent(),
                "worker.copilot.program",
                "is \"%s\", which is neither the absolute path of a program nor one on the PATH. Install Copilot CLI with `npm install -g @github/copilot`, or give its path."
                        .formatted(program));
    }
}
