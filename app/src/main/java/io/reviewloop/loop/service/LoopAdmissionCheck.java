package io.reviewloop.loop.service;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.repository.RepositoryIdentityTracker;
import io.reviewloop.platform.Problem;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.confinement.BuildLauncher;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Checks whether a pull request may have a loop. */
@Component
public record LoopAdmissionCheck(
        Supplier<LoopPolicy.Limits> limits, BuildLauncher builds, Worker worker, RepositoryIdentityTracker known) {
    public void requireAdmissible(PullRequest pullRequest, Loop.Options options) {
        if (!pullRequest.isOpen()) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "%s is %s. Only an open pull request can have a loop."
                            .formatted(
                                    pullRequest.ref(),
                                    pullRequest.state().name().toLowerCase(Locale.ROOT)));
        }
        identifyRepository(pullRequest);
        Optional<String> reason = limits.get()
                .privacy()
                .findViolation(pullRequest, options)
                .map(CauseText::forOperator)
                .or(() -> builds.placementOf(known.targetOf(pullRequest)).rejectionReason())
                .or(() -> worker.rejectionReason(pullRequest));
        if (reason.isPresent()) {
            throw new Problem(Problem.Kind.REFUSED, reason.get());
        }
    }

    private void identifyRepository(PullRequest pullRequest) {
        try {
            known.recordRepositoryOf(pullRequest);
        } catch (GitHubException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM,
                    "GitHub did not say which repositories the verify profiles name, so %s got no loop. Try again."
                            .formatted(pullRequest.ref()));
        }
    }
}
