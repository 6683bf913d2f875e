package io.reviewloop.workspace;

import io.reviewloop.model.ResourceLimits;

/** One of the {@link ResourceLimits}. */
enum Limit {
    MEMORY,
    PROCESSES,
    DISK;

    /** The sentence for a command that has gone past it. */
    String exceeded(ResourceLimits limits) {
        return "ReviewLoop ended the command, because it went past the limit of "
                + switch (this) {
                    case MEMORY -> size(limits.memory()) + " of memory (reviewloop.verify.limits.memory).";
                    case PROCESSES ->
                        limits.processes() + " processes and threads (reviewloop.verify.limits.processes).";
                    case DISK -> size(limits.disk()) + " of disk (reviewloop.verify.limits.disk).";
                };
    }

    private static String size(long bytes) {
        return bytes % (1L << 30) == 0 ? (bytes >> 30) + "GB" : (bytes >> 20) + "MB";
    }
}
