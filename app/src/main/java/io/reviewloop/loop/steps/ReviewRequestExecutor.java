package io.reviewloop.loop.steps;

import io.reviewloop.github.Intent;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubMutations;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewRequest;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Asks Copilot for a review. */
@Component
record ReviewRequestExecutor(GitHubWriter writes, LoopPolicy.Limits limits, LoopDatabase database, Clock clock) {
    private record Sent(long requestId, ReviewRequest.Result result) {}

    void request(StepContext context, @Nullable Effort effort, double dollars) {
        Loop loop = context.loop();
        if (!database.callFenced(
                loop,
                () -> database.spending()
                        .reserve(
                                loop,
                                context.stored().reviews().size(),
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
                    database.reviews().settleRequest(sent.requestId(), sent.result());
                    if (sent.result().outcome() == ReviewRequest.Outcome.NO_QUOTA
                            || sent.result().outcome() == ReviewRequest.Outcome.REFUSED) {
                        database.spending().releaseReservation(loop.id());
                    }
                });
    }

    /** The request is stored first, with the outcome to assume if no response comes. */
    private Sent send(GitHubMutations github, StepContext context, @Nullable Effort effort) {
        // If GitHub would not reject a second request, asking again too soon could pay for a second review.
        var assumed = github.rejectsDuplicateRequest() ? ReviewRequest.Outcome.UNKNOWN : ReviewRequest.Outcome.TAKEN;
        long id = database.reviews()
                .addRequest(
                        context.loop(),
                        context.snapshot().head(),
                        context.stored().reviews().size(),
                        assumed,
                        clock.instant());
        try {
            return new Sent(id, github.requestReview(context.loop().nodeId(), effort));
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                database.reviews().removeRequest(id);
            }
            throw e;
        }
    }
}
