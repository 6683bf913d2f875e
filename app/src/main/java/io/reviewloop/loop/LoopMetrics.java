package io.reviewloop.loop;

import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.runtime.PassFailurePolicy;
import io.reviewloop.loop.steps.GitHubWriter;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.workspace.git.GitException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts events on this node. It is static, like a logger. No tag names a loop or a repository. */
public final class LoopMetrics {
    private static final Duration[] PASS_BUCKETS = LongStream.of(100, 500, 2_000, 10_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private LoopMetrics() {}

    public static void timePass(Runnable pass) {
        Timer.builder("reviewloop.passes")
                .serviceLevelObjectives(PASS_BUCKETS)
                .register(Metrics.globalRegistry)
                .record(pass);
    }

    public static void countPassFailure(Throwable failure) {
        String cause = failure instanceof GitHubException api
                ? "github_" + api.kind()
                : failure instanceof GitException
                        ? "git"
                        : PassFailurePolicy.isExpected(failure) ? "other" : "unexpected";
        count("reviewloop.pass.failures", "cause", cause);
    }

    public static void countProbeFailure() {
        count("reviewloop.probe.failures");
    }

    /** A write is counted only when it ends. */
    public static void countWrite(WriteIntent.Kind kind, GitHubWriter.Stage stage) {
        if (stage != GitHubWriter.Stage.SENDING) {
            count("reviewloop.writes", "kind", kind.name(), "outcome", stage.name());
        }
    }

    /** No tag names the model, because workers outside the service choose that name freely. */
    public static void countModelRun(String task, String worker) {
        count("reviewloop.model.runs", "task", task, "worker", worker);
    }

    public static void countModelUsage(String task, String worker, ModelSpend.Usage usage) {
        Tags tags = Tags.of("task", task, "worker", worker);
        Map.of("input", usage.inputTokens(), "cached_input", usage.cachedInputTokens(), "output", usage.outputTokens())
                .forEach((type, tokens) -> Metrics.counter("reviewloop.model.tokens", tags.and("type", type))
                        .increment(tokens.doubleValue()));
        Double dollars = usage.dollars();
        if (dollars == null) {
            Metrics.counter("reviewloop.model.unpriced.tokens", tags).increment((double) usage.totalTokens());
        } else {
            Metrics.counter("reviewloop.model.dollars", tags).increment(dollars);
        }
    }

    private static void count(String name, String... tags) {
        Metrics.counter(
                        name,
                        Stream.of(tags).map(tag -> tag.toLowerCase(Locale.ROOT)).toArray(String[]::new))
                .increment();
    }
}
