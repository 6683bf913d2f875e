package io.reviewloop.loop.runtime;

import io.reviewloop.loop.Loop;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * Keeps a repository from taking all of a node's threads, as its passes would while they queue behind a hanging fetch.
 * No repository gets more threads than it leaves free. A pass over that limit returns its thread, and is woken later in
 * order of arrival.
 */
@Component
class RepositoryThreadLimiter {
    private final PassScheduler passScheduler;
    private final Map<String, Integer> runningPasses = new HashMap<>();
    private final Map<Long, String> waiting = new LinkedHashMap<>();
    private int freeThreads;

    RepositoryThreadLimiter(
            @Value("${spring.quartz.properties.org.quartz.threadPool.threadCount}") int threads,
            PassScheduler passScheduler) {
        this.freeThreads = threads;
        this.passScheduler = passScheduler;
    }

    /** Returns the result of {@code pass}, or false if the pass has to wait. */
    boolean run(Loop loop, BooleanSupplier pass) {
        String repository = loop.ref().repository();
        if (!enter(repository, loop.id())) {
            return false;
        }
        try {
            return pass.getAsBoolean();
        } finally {
            leave(repository).forEach(passScheduler::wakeSoon);
        }
    }

    private synchronized boolean enter(String repository, long loopId) {
        if (threadsAvailableTo(repository) == 0) {
            waiting.put(loopId, repository);
            return false;
        }
        waiting.remove(loopId);
        runningPasses.merge(repository, 1, Integer::sum);
        freeThreads--;
        return true;
    }

    private int threadsAvailableTo(String repository) {
        return Math.max(0, (freeThreads - runningPasses.getOrDefault(repository, 0) + 1) / 2);
    }

    /**
     * Returns as many waiting loops as there is room for, since a woken loop may have ended or may run on another node.
     */
    private synchronized List<Long> leave(String repository) {
        runningPasses.computeIfPresent(repository, (name, count) -> count > 1 ? count - 1 : null);
        freeThreads++;
        List<Long> next = waiting.entrySet().stream()
                .filter(entry -> entry.getValue().equals(repository))
                .limit(threadsAvailableTo(repository))
                .map(Map.Entry::getKey)
                .toList();
        next.forEach(waiting::remove);
        return next;
    }
}
