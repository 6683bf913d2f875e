package io.reviewloop.facade;

import io.reviewloop.github.GitHubException;
import io.reviewloop.loop.KnownRepositories;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Builds;
import java.util.Locale;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Says whether a pull request may have a loop. */
@Component
public record Admission(Policy.Limits limits, Builds builds, Worker worker, KnownRepositories known) {
    public void admit(PullRequest pullRequest, Loop.Options options) {
        if (!pullRequest.isOpen()) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "%s is %s. Only an open pull request can be registered."
                            .formatted(
                                    pullRequest.ref(),
                                    pullRequest.state().name().toLowerCase(Locale.ROOT)));
        }
        recognise(pullRequest);
        Optional<String> objection = limits.privacy()
                .objection(pullRequest, options)
                .or(() -> builds.placementOf(known.targetOf(pullRequest)).refusal())
                .or(() -> worker.refusal(pullRequest));
        if (objection.isPresent()) {
            throw new Problem(Problem.Kind.REFUSED, objection.get());
        }
    }

    private void recognise(PullRequest pullRequest) {
        try {
            known.see(pullRequest);
        } catch (GitHubException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM,
                    "GitHub did not say which repositories the verify profiles name, so %s was not registered. Try again."
                            .formatted(pullRequest.ref()));
        }
    }
}
