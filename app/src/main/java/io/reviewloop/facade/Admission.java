package io.reviewloop.facade;

import io.reviewloop.model.Loop;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.BuildTarget;
import io.reviewloop.workspace.Builds;
import java.util.Locale;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Says whether a pull request may have a loop. */
@Component
public record Admission(Policy.Limits limits, Builds builds, Worker worker) {
    public void admit(PullRequest pullRequest, Loop.Options options) {
        if (!pullRequest.isOpen()) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "%s is %s. Only an open pull request can be registered."
                            .formatted(
                                    pullRequest.ref(),
                                    pullRequest.state().name().toLowerCase(Locale.ROOT)));
        }
        Optional<String> objection = limits.privacy()
                .objection(pullRequest, options)
                .or(() -> builds.placementOf(BuildTarget.of(pullRequest)).refusal())
                .or(() -> worker.refusal(pullRequest));
        if (objection.isPresent()) {
            throw new Problem(Problem.Kind.REFUSED, objection.get());
        }
    }
}
