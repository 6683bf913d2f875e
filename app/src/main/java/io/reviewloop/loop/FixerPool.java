package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.loop.Fixers.Edit;
import io.reviewloop.model.Finding;
import io.reviewloop.workspace.GitException;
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
 * Runs fixers side by side. If the round has to start over, no more are started, but those that are running finish: they
 * are paid for, and the next pass uses their saved edits.
 *
 * @param stillToFix tells, when the pass is interrupted, which findings the next pass will want fixed in the same way
 */
record FixerPool(long loopId, Supplier<Predicate<Finding>> stillToFix) {
    private static final int AT_ONCE = 5;

    private record Job(List<Finding> findings, Future<Optional<Edit>> edit) {}

    List<Edit> run(Collection<List<Finding>> groups, Function<List<Finding>, Edit> fixer) {
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE, LogContext.threadsOf(loopId));
        var ending = new AtomicReference<@Nullable RuntimeException>();
        try {
            List<Job> jobs = groups.stream()
                    .map(group -> new Job(group, pool.submit(() -> runUnlessEnding(fixer, group, ending))))
                    .toList();
            List<Edit> edits = new ArrayList<>();
            for (Job job : jobs) {
                await(job, jobs, ending).ifPresent(edits::add);
            }
            RuntimeException cause = ending.get();
            if (cause != null) {
                throw cause;
            }
            return edits;
        } finally {
            end(pool);
        }
    }

    private static Optional<Edit> runUnlessEnding(
            Function<List<Finding>, Edit> fixer,
            List<Finding> group,
            AtomicReference<@Nullable RuntimeException> ending) {
        try {
            return ending.get() == null ? Optional.of(fixer.apply(group)) : Optional.empty();
        } catch (WorkerTasks.NoAnswer | GitException | GitHubException e) {
            ending.compareAndSet(null, e);
            return Optional.empty();
        }
    }

    private Optional<Edit> await(Job job, List<Job> all, AtomicReference<@Nullable RuntimeException> ending) {
        while (!job.edit().isCancelled()) {
            try {
                return job.edit().get();
            } catch (InterruptedException e) {
                ending.set(new CancellationException("Interrupted while fixing"));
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

    /** Waits, so that no fixer's process outlives a service that is shutting down. */
    private static void end(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
