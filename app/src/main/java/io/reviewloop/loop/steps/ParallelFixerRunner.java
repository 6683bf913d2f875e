package io.reviewloop.loop.steps;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.steps.FixerRunner.Edit;
import io.reviewloop.platform.LoopLogContext;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.git.GitException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs fixers in parallel. If the round has to start over, no more are started, but running fixers finish: they are
 * paid for, and the next pass uses their saved edits.
 *
 * @param stillToFix when the pass is interrupted, tells which findings the next pass will want fixed in the same way
 */
record ParallelFixerRunner(long loopId, Supplier<Predicate<Finding>> stillToFix) {
    private static final int MAX_PARALLEL = 5;

    private record Job(List<Finding> findings, Future<Optional<Edit>> edit) {}

    List<Edit> run(Collection<List<Finding>> groups, Function<List<Finding>, Edit> fixer) {
        ExecutorService pool = Executors.newFixedThreadPool(MAX_PARALLEL, LoopLogContext.threadFactoryFor(loopId));
        var abortCause = new AtomicReference<@Nullable RuntimeException>();
        try {
            List<Job> jobs = groups.stream()
                    .map(group -> new Job(group, pool.submit(() -> runUnlessAborted(fixer, group, abortCause))))
                    .toList();
            List<Edit> edits = new ArrayList<>();
            for (Job job : jobs) {
                await(job, jobs, abortCause).ifPresent(edits::add);
            }
            RuntimeException cause = abortCause.get();
            if (cause != null) {
                throw cause;
            }
            return edits;
        } finally {
            shutDown(pool);
        }
    }

    private static Optional<Edit> runUnlessAborted(
            Function<List<Finding>, Edit> fixer,
            List<Finding> group,
            AtomicReference<@Nullable RuntimeException> abortCause) {
        try {
            return abortCause.get() == null ? Optional.of(fixer.apply(group)) : Optional.empty();
        } catch (WorkerTaskRunner.WorkerUnavailableException
                | HandOffException
                | SpendCapException
                | GitException
                | GitHubException e) {
            abortCause.compareAndSet(null, e);
            return Optional.empty();
        }
    }

    private Optional<Edit> await(Job job, List<Job> all, AtomicReference<@Nullable RuntimeException> abortCause) {
        while (!job.edit().isCancelled()) {
            try {
                return job.edit().get();
            } catch (InterruptedException e) {
                abortCause.set(new CancellationException("Interrupted while fixing"));
                Predicate<Finding> wanted = stillToFix.get();
                all.stream()
                        .filter(other -> !other.findings().stream().allMatch(wanted))
                        .forEach(other -> other.edit().cancel(true));
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
            }
        }
        return Optional.empty();
    }

    /** Waits for termination, so that no fixer's process outlives a service that is shutting down. */
    private static void shutDown(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
