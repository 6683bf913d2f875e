package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.BuildLogs;
import io.reviewloop.ledger.Plans;
import io.reviewloop.model.BuildLog;
import io.reviewloop.model.Problem;
import io.reviewloop.model.VerificationPlan;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Tells how a loop's fixes are verified, and gives out the logs of its builds. */
@Service
public class VerificationService {
    private final Permits permits;
    private final Plans plans;
    private final BuildLogs logs;

    VerificationService(Permits permits, Plans plans, BuildLogs logs) {
        this.logs = logs;
        this.permits = permits;
        this.plans = plans;
    }

    /** Empty until a pass has read the base branch. */
    public Optional<VerificationPlan> find(Requester who, long loopId) {
        return plans.of(permits.read(who, loopId).id());
    }

    public VerificationPlan get(Requester who, long loopId) {
        return find(who, loopId)
                .orElseThrow(() -> Problem.notFound(
                        "Loop %d has not read its base branch yet, so its commands are not known. Ask again once it has run."
                                .formatted(loopId)));
    }

    public List<BuildLog> builds(Requester who, long loopId, long afterId, int limit) {
        return logs.list(permits.read(who, loopId).id(), afterId, limit);
    }

    public List<BuildLog> latestBuilds(Requester who, long loopId, int limit) {
        return logs.latest(permits.read(who, loopId).id(), limit);
    }

    public String log(Requester who, long loopId, long buildId) {
        return logs.log(permits.read(who, loopId).id(), buildId)
                .orElseThrow(() ->
                        Problem.notFound("Loop %d has no build %d. GET /api/v1/loops/%1$d/verifications lists them."
                                .formatted(loopId, buildId)));
    }
}
