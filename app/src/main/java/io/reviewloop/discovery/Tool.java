package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.List;
import java.util.Optional;

/** A build tool. It knows a command by a list of what is harmless, so whatever it does not know is left out. */
interface Tool {
    enum Role {
        /** Fetches dependencies. */
        INSTALL,
        /** Compiles or lints. */
        CHECK,
        TEST
    }

    /** Whether the repository has this tool's build file at its top. */
    boolean isUsedIn(BaseFiles files);

    /** Empty for a command that is not this tool's, or that may do more than build and test. */
    Optional<Role> roleOf(String command, BaseFiles files);

    /** What the build file itself offers for testing. */
    List<ShellCommand> conventional(BaseFiles files);

    /** The commands, with what this tool's among them need in order to run in a fresh checkout. */
    default List<ShellCommand> completed(List<ShellCommand> commands, BaseFiles files) {
        return commands;
    }

    /** Only where the repository plainly uses a formatter. {@code workflows} is the text of them all. */
    default List<ShellCommand> format(BaseFiles files, String workflows) {
        return List.of();
    }

    default boolean plays(Role role, ShellCommand command, BaseFiles files) {
        return roleOf(command.text(), files).equals(Optional.of(role));
    }
}
