package io.reviewloop.testing;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Runs tasks on their own threads, and not in the common pool. On Java 25 the service's HTTP client needs that pool,
 * which has only one thread on two cores.
 */
public final class TestThreads {
    public static final Executor THREAD_PER_TASK = task -> new Thread(task).start();

    private TestThreads() {}

    /** Applies the function to all items concurrently. */
    public static <T, R> List<R> mapInParallel(List<T> items, Function<T, R> call) {
        List<CompletableFuture<R>> running = items.stream()
                .map(each -> CompletableFuture.supplyAsync(() -> call.apply(each), THREAD_PER_TASK))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
