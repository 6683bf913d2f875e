package io.reviewloop.loop;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.reviewloop.config.Settings;
import io.reviewloop.ledger.Census;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.LoopState;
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

/** The metrics that describe a state. All but the work slots come from the database, so every node gives the same. */
@Component
class Gauges implements MeterBinder {
    /** A scrape waits no longer for the database, as its other metrics matter most when that is down. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** One count serves all the gauges of a scrape. */
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final Census census;
    private final WorkSlots slots;
    private final int slotCount;
    private final Clock clock;
    private final Set<String> credentials = ConcurrentHashMap.newKeySet();

    private Optional<Census.Counts> counts = Optional.empty();
    private Instant staleAt = Instant.MIN;

    Gauges(Census census, WorkSlots slots, Settings settings, Clock clock) {
        this.census = census;
        this.slots = slots;
        this.slotCount = settings.worker().slots();
        this.clock = clock;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (LoopState state : LoopState.values()) {
            gauge("loops", all -> sum(all, tally -> tally.state() == state ? tally.loops() : 0))
                    .tag("state", state.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        gauge("loops.failing", all -> sum(all, Census.Tally::failing)).register(registry);
        gauge("rounds", all -> sum(all, Census.Tally::rounds)).register(registry);
        gauge("findings.needing.people", all -> sum(all, Census.Tally::needYou)).register(registry);
        gauge("probe.age.seconds", all -> age(all.reviews())).register(registry);
        backlog(registry, "passes", Census.Counts::passes);
        backlog(registry, "outbox", Census.Counts::outbox);
        backlog(registry, "watch", Census.Counts::cues);

        Gauge.builder("reviewloop.work.slots", () -> slotCount).register(registry);
        Gauge.builder("reviewloop.work.slots.busy", slots::busy).register(registry);
        Gauge.builder("reviewloop.work.slots.waiting", slots::queued).register(registry);

        // Credentials come with installations, so each gets its gauges when a count first shows it.
        Gauge.builder("reviewloop.database.up", () -> {
                    Optional<Census.Counts> all = counts();
                    all.ifPresent(found -> found.allowances().forEach(each -> credential(registry, each.credential())));
                    return all.isPresent() ? 1 : 0;
                })
                .register(registry);
    }

    private void backlog(MeterRegistry registry, String queue, Function<Census.Counts, Census.Backlog> backlog) {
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
        allowance(registry, name, "github.points.limit", each -> points(each, ApiBudget::limit));
        allowance(registry, name, "github.held.seconds", each -> seconds(clock.instant(), each.heldUntil()));
    }

    private void allowance(
            MeterRegistry registry, String credential, String name, ToDoubleFunction<Census.Allowance> value) {
        gauge(name, all -> all.allowanceOf(credential).map(value::applyAsDouble).orElse(Double.NaN))
                .tag("credential", credential)
                .register(registry);
    }

    private static double points(Census.Allowance allowance, ToDoubleFunction<ApiBudget> figure) {
        return allowance.budget() == null ? Double.NaN : figure.applyAsDouble(allowance.budget());
    }

    private long pointsLeft(ApiBudget budget) {
        return budget.resetAt().isAfter(clock.instant()) ? budget.remaining() : budget.limit();
    }

    private Gauge.Builder<Supplier<Number>> gauge(String name, ToDoubleFunction<Census.Counts> value) {
        return Gauge.builder(
                "reviewloop." + name, () -> counts().map(value::applyAsDouble).orElse(Double.NaN));
    }

    private static long sum(Census.Counts all, ToLongFunction<Census.Tally> part) {
        return all.tallies().stream().mapToLong(part).sum();
    }

    private double age(Census.Backlog backlog) {
        return backlog.oldest() == null ? 0 : seconds(backlog.oldest(), clock.instant());
    }

    private static double seconds(Instant from, Instant to) {
        return Math.max(0, Duration.between(from, to).toMillis() / 1000.0);
    }

    private synchronized Optional<Census.Counts> counts() {
        if (clock.instant().isAfter(staleAt)) {
            counts = CompletableFuture.supplyAsync(
                            () -> Optional.of(census.take()), count -> new Thread(count, "census").start())
                    .exceptionally(failure -> Optional.empty())
                    .completeOnTimeout(Optional.empty(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            staleAt = clock.instant().plus(FRESH);
        }
        return counts;
    }
}
