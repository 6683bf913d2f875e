package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Plans;
import io.reviewloop.model.Problem;
import io.reviewloop.model.VerificationPlan;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** What the doors can see of how a loop's fixes are verified. */
@Service
public class VerificationService {
    private final Permits permits;
    private final Plans plans;

    VerificationService(Permits permits, Plans plans) {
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
}
