package io.reviewloop.worker.model;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.GuardRules;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.GuardDenialHandler;
import io.reviewloop.worker.VerifyTool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the tool calls of one task, each after the guard has seen it. */
final class ToolRunner {
    record Result(String text, boolean isError) {}

    /** The guard, its policy, and the home folder that the policy's paths may refer to. */
    record Guard(ToolCallGuard calls, GuardPolicy policy, Path home) {}

    private final List<ModelTool> tools;
    private final @Nullable VerifyTool verifyTool;
    private final Guard guard;
    private final ToolCaller caller;
    private final WorktreeFiles files;
    private final FileReadTools reader;
    private final FileEditTools editor;
    private final List<GuardDenial> denials = new ArrayList<>();

    /** {@code fileTools} are offered to the model, together with the verify tool if there is one. */
    ToolRunner(List<ModelTool> fileTools, @Nullable VerifyTool verifyTool, Guard guard, ToolCaller caller) {
        this.tools = Stream.concat(fileTools.stream(), Stream.ofNullable(verifyTool == null ? null : ModelTool.VERIFY))
                .toList();
        this.verifyTool = verifyTool;
        this.guard = guard;
        this.caller = caller;
        try {
            this.files = new WorktreeFiles(Path.of(caller.workspace()).toRealPath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.reader = new FileReadTools(files, this::isGuarded);
        this.editor = new FileEditTools(files);
    }

    List<ModelTool> tools() {
        return tools;
    }

    List<GuardDenial> denials() {
        return List.copyOf(denials);
    }

    Duration buildTime() {
        return verifyTool == null ? Duration.ZERO : verifyTool.timeSpent();
    }

    /** Throws a {@code Problem} under a quarantine, so that the loop hands off with its findings still to be fixed. */
    Result run(@Nullable String name, @Nullable String argumentsJson) {
        try {
            ModelTool tool = tools.stream()
                    .filter(each -> each.toolName().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new ToolException("There is no such tool. The tools are %s."
                            .formatted(tools.stream().map(ModelTool::toolName).toList())));
            ToolArguments arguments = ToolArguments.parse(tool, argumentsJson);
            ToolCall call = new HookPayload(tool.toolName(), arguments.values(), "")
                    .inspect(new ToolCallEnvironment(files.root(), guard.home(), folder -> Optional.empty()));
            // A denial counts towards a quarantine, so the guard must see it. But a person must not be asked to grant a
            // call that would fail anyway.
            if (objectionTo(call)
                    .filter(objection -> objection.effect() == GuardPolicy.Effect.DENY)
                    .isEmpty()) {
                requireAllowedPaths(tool, arguments);
            }
            askGuard(call);
            return new Result(execute(tool, arguments), false);
        } catch (ToolException e) {
            return new Result(TextFormat.truncate(String.valueOf(e.getMessage()), 2000), true);
        } catch (IOException e) {
            // The exception's message would show the worktree's location.
            return new Result(
                    "The file system refused this (%s).".formatted(e.getClass().getSimpleName()), true);
        }
    }

    private void requireAllowedPaths(ModelTool tool, ToolArguments arguments) throws ToolException, IOException {
        for (String name : List.of("path", "source", "destination")) {
            if (tool == ModelTool.DELETE_FILE) {
                files.resolveEntry(arguments.text(name));
            } else {
                files.resolve(arguments.text(name));
            }
        }
    }

    private void askGuard(ToolCall call) throws ToolException {
        GuardDenial denial = guard.calls().check(caller, call).orElse(null);
        if (denial == null) {
            return;
        }
        GuardDenialHandler.handOffIfQuarantined(denial);
        denials.add(denial);
        throw new ToolException(denial.message());
    }

    private boolean isGuarded(String path) {
        var read = new ToolCall(ModelTool.GREP.toolName(), "", "", List.of(), List.of(), List.of(path), List.of());
        return objectionTo(read).isPresent();
    }

    /** Applies the policy alone, which records nothing and knows no grants. */
    private Optional<GuardRules.Objection> objectionTo(ToolCall call) {
        return GuardRules.decide(guard.policy(), call, null);
    }

    private String execute(ModelTool tool, ToolArguments arguments) throws ToolException, IOException {
        String path = arguments.text("path");
        return switch (tool) {
            case GLOB -> reader.glob(path, arguments.text("pattern"));
            case GREP -> reader.grep(arguments.text("pattern"), path, arguments.text("glob"));
            case VIEW -> reader.view(path, arguments.number("start_line"), arguments.number("end_line"));
            case EDIT -> editor.edit(path, arguments.text("old_str"), arguments.text("new_str"));
            case CREATE -> editor.create(path, arguments.text("file_text"));
            case MOVE_FILE -> editor.move(arguments.text("source"), arguments.text("destination"));
            case DELETE_FILE -> editor.delete(path);
            case VERIFY -> Objects.requireNonNull(verifyTool).run();
        };
    }
}
