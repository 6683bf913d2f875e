package io.reviewloop.workspace.confinement;

/** One of the {@link ResourceLimits}. */
enum ResourceLimitKind {
    MEMORY,
    PROCESSES,
    DISK;

    /** The message for a command that exceeded this limit. */
    String exceededMessage(ResourceLimits limits) {
        return "ReviewLoop ended the command, because it went past the limit of "
                + switch (this) {
                    case MEMORY -> formatSize(limits.memory()) + " of memory (reviewloop.verify.limits.memory).";
                    case PROCESSES ->
                        limits.processes() + " processes and threads (reviewloop.verify.limits.processes).";
                    case DISK -> formatSize(limits.disk()) + " of disk (reviewloop.verify.limits.disk).";
                };
    }

    private static String formatSize(long bytes) {
        return bytes % (1L << 30) == 0 ? (bytes >> 30) + "GB" : (bytes >> 20) + "MB";
    }
}
