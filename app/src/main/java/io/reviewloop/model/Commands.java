package io.reviewloop.model;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A repository's commands. A list is null while nothing has said what it is, which leaves it to discovery.
 *
 * @param onlyInWorkflows whether there are test commands, all of them workflow steps that an unconfined build may not run
 */
public record Commands(
        @Nullable List<ShellCommand> statedVerify, @Nullable List<ShellCommand> statedFormat, boolean onlyInWorkflows) {
    public static final Commands UNSTATED = new Commands(null, null);

    public Commands(@Nullable List<ShellCommand> statedVerify, @Nullable List<ShellCommand> statedFormat) {
        this(statedVerify, statedFormat, false);
    }

    /** Whether the repository has nothing at all to verify a fix with. */
    public boolean isEmpty() {
        return verify().isEmpty() && !onlyInWorkflows;
    }

    public List<ShellCommand> verify() {
        return statedVerify == null ? List.of() : statedVerify;
    }

    public List<ShellCommand> format() {
        return statedFormat == null ? List.of() : statedFormat;
    }

    /** Whoever states {@code verify} has taken charge, and gets no formatter that they did not name. */
    public Commands orElse(Supplier<Commands> discovery) {
        if (statedVerify != null) {
            return this;
        }
        Commands found = discovery.get();
        return new Commands(
                found.verify(), statedFormat == null ? found.format() : statedFormat, found.onlyInWorkflows());
    }
}
