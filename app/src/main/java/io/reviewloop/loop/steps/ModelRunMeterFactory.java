package io.reviewloop.loop.steps;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.rules.SpendRules;
import io.reviewloop.loop.store.ModelUsageStore;
import io.reviewloop.loop.store.SpendingStore;
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Creates meters whose checks read the database, so that they see what other fixers, loops and nodes have spent. */
@Component
public record ModelRunMeterFactory(
        Worker worker,
        ModelUsageStore modelUsage,
        SpendingStore spending,
        LeaseGate leases,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    public ModelRunMeter create(Loop loop, String task) {
        return new ModelRunMeter(
                modelUsage,
                new ModelUsageStore.ModelRun(UUID.randomUUID(), loop, task, worker.name()),
                () -> beforeCall(loop));
    }

    private Optional<Step.EndOfPass> beforeCall(Loop loop) {
        StoredLoop.EstimatedSpend spent = spending.getSpent(loop);
        return SpendRules.beforeModelCall(spent, limits.get().spend(), clock.instant())
                .or(() -> leases.beforeModelCall(loop, spent));
    }
}
