package io.reviewloop.testing;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Not the common pool: on Java 25 the service's HTTP client needs that, and with two cores it has one thread. */
public final class Threads {
    public static final Executor OWN = task -> new Thread(task).start();

    private Threads() {}

    /** Calls it for all of them at once. */
    public static <T, R> List<R> map(List<T> all, Function<T, R> call) {
        List<CompletableFuture<R>> running = all.stream()
                .map(each -> CompletableFuture.supplyAsync(() -> call.apply(each), OWN))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
