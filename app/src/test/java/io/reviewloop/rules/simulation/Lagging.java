package io.reviewloop.rules.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The earlier states of one part of a pull request, which reads go on showing after our writes. */
final class Lagging<T> {
    private record Earlier<T>(T state, Instant until, Trouble trouble) {}

    private final List<Earlier<T>> earlier = new ArrayList<>();
    private final World world;

    Lagging(World world) {
        this.world = world;
    }

    /** Call this just before a write, with the state that it replaces. */
    void keep(T state, Trouble trouble) {
        earlier.add(new Earlier<>(state, world.now.plusSeconds(world.lagInSeconds.getAsInt()), trouble));
    }

    /** Empty if reads are up to date. */
    Optional<T> stale() {
        for (Earlier<T> each : earlier) {
            if (world.now.isBefore(each.until())) {
                world.met.add(each.trouble());
                return Optional.of(each.state());
            }
        }
        return Optional.empty();
    }

    /** A read that shows a person's later change also shows ours. */
    void catchUp() {
        earlier.clear();
    }
}
