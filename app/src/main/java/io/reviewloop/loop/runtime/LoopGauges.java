package io.reviewloop.loop.runtime;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.steps.WorkSlotLimiter;
import io.reviewloop.loop.store.ClusterStatisticsStore;
import io.reviewloop.worker.WorkerSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.springframework.stereotype.Component;

/**
 * The metrics that describe current state. All except the work slots come from the database, so every node reports the
 * same values.
 */
@Component
class LoopGauges implements MeterBinder {
    /**
     * A scrape waits at most this long for the database, because the other metrics matter most when the database is
     * down.
     */
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(2);

    /** One query serves all the gauges of a scrape. */
    private static final Duration CACHE_DURATION = Duration.ofSeconds(1);

    private final ClusterStatisticsStore statisticsStore;
    private final WorkSlotLimiter slots;
    private final int slotCount;
    private final Clock clock;
    private final Set<String> credentials = ConcurrentHashMap.newKeySet();

    private Optional<ClusterStatisticsStore.ClusterCounts> counts = Optional.empty();
    private Instant staleAt = Instant.MIN;

    LoopGauges(ClusterStatisticsStore statisticsStore, WorkSlotLimiter slots, WorkerSettings settings, Clock clock) {
        this.statisticsStore = statisticsStore;
        this.slots = slots;
        this.slotCount = settings.slots();
        this.clock = clock;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (LoopState state : LoopState.values()) {
            gauge("loops", all -> sum(all, stateTotals -> stateTotals.state() == state ? stateTotals.loops() : 0))
                    .tag("state", state.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        Cause.types().stream()
                .map(Cause::wireNameOf)
                .forEach(cause -> gauge(
                                "loops.by.cause",
                                all -> sum(all, totals -> totals.cause().equals(cause) ? totals.loops() : 0))
                        .tag("cause", cause)
                        .register(registry));
        gauge("loops.failing", all -> sum(all, ClusterStatisticsStore.StateTotals::failing))
                .register(registry);
        gauge("rounds", all -> sum(all, ClusterStatisticsStore.StateTotals::rounds))
                .register(registry);
        gauge("findings.needing.people", all -> sum(all, ClusterStatisticsStore.StateTotals::needYou))
                .register(registry);
        gauge("probe.age.seconds", all -> age(all.reviews())).register(registry);
        backlog(registry, "passes", ClusterStatisticsStore.ClusterCounts::passes);
        backlog(registry, "outbox", ClusterStatisticsStore.ClusterCounts::outbox);
        backlog(registry, "watch", ClusterStatisticsStore.ClusterCounts::cues);

        Gauge.builder("reviewloop.work.slots", () -> slotCount).register(registry);
        Gauge.builder("reviewloop.work.slots.busy", slots::busy).register(registry);
        Gauge.builder("reviewloop.work.slots.waiting", slots::queued).register(registry);

        // New installations add credentials, so each credential's gauges are registered when a query first returns it.
        Gauge.builder("reviewloop.database.up", () -> {
                    Optional<ClusterStatisticsStore.ClusterCounts> all = counts();
                    all.ifPresent(found -> found.allowances().forEach(each -> credential(registry, each.credential())));
                    return all.isPresent() ? 1 : 0;
                })
                .register(registry);
    }

    private void backlog(
            MeterRegistry registry,
            String queue,
            Function<ClusterStatisticsStore.ClusterCounts, ClusterStatisticsStore.Backlog> backlog) {
        gauge("backlog", all -> backlog.apply(all).size()).tag("queue", queue).register(registry);
        gauge("backlog.age.seconds", all -> age(backlog.apply(all)))
                .tag("queue", queue)
                .register(registry);
    }

    private void credential(MeterRegistry registry, String name) {
        if (!credentials.add(name)) {
            return;
        }
        allowance(registry, name, "github.points.left", each -> points(each, this::pointsLeft));
        allowance(registry, name, "github.points.limit", each -> points(each, ApiQuota::limit));
        allowance(registry, name, "github.held.seconds", each -> seconds(clock.instant(), each.heldUntil()));
    }

    private void allowance(
            MeterRegistry registry,
            String credential,
            String name,
            ToDoubleFunction<ClusterStatisticsStore.CredentialQuota> value) {
        gauge(name, all -> all.findQuota(credential).map(value::applyAsDouble).orElse(Double.NaN))
                .tag("credential", credential)
                .register(registry);
    }

    private static double points(
            ClusterStatisticsStore.CredentialQuota credentialQuota, ToDoubleFunction<ApiQuota> figure) {
        return credentialQuota.budget() == null ? Double.NaN : figure.applyAsDouble(credentialQuota.budget());
    }

    private long pointsLeft(ApiQuota budget) {
        return budget.resetAt().isAfter(clock.instant()) ? budget.remaining() : budget.limit();
    }

    private Gauge.Builder<Supplier<Number>> gauge(
            String name, ToDoubleFunction<ClusterStatisticsStore.ClusterCounts> value) {
        return Gauge.builder(
                "reviewloop." + name, () -> counts().map(value::applyAsDouble).orElse(Double.NaN));
    }

    private static long sum(
            ClusterStatisticsStore.ClusterCounts all, ToLongFunction<ClusterStatisticsStore.StateTotals> part) {
        return all.tallies().stream().mapToLong(part).sum();
    }

    private double age(ClusterStatisticsStore.Backlog backlog) {
        return backlog.oldest() == null ? 0 : seconds(backlog.oldest(), clock.instant());
    }

    private static double seconds(Instant from, Instant to) {
        return Math.max(0, Duration.between(from, to).toMillis() / 1000.0);
    }

    private synchronized Optional<ClusterStatisticsStore.ClusterCounts> counts() {
        if (clock.instant().isAfter(staleAt)) {
            counts = CompletableFuture.supplyAsync(
                            () -> Optional.of(statisticsStore.readCounts()),
                            count -> new Thread(count, "census").start())
                    .exceptionally(failure -> Optional.empty())
                    .completeOnTimeout(Optional.empty(), QUERY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            staleAt = clock.instant().plus(CACHE_DURATION);
        }
        return counts;
    }
}
