package io.reviewloop.loop.runtime;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.steps.WorkSlotLimiter;
import io.reviewloop.loop.store.ClusterStatisticsStore;
import io.reviewloop.loop.store.ClusterStatisticsStore.Backlog;
import io.reviewloop.loop.store.ClusterStatisticsStore.ClusterCounts;
import io.reviewloop.loop.store.ClusterStatisticsStore.CredentialQuota;
import io.reviewloop.loop.store.ClusterStatisticsStore.StateTotals;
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

/** Reports the current state as metrics. All but the work slots come from the database, so the nodes agree. */
@Component
class LoopGauges implements MeterBinder {
    /** A scrape waits only this long for the database, because the other metrics matter most when it is down. */
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(2);

    /** One query serves all the gauges of a scrape. */
    private static final Duration CACHE_DURATION = Duration.ofSeconds(1);

    private final ClusterStatisticsStore statisticsStore;
    private final WorkSlotLimiter slots;

    private final WorkerSettings settings;
    private final Clock clock;
    private final Set<String> credentials = ConcurrentHashMap.newKeySet();

    private Optional<ClusterCounts> counts = Optional.empty();
    private Instant staleAt = Instant.MIN;

    LoopGauges(ClusterStatisticsStore statisticsStore, WorkSlotLimiter slots, WorkerSettings settings, Clock clock) {
        this.settings = settings;
        this.statisticsStore = statisticsStore;
        this.slots = slots;

        this.clock = clock;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (LoopState state : LoopState.values()) {
            gauge("loops", all -> sum(all, totals -> totals.state() == state ? totals.loops() : 0))
                    .tag("state", state.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        for (Class<?> type : Cause.types()) {
            String cause = Cause.wireNameOf(type);
            gauge("loops.by.cause", all -> sum(all, totals -> totals.cause().equals(cause) ? totals.loops() : 0))
                    .tag("cause", cause)
                    .register(registry);
        }
        gauge("loops.failing", all -> sum(all, StateTotals::failing)).register(registry);
        gauge("rounds", all -> sum(all, StateTotals::rounds)).register(registry);
        gauge("findings.needing.people", all -> sum(all, StateTotals::needYou)).register(registry);
        gauge("probe.age.seconds", all -> age(all.reviews())).register(registry);
        gauge("spend.today.dollars", all -> all.spentToday().reviews())
                .tag("kind", "reviews")
                .register(registry);
        gauge("spend.today.dollars", all -> all.spentToday().model())
                .tag("kind", "model")
                .register(registry);
        gauge("all.paused", all -> all.allPaused() ? 1 : 0).register(registry);
        backlog(registry, "passes", ClusterCounts::passes);
        backlog(registry, "outbox", ClusterCounts::outbox);
        backlog(registry, "watch", ClusterCounts::enrolments);

        Gauge.builder("reviewloop.work.slots", settings::slots).register(registry);
        Gauge.builder("reviewloop.work.slots.busy", slots::busy).register(registry);
        Gauge.builder("reviewloop.work.slots.waiting", slots::queued).register(registry);

        // New installations add credentials, so each credential's gauges are registered when a query first returns it.
        Gauge.builder("reviewloop.database.up", () -> {
                    Optional<ClusterCounts> all = counts();
                    all.ifPresent(found -> found.quotas().forEach(each -> credential(registry, each.credential())));
                    return all.isPresent() ? 1 : 0;
                })
                .register(registry);
    }

    private void backlog(MeterRegistry registry, String queue, Function<ClusterCounts, Backlog> backlog) {
        gauge("backlog", all -> backlog.apply(all).size()).tag("queue", queue).register(registry);
        gauge("backlog.age.seconds", all -> age(backlog.apply(all)))
                .tag("queue", queue)
                .register(registry);
    }

    private void credential(MeterRegistry registry, String name) {
        if (!credentials.add(name)) {
            return;
        }
        quotaGauge(registry, name, "github.points.left", each -> points(each, this::pointsLeft));
        quotaGauge(registry, name, "github.points.limit", each -> points(each, ApiQuota::limit));
        quotaGauge(registry, name, "github.held.seconds", each -> seconds(clock.instant(), each.heldUntil()));
    }

    private void quotaGauge(
            MeterRegistry registry, String credential, String name, ToDoubleFunction<CredentialQuota> value) {
        gauge(name, all -> all.findQuota(credential).map(value::applyAsDouble).orElse(Double.NaN))
                .tag("credential", credential)
                .register(registry);
    }

    private static double points(CredentialQuota credential, ToDoubleFunction<ApiQuota> figure) {
        return credential.quota() == null ? Double.NaN : figure.applyAsDouble(credential.quota());
    }

    private long pointsLeft(ApiQuota quota) {
        return quota.resetAt().isAfter(clock.instant()) ? quota.remaining() : quota.limit();
    }

    private Gauge.Builder<Supplier<Number>> gauge(String name, ToDoubleFunction<ClusterCounts> value) {
        return Gauge.builder(
                "reviewloop." + name, () -> counts().map(value::applyAsDouble).orElse(Double.NaN));
    }

    private static long sum(ClusterCounts all, ToLongFunction<StateTotals> part) {
        return all.totals().stream().mapToLong(part).sum();
    }

    private double age(Backlog backlog) {
        return backlog.oldest() == null ? 0 : seconds(backlog.oldest(), clock.instant());
    }

    private static double seconds(Instant from, Instant to) {
        return Math.max(0, Duration.between(from, to).toMillis() / 1000.0);
    }

    private synchronized Optional<ClusterCounts> counts() {
        if (clock.instant().isAfter(staleAt)) {
            counts = CompletableFuture.supplyAsync(
                            () -> Optional.of(statisticsStore.readCounts()),
                            count -> new Thread(count, "loop-metrics").start())
                    .exceptionally(failure -> Optional.empty())
                    .completeOnTimeout(Optional.empty(), QUERY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            staleAt = clock.instant().plus(CACHE_DURATION);
        }
        return counts;
    }
}
