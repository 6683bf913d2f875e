package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.atLeastOne;
import static io.reviewloop.config.SettingValues.require;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.worker.copilot.*} settings. */
public record CopilotSettings(
        String program,
        int maxTurns,
        @Nullable String model,
        @Nullable Reasoning reasoning,
        @DefaultValue Choice triage,
        @DefaultValue Choice fix,
        @DefaultValue Choice recap) {
    public enum Reasoning {
        NONE,
        MINIMAL,
        LOW,
        MEDIUM,
        HIGH,
        XHIGH,
        MAX
    }

    /** Null leaves it to the setting for all tasks, and then to Copilot CLI. */
    public record Choice(@Nullable String model, @Nullable Reasoning reasoning) {}

    public Optional<String> modelFor(Choice task) {
        return Stream.of(task.model(), model)
                .filter(name -> name != null && !name.isBlank())
                .map(String::strip)
                .findFirst();
    }

    public Optional<Reasoning> reasoningFor(Choice task) {
        return Optional.ofNullable(task.reasoning() != null ? task.reasoning() : reasoning);
    }

    public Optional<Path> locate() {
        return WorkerSettings.locate(program);
    }

    void check(boolean needed) {
        atLeastOne("worker.copilot.max-turns", maxTurns);
        require(
                !needed || locate().isPresent(),
                "worker.copilot.program",
                "is \"%s\", which is neither the absolute path of a program nor one on the PATH. Install Copilot CLI with `npm install -g @github/copilot`, or give its path."
                        .formatted(program));
    }
}
