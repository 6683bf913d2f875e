package io.reviewloop.workspace.build;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A repository's verify and format commands. A null list means that none were configured, so discovery has to find
 * them.
 *
 * @param onlyInWorkflows whether test commands exist, but all are workflow steps that an unconfined build may not run
 */
public record BuildCommands(
        @Nullable List<ShellCommand> statedVerify, @Nullable List<ShellCommand> statedFormat, boolean onlyInWorkflows) {
    public static final BuildCommands UNSTATED = new BuildCommands(null, null);

    public BuildCommands(@Nullable List<ShellCommand> statedVerify, @Nullable List<ShellCommand> statedFormat) {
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

    /** Fills in missing commands from discovery. If {@code verify} is set, not even a formatter is discovered. */
    public BuildCommands orElse(Supplier<BuildCommands> discovery) {
        if (statedVerify != null) {
            return this;
        }
        BuildCommands found = discovery.get();
        return new BuildCommands(
                found.verify(), statedFormat == null ? found.format() : statedFormat, found.onlyInWorkflows());
    }
}
