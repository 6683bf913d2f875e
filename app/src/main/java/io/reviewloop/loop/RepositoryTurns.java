package io.reviewloop.loop;

import io.reviewloop.model.Loop;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * Keeps repositories from taking all of a node's threads, as their passes would while they queue behind a fetch that
 * hangs. None gets more threads than it leaves free. A pass over that limit gives its thread back, and is woken in order.
 */
@Component
class RepositoryTurns {
    private final Waker waker;
    private final Map<String, Integer> passing = new HashMap<>();
    private final Map<Long, String> waiting = new LinkedHashMap<>();
    private int free;

    RepositoryTurns(@Value("${spring.quartz.properties.org.quartz.threadPool.threadCount}") int threads, Waker waker) {
        this.free = threads;
        this.waker = waker;
    }

    /** What {@code pass} gives, or false if it has to wait. */
    boolean run(Loop loop, BooleanSupplier pass) {
        String repository = loop.ref().repository();
        if (!enter(repository, loop.id())) {
            return false;
        }
        try {
            return pass.getAsBoolean();
        } finally {
            leave(repository).forEach(waker::wakeSoon);
        }
    }

    private synchronized boolean enter(String repository, long loopId) {
        if (roomFor(repository) == 0) {
            waiting.put(loopId, repository);
            return false;
        }
        waiting.remove(loopId);
        passing.merge(repository, 1, Integer::sum);
        free--;
        return true;
    }

    private int roomFor(String repository) {
        return Math.max(0, (free - passing.getOrDefault(repository, 0) + 1) / 2);
    }

    /** As many as there is room for, since a loop that is woken may have ended, or go to another node. */
    private synchronized List<Long> leave(String repository) {
        passing.computeIfPresent(repository, (name, count) -> count > 1 ? count - 1 : null);
        free++;
        List<Long> next = waiting.entrySet().stream()
                .filter(entry -> entry.getValue().equals(repository))
                .limit(roomFor(repository))
                .map(Map.Entry::getKey)
                .toList();
        next.forEach(waiting::remove);
        return next;
    }
}
