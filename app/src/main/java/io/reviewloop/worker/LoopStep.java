package io.reviewloop.worker;

import io.reviewloop.github.PullRequest;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.external.ExternalTask;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A loop's current step, as a worker with pending tasks needs to know it.
 *
 * @param task what the step asks of the worker, or null if nothing
 * @param cancelsTasks whether an unanswered task of an earlier step is no longer needed
 * @param fence runs database writes under the loop's lock, and throws if a person or another pass has taken over
 */
public record LoopStep(
        long loopId,
        PullRequest pullRequest,
        ExternalTask.@Nullable Kind task,
        List<Finding> findings,
        boolean cancelsTasks,
        Consumer<Runnable> fence) {}
