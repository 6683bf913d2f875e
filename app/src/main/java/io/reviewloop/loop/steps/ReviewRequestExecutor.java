package io.reviewloop.loop.steps;

import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubMutations;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.rules.ReadLagRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Asks a reviewer for a review. */
@Component
record ReviewRequestExecutor(GitHubWriter writes, Supplier<LoopPolicy.Limits> limits, LoopDatabase database) {

    Optional<Step.Wait> request(StepContext context, @Nullable Effort effort, double dollars) {
        String reviewer = context.snapshot().reviewer().name();
        return reserveAndWrite(context, reviewer, dollars, context.head().value(), github -> {
            // If GitHub would not reject a second request, asking again too soon could pay for a second review.
            var assumed =
                    github.rejectsDuplicateRequest() ? ReviewRequest.Outcome.UNKNOWN : ReviewRequest.Outcome.TAKEN;
            return send(
                    context,
                    reviewer,
                    assumed,
                    () -> github.requestReview(context.loop().nodeId(), effort));
        });
    }

    /** If no response comes, the comment's marker shows whether it was posted. */
    Optional<Step.Wait> requestByComment(StepContext context, ReviewBot bot) {
        return reserveAndWrite(
                context,
                bot.name(),
                bot.priceOf(null),
                ReadLagRules.subjectOfRequest(bot, context.head()),
                github -> send(
                        context,
                        bot.name(),
                        ReviewRequest.Outcome.UNKNOWN,
                        () -> github.requestByComment(context.loop().nodeId(), bot, context.head())));
    }

    private Optional<Step.Wait> reserveAndWrite(
            StepContext context,
            String reviewer,
            double dollars,
            String subject,
            Function<GitHubMutations, LoopEvent> request) {
        Loop loop = context.loop();
        Double dailyCap = limits.get().spend().perDay();
        if (!database.callFenced(loop, () -> database.spending().reserve(loop, reviewer, dollars, dailyCap))) {
            return Optional.empty();
        }
        return writes.mutate(loop, WriteIntent.Kind.REQUEST, subject, github -> List.of(request.apply(github)));
    }

    /** The request is stored first, with the outcome to assume if no response comes. */
    private LoopEvent send(
            StepContext context,
            String reviewer,
            ReviewRequest.Outcome assumed,
            Supplier<ReviewRequest.Result> request) {
        long loopId = context.loop().id();
        var requested = new ReviewEvent.Requested(reviewer, context.head(), assumed);
        long id = database.inTransaction(() -> {
            database.recordUnfenced(loopId, List.of(requested));
            return Lists.last(database.reviews().findRequestsByLoop(loopId))
                    .orElseThrow()
                    .id();
        });
        try {
            return new ReviewEvent.RequestSettled(id, reviewer, request.get());
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                database.recordUnfenced(loopId, List.of(new ReviewEvent.RequestNotSent(id)));
            }
            throw e;
        }
    }
}
