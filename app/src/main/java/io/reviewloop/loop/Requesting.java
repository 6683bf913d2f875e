package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.Mutations;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Policy;
import io.reviewloop.model.ReviewRequest;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Asks Copilot for a review. */
@Component
record Requesting(Writes writes, Policy.Limits limits, Store store, Clock clock) {
    private record Sent(long requestId, ReviewRequest.Result result) {}

    void request(Context context, @Nullable Effort effort, double dollars) {
        Loop loop = context.loop();
        if (!store.fencedGet(
                loop,
                () -> store.spending()
                        .reserve(
                                loop,
                                context.ledger().reviews().size(),
                                dollars,
                                limits.spend().perDay()))) {
            return;
        }
        writes.mutate(
                context.loop(),
                Intent.Kind.REQUEST,
                context.snapshot().head().value(),
                github -> send(github, context, effort),
                sent -> {
                    store.reviews().settleRequest(sent.requestId(), sent.result());
                    if (sent.result().outcome() == ReviewRequest.Outcome.NO_QUOTA
                            || sent.result().outcome() == ReviewRequest.Outcome.REFUSED) {
                        store.spending().release(loop.id());
                    }
                });
    }

    /** The request is stored first, with what is to be assumed if no answer comes. */
    private Sent send(Mutations github, Context context, @Nullable Effort effort) {
        // Where GitHub would not refuse a second request, asking again too soon could buy a second review.
        var assumed = github.refusesSecondRequest() ? ReviewRequest.Outcome.UNKNOWN : ReviewRequest.Outcome.TAKEN;
        long id = store.reviews()
                .addRequest(
                        context.loop(),
                        context.snapshot().head(),
                        context.ledger().reviews().size(),
                        assumed,
                        clock.instant());
        try {
            return new Sent(id, github.requestReview(context.loop().nodeId(), effort));
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                store.reviews().removeRequest(id);
            }
            throw e;
        }
    }
}
