package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.platform.Problem;
import io.reviewloop.workspace.build.BuildLog;
import io.reviewloop.workspace.build.BuildLogStore;
import io.reviewloop.workspace.build.VerificationPlan;
import io.reviewloop.workspace.build.VerificationPlanStore;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Reports how a loop's fixes are verified, and returns the logs of its builds. */
@Service
public record VerificationService(LoopAuthorizer authorizer, VerificationPlanStore plans, BuildLogStore logs) {

    /** Returns empty until a pass has read the base branch. */
    public Optional<VerificationPlan> find(Requester requester, long loopId) {
        return plans.findByLoop(authorizer.requireRead(requester, loopId).id());
    }

    public VerificationPlan get(Requester requester, long loopId) {
        return find(requester, loopId)
                .orElseThrow(() -> Problem.notFound(
                        "Loop %d has not read its base branch yet, so its commands are not known. Ask again once it has run."
                                .formatted(loopId)));
    }

    public List<BuildLog> builds(Requester requester, long loopId, long afterId, int limit) {
        return logs.list(authorizer.requireRead(requester, loopId).id(), afterId, limit);
    }

    public BuildLog build(Requester requester, long loopId, long buildId) {
        return logs.find(authorizer.requireRead(requester, loopId).id(), buildId)
                .orElseThrow(() -> noBuild(loopId, buildId));
    }

    public String log(Requester requester, long loopId, long buildId) {
        return logs.log(authorizer.requireRead(requester, loopId).id(), buildId)
                .orElseThrow(() -> noBuild(loopId, buildId));
    }

    private static Problem noBuild(long loopId, long buildId) {
        return Problem.notFound(
                "Loop %d has no build %d. `reviewloop logs %1$d --list` shows its builds.".formatted(loopId, buildId));
    }
}
