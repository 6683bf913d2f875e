package io.reviewloop.loop;

import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Timer;
import io.reviewloop.github.GitHubException;
import io.reviewloop.model.Intent;
import io.reviewloop.workspace.GitException;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts what happens on this node. Like a logger it is there for any class to call. No tag names a loop or a repository. */
final class Meters {
    private static final Duration[] PASS_BUCKETS = LongStream.of(100, 500, 2_000, 10_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private Meters() {}

    static void timePass(Runnable pass) {
        Timer.builder("reviewloop.passes")
                .serviceLevelObjectives(PASS_BUCKETS)
                .register(Metrics.globalRegistry)
                .record(pass);
    }

    static void passFailed(Throwable failure) {
        String cause = failure instanceof GitHubException api
                ? "github_" + api.kind()
                : failure instanceof GitException ? "git" : Setbacks.isForeseen(failure) ? "other" : "unexpected";
        count("reviewloop.pass.failures", "cause", cause);
    }

    static void probeFailed() {
        count("reviewloop.probe.failures");
    }

    /** Only the end of a write counts. */
    static void wrote(Intent.Kind kind, Writes.Stage stage) {
        if (stage != Writes.Stage.SENDING) {
            count("reviewloop.writes", "kind", kind.name(), "outcome", stage.name());
        }
    }

    private static void count(String name, String... tags) {
        Metrics.counter(
                        name,
                        Stream.of(tags).map(tag -> tag.toLowerCase(Locale.ROOT)).toArray(String[]::new))
                .increment();
    }
}
