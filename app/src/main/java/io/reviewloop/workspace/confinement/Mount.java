package io.reviewloop.workspace.confinement;

import java.nio.file.Path;

/** One part of the file system that a confined build sees. */
sealed interface Mount {
    record ReadOnly(Path source) implements Mount {}

    record Writable(Path source) implements Mount {}

    record Link(Path destination) implements Mount {}

    /** An empty folder in memory, which lasts for one command. */
    record Tmpfs() implements Mount {}
}
