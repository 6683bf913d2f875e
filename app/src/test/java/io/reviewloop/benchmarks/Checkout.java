package io.reviewloop.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A built checkout of ReviewLoop. */
record Checkout(Path root) {
    static final Checkout CURRENT = new Checkout(Path.of("..").toAbsolutePath().normalize());

    /** Returns the checkout to compare with, if {@code benchmark.before} names one. */
    static Optional<Checkout> before() {
        Optional<Checkout> named = Optional.ofNullable(System.getProperty("benchmark.before"))
                .map(folder -> new Checkout(CURRENT.root().resolve(folder)));
        if (named.isPresent() && !Files.isRegularFile(named.get().jar())) {
            throw new IllegalArgumentException(
                    "%s does not exist. Set benchmark.before to the folder of a built checkout."
                            .formatted(named.get().jar()));
        }
        return named;
    }

    Path jar() {
        return root.resolve("app/target/reviewloop.jar");
    }

    Path launcher() {
        return root.resolve("reviewloop");
    }
}
