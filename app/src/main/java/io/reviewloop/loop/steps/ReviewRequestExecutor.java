package io.reviewloop.loop.steps;

import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubMutations;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewRequest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Asks the reviewer for a review. */
@Component
record ReviewRequestExecutor(GitHubWriter writes, LoopPolicy.Limits limits, LoopDatabase database) {

    Optional<Step.Wait> request(StepContext context, @Nullable Effort effort, double dollars) {
        Loop loop = context.loop();
        String reviewer = context.snapshot().reviewer().name();
        Double dailyCap = limits.spend().perDay();
        if (!database.callFenced(loop, () -> database.spending().reserve(loop, reviewer, dollars, dailyCap))) {
            return Optional.empty();
        }
        return writes.mutate(
                loop,
                WriteIntent.Kind.REQUEST,
                context.head().value(),
                github -> List.of(send(github, context, effort)));
    }

    /** The request is stored first, with the outcome to assume if no response comes. */
    private LoopEvent send(GitHubMutations github, StepContext context, @Nullable Effort effort) {
        // If GitHub would not reject a second request, asking again too soon could pay for a second review.
        var assumed = github.rejectsDuplicateRequest() ? ReviewRequest.Outcome.UNKNOWN : ReviewRequest.Outcome.TAKEN;
        long loopId = context.loop().id();
        String reviewer = context.snapshot().reviewer().name();
        var requested = new ReviewEvent.Requested(reviewer, context.head(), assumed);
        long id = database.inTransaction(() -> {
            database.recordUnfenced(loopId, List.of(requested));
            return Lists.last(database.reviews().findRequestsByLoop(loopId))
                    .orElseThrow()
                    .id();
        });
        try {
            return new ReviewEvent.RequestSettled(
                    id, reviewer, github.requestReview(context.loop().nodeId(), effort));
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                database.recordUnfenced(loopId, List.of(new ReviewEvent.RequestNotSent(id)));
            }
            throw e;
        }
    }
}
