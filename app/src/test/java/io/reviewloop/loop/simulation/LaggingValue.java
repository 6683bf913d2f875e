package io.reviewloop.loop.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Simulates read lag: the earlier states of one part of a pull request, which reads still return after ReviewLoop's
 * writes.
 */
final class LaggingValue<T> {
    private record StaleState<T>(T state, Instant until, SimulatedFault fault) {}

    private final List<StaleState<T>> staleStates = new ArrayList<>();
    private final SimulatedGitHub github;

    LaggingValue(SimulatedGitHub github) {
        this.github = github;
    }

    /** Call this just before a write, with the state that the write replaces. */
    void rememberBeforeWrite(T state, SimulatedFault fault) {
        staleStates.add(new StaleState<>(state, github.now.plusSeconds(github.lagInSeconds.getAsInt()), fault));
    }

    /** Returns the stale state that a read sees, or empty if reads are up to date. */
    Optional<T> stale() {
        for (StaleState<T> each : staleStates) {
            if (github.now.isBefore(each.until())) {
                github.faultsMet.add(each.fault());
                return Optional.of(each.state());
            }
        }
        return Optional.empty();
    }

    /** Ends the lag. A read that shows a person's later change also shows ReviewLoop's earlier write. */
    void catchUp() {
        staleStates.clear();
    }
}
