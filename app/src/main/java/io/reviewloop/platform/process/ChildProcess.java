package io.reviewloop.platform.process;

import io.reviewloop.platform.database.TransactionAssertions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A child process with exactly the given environment, a time limit and a cap on its output. */
public record ChildProcess(
        List<String> command, Path folder, Map<String, String> environment, Duration timeout, int outputCap) {
    /** The threads are pooled, because a round runs git dozens of times and each run needs three threads. */
    private static final ExecutorService PUMPS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "program-io");
        thread.setDaemon(true);
        return thread;
    });

    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
    private static final int ERROR_CAP = 16 * 1024;
    /** Waiting for output is limited, because a daemon that the program left behind can hold the stream open. */
    private static final Duration DRAIN_STEP = Duration.ofMillis(100);

    /** The wait is counted in steps, so that a pause of the whole JVM uses up one step and does not lose the output. */
    private static final int DRAIN_STEPS = 20;
    /** The wait for killed processes is limited, because they appear alive for ever where nothing reaps orphans. */
    private static final Duration KILL_WAIT = Duration.ofMillis(500);

    /**
     * By default Java starts a helper program, which then starts the real one. That is a quarter of the time of a short
     * git command. Call this before any process starts, as it is read once. Java 25 deprecates the choice.
     */
    public static void startWithoutHelper() {
        if (System.getProperty("os.name").equals("Linux") && Runtime.version().feature() < 25) {
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
    }

    /** {@code exitCode} is meaningless if the program timed out. */
    public record Result(int exitCode, boolean timedOut, ProcessOutput out, ProcessOutput err) {
        public boolean succeeded() {
            return !timedOut && exitCode == 0;
        }
    }

    /**
     * Runs the program with {@code input} on standard input.
     *
     * @throws IOException if the program cannot be started
     * @throws DiskSpace.DiskFullException if the program fails while the disk is full, since that failure says nothing
     *     about its work
     * @throws CancellationException if this thread is interrupted; the program and its children are killed first
     */
    public Result run(byte[] input) throws IOException {
        return run(input, false, null, process -> false, () -> Duration.ZERO);
    }

    /** Calls {@code shouldKill} several times a second, and kills the program and its children when it returns true. */
    public Result runWatched(byte[] input, Predicate<ProcessHandle> shouldKill) throws IOException {
        return run(input, false, null, shouldKill, () -> Duration.ZERO);
    }

    /**
     * Also passes each line of output to {@code shouldContinue}, and kills the program when that returns false. The
     * timeout is extended by {@code uncountedTime}, which may grow while the program runs.
     */
    public Result runWatched(
            byte[] input,
            @Nullable Predicate<String> shouldContinue,
            Predicate<ProcessHandle> shouldKill,
            Supplier<Duration> uncountedTime)
            throws IOException {
        return run(input, false, shouldContinue, shouldKill, uncountedTime);
    }

    public ChildProcess withCommand(List<String> other) {
        return new ChildProcess(other, folder, environment, timeout, outputCap);
    }

    /** Runs the program with standard error merged into the output, as a terminal would show it. */
    public Result runWithMergedOutput() throws IOException {
        return runWithMergedOutput(process -> false);
    }

    public Result runWithMergedOutput(Predicate<ProcessHandle> shouldKill) throws IOException {
        return run(new byte[0], true, null, shouldKill, () -> Duration.ZERO);
    }

    private Result run(
            byte[] input,
            boolean mergeStreams,
            @Nullable Predicate<String> shouldContinue,
            Predicate<ProcessHandle> shouldKill,
            Supplier<Duration> uncountedTime)
            throws IOException {
        TransactionAssertions.requireNoTransaction("Running " + command.get(0));
        List<String> line = new ArrayList<>(command);
        line.set(0, SearchPath.in(System.getenv()).locate(command.get(0)));
        var builder = new ProcessBuilder(line).directory(folder.toFile()).redirectErrorStream(mergeStreams);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        requireOwnExit(process);
        var out = new ProcessOutput(outputCap);
        var err = new ProcessOutput(ERROR_CAP);
        if (input.length == 0) {
            process.getOutputStream().close();
        } else {
            var unused = pump(new ByteArrayInputStream(input), process.getOutputStream());
        }
        OutputStream sink = shouldContinue == null
                ? out
                : new LineWatchingOutputStream(out, outputCap, shouldContinue, () -> kill(process));
        Future<Boolean> outReader = pump(process.getInputStream(), sink);
        Future<Boolean> errReader = pump(process.getErrorStream(), err);
        try {
            boolean ended = await(process, shouldKill, uncountedTime);
            if (!ended) {
                kill(process);
            }
            drain(outReader, out);
            drain(errReader, err);
            var result = new Result(ended ? process.exitValue() : -1, !ended, out, err);
            if (!result.succeeded()) {
                DiskSpace.throwIfFull(folder);
            }
            return result;
        } catch (InterruptedException e) {
            kill(process);
            throw new CancellationException("Interrupted while running " + command.get(0));
        }
    }

    /**
     * Java remembers a process's exit for as long as a daemon that it left behind holds its output open. It reports the
     * same exit, with no output, for a new process that gets the same id, so a failure could pass for a success.
     */
    public static void requireOwnExit(Process started) throws IOException {
        if (!started.isAlive() && started.toHandle().isAlive()) {
            kill(started);
            throw new IOException("Java took it for an earlier process with the same id, so it was stopped");
        }
    }

    /** Returns false if the time limit is reached. */
    private boolean await(Process process, Predicate<ProcessHandle> shouldKill, Supplier<Duration> uncountedTime)
            throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        LongSupplier nanosLeft = () -> deadline + uncountedTime.get().toNanos() - System.nanoTime();
        while (!process.waitFor(Math.min(POLL_INTERVAL.toNanos(), nanosLeft.getAsLong()), TimeUnit.NANOSECONDS)) {
            if (nanosLeft.getAsLong() <= 0) {
                return false;
            }
            if (shouldKill.test(process.toHandle())) {
                kill(process);
            }
        }
        return true;
    }

    private static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        // A signal takes a moment to act, and the caller is about to reuse the processes' folder.
        long deadline = System.nanoTime() + KILL_WAIT.toNanos();
        while (children.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }

    private static void drain(Future<Boolean> reader, ProcessOutput output) throws InterruptedException {
        for (int step = 0; step < DRAIN_STEPS; step++) {
            try {
                if (reader.get(DRAIN_STEP.toMillis(), TimeUnit.MILLISECONDS)) {
                    return;
                }
                break;
            } catch (TimeoutException stillOpen) {
                // Wait for another step.
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }
        output.cutShort();
    }

    /** Copies the stream in the background. The result says whether the end was reached. */
    private static Future<Boolean> pump(InputStream from, OutputStream to) {
        return PUMPS.submit(() -> {
            try (from;
                    to) {
                from.transferTo(to);
                return true;
            } catch (IOException closed) {
                // A program need not read its input, and the exit code reports any other failure.
                return false;
            }
        });
    }
}
