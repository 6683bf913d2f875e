package io.reviewloop.benchmarks;

import io.reviewloop.testing.ServiceNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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

    ServiceNode startNode(Path data, List<String> wrapper, List<String> settings) throws IOException {
        String documented = Files.readString(root.resolve("docs/settings.md"));
        Predicate<String> hasSetting =
                name -> documented.contains("`" + name.replaceFirst("profiles\\.\\w+", "profiles.NAME") + "`");
        return ServiceNode.start(jar(), hasSetting, data, wrapper, settings);
    }

    Path jar() {
        return root.resolve("app/target/reviewloop.jar");
    }

    Path launcher() {
        return root.resolve("reviewloop");
    }
}
