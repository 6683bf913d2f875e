package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.ReviewRequest;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Asks Copilot for a review. */
@Component
record Requesting(Writes writes, Store store, Clock clock) {
    private record Sent(long requestId, ReviewRequest.Result result) {}

    void request(Context context, @Nullable Effort effort) {
        Loop loop = context.loop();
        String head = context.snapshot().head();
        writes.mutate(
                loop,
                Intent.Kind.REQUEST,
                head,
                github -> {
                    // Stored first, so that a review which comes after a lost answer is still known as ours.
                    long id = store.reviews()
                            .addRequest(
                                    loop,
                                    head,
                                    context.ledger().reviews().size(),
                                    ReviewRequest.Outcome.UNKNOWN,
                                    clock.instant());
                    return new Sent(id, github.requestReview(loop.nodeId(), effort));
                },
                sent -> store.reviews().settleRequest(sent.requestId(), sent.result()));
    }
}
