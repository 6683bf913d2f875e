package io.reviewloop.workspace;

import io.reviewloop.ledger.TransactionGuard;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A child process with exactly the given environment, a time limit and a cap on its output. */
public record Program(
        List<String> command, Path folder, Map<String, String> environment, Duration timeout, int outputCap) {
    /** A round runs git a hundred times, and would start three threads for each. */
    private static final ExecutorService PUMPS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "program-io");
        thread.setDaemon(true);
        return thread;
    });

    private static final Duration WATCH_STEP = Duration.ofMillis(250);
    private static final int ERROR_CAP = 16 * 1024;
    /** A daemon that the program left behind can hold its output open for ever. */
    private static final Duration DRAIN_STEP = Duration.ofMillis(100);

    /** Counted in steps, so that a pause of this whole process costs one step and not the output. */
    private static final int DRAIN_STEPS = 20;
    /** Where nothing reaps orphans, the dead count as alive for ever. */
    private static final Duration DYING = Duration.ofMillis(500);

    /** {@code exitCode} means nothing if it timed out. */
    public record Result(int exitCode, boolean timedOut, Output out, Output err) {
        public boolean succeeded() {
            return !timedOut && exitCode == 0;
        }
    }

    /**
     * Runs it with this on standard input.
     *
     * @throws IOException if the program cannot be started
     * @throws Disk.Full if it fails on a full disk, where the failure says nothing about its work
     * @throws CancellationException if this thread is interrupted; the program and its children are ended first
     */
    public Result run(byte[] input) throws IOException {
        return run(input, false, null, process -> false);
    }

    /** Asks {@code mustEnd} several times a second, and ends the program and its children on a yes. */
    public Result runWatched(byte[] input, Predicate<ProcessHandle> mustEnd) throws IOException {
        return run(input, false, null, mustEnd);
    }

    /** Also hands each line of the output to {@code goOn} as it comes, and ends the program on a no. */
    public Result runWatched(byte[] input, Predicate<String> goOn, Predicate<ProcessHandle> mustEnd)
            throws IOException {
        return run(input, false, goOn, mustEnd);
    }

    Program withCommand(List<String> other) {
        return new Program(other, folder, environment, timeout, outputCap);
    }

    /** With standard error woven into the output, as a terminal would show it. */
    public Result runLogged() throws IOException {
        return runLogged(process -> false);
    }

    Result runLogged(Predicate<ProcessHandle> mustEnd) throws IOException {
        return run(new byte[0], true, null, mustEnd);
    }

    private Result run(
            byte[] input, boolean oneStream, @Nullable Predicate<String> goOn, Predicate<ProcessHandle> mustEnd)
            throws IOException {
        TransactionGuard.requireNoTransaction("Running " + command.get(0));
        List<String> line = new ArrayList<>(command);
        line.set(0, SearchPath.in(System.getenv()).locate(command.get(0)));
        var builder = new ProcessBuilder(line).directory(folder.toFile()).redirectErrorStream(oneStream);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        var out = new Output(outputCap);
        var err = new Output(ERROR_CAP);
        var unused = pump(new ByteArrayInputStream(input), process.getOutputStream());
        OutputStream sink = goOn == null ? out : new WatchedLines(out, outputCap, goOn, () -> kill(process));
        Future<Boolean> outReader = pump(process.getInputStream(), sink);
        Future<Boolean> errReader = pump(process.getErrorStream(), err);
        try {
            boolean ended = await(process, mustEnd);
            if (!ended) {
                kill(process);
            }
            drain(outReader, out);
            drain(errReader, err);
            var result = new Result(ended ? process.exitValue() : -1, !ended, out, err);
            if (!result.succeeded()) {
                Disk.blameIfFull(folder);
            }
            return result;
        } catch (InterruptedException e) {
            kill(process);
            throw new CancellationException("Interrupted while running " + command.get(0));
        }
    }

    /** Returns false at the time limit. */
    private boolean await(Process process, Predicate<ProcessHandle> mustEnd) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!process.waitFor(Math.min(WATCH_STEP.toNanos(), deadline - System.nanoTime()), TimeUnit.NANOSECONDS)) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            if (mustEnd.test(process.toHandle())) {
                kill(process);
            }
        }
        return true;
    }

    private static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        // A signal takes a moment, and the caller is about to reuse their folder.
        long deadline = System.nanoTime() + DYING.toNanos();
        while (children.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }

    private static void drain(Future<Boolean> reader, Output output) throws InterruptedException {
        for (int step = 0; step < DRAIN_STEPS; step++) {
            try {
                if (reader.get(DRAIN_STEP.toMillis(), TimeUnit.MILLISECONDS)) {
                    return;
                }
                break;
            } catch (TimeoutException stillOpen) {
                // One more step.
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }
        output.cutShort();
    }

    /** Gives whether it reached the end. */
    private static Future<Boolean> pump(InputStream from, OutputStream to) {
        return PUMPS.submit(() -> {
            try (from;
                    to) {
                from.transferTo(to);
                return true;
            } catch (IOException closed) {
                // A program need not read its input, and the exit code tells the rest.
                return false;
            }
        });
    }
}
