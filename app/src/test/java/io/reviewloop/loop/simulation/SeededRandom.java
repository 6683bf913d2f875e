package io.reviewloop.loop.simulation;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The only source of randomness in a simulation, so that its seed reproduces it. */
final class SeededRandom {
    private final SplittableRandom random;

    SeededRandom(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both bounds are inclusive. */
    int between(int min, int max) {
        return random.nextInt(min, max + 1);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> Optional<T> any(Stream<T> choices) {
        List<T> all = choices.toList();
        return all.isEmpty() ? Optional.empty() : Optional.of(oneOf(all));
    }
}
