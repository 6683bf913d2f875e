package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.store.ModelUsageStore;
import io.reviewloop.loop.store.SpendingStore;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reports what reviews and models have cost. */
@Service
public record SpendService(
        SpendingStore spending,
        ModelUsageStore modelUsage,
        Supplier<LoopPolicy.Limits> limits,
        LoopAuthorizer authorizer) {
    /** What all loops have spent since midnight UTC. {@code reviewDollars} includes the reviews that are pending. */
    public record DailySpend(
            double reviewDollars,
            ModelUsage model,
            @Nullable Double cap) {}

    public List<ModelUsage.Entry> listModelUsage(Requester requester, long loopId) {
        return modelUsage.listByLoop(authorizer.requireRead(requester, loopId).id());
    }

    public DailySpend today(Requester requester) {
        requester.requireOperator(Permission.READ);
        return new DailySpend(
                spending.getReviewDollarsToday(),
                modelUsage.getToday(),
                limits.get().spend().perDay());
    }
}
