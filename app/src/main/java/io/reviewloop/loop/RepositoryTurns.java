package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import io.reviewloop.model.Loop;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Keeps one repository from taking all of a node's threads, as its passes would while they queue behind a fetch that
 * hangs. Those over the limit give their thread back, and are woken in order.
 */
@Component
class RepositoryTurns {
    private static final int AT_ONCE = 6;

    private final int size;
    private final Waker waker;
    private final Map<String, Integer> passing = new HashMap<>();
    private final Map<Long, String> waiting = new LinkedHashMap<>();

    /** Passes that only build must not keep the repository's others from replying. */
    RepositoryTurns(Settings settings, Waker waker) {
        this.size = settings.worker().slots() + AT_ONCE;
        this.waker = waker;
    }

    void run(Loop loop, Runnable pass) {
        String repository = loop.ref().repository();
        if (!enter(repository, loop.id())) {
            return;
        }
        try {
            pass.run();
        } finally {
            leave(repository).forEach(waker::wakeSoon);
        }
    }

    private synchronized boolean enter(String repository, long loopId) {
        if (passing.getOrDefault(repository, 0) >= size) {
            waiting.put(loopId, repository);
            return false;
        }
        waiting.remove(loopId);
        passing.merge(repository, 1, Integer::sum);
        return true;
    }

    /** As many as there is room for, since a loop that is woken may have ended, or go to another node. */
    private synchronized List<Long> leave(String repository) {
        passing.computeIfPresent(repository, (name, count) -> count > 1 ? count - 1 : null);
        List<Long> next = waiting.entrySet().stream()
                .filter(entry -> entry.getValue().equals(repository))
                .limit(size - passing.getOrDefault(repository, 0))
                .map(Map.Entry::getKey)
                .toList();
        next.forEach(waiting::remove);
        return next;
    }
}
