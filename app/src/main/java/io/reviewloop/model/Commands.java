package io.reviewloop.model;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A repository's commands. A list is null while nothing has said what it is, which leaves it to discovery. */
public record Commands(
        @Nullable List<ShellCommand> statedVerify, @Nullable List<ShellCommand> statedFormat) {
    public static final Commands UNSTATED = new Commands(null, null);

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
        return new Commands(found.verify(), statedFormat == null ? found.format() : statedFormat);
    }
}
