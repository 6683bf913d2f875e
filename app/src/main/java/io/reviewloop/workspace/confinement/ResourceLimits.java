package io.reviewloop.workspace.confinement;

/**
 * The most that one build, or one task of a worker, may use.
 *
 * @param memory in bytes
 * @param processes processes and their threads, as the kernel counts them
 * @param disk the bytes that it may add to its folders
 */
public record ResourceLimits(long memory, int processes, long disk) {
    /** A limit above three quarters of the machine's memory might never be reached, and the service needs some. */
    public ResourceLimits cappedByMachineMemory(long totalMemory) {
        return new ResourceLimits(Math.min(memory, totalMemory / 4 * 3), processes, disk);
    }
}
