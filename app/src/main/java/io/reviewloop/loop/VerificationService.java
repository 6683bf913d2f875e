package io.reviewloop.loop;

import io.reviewloop.ledger.Plans;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Problem;
import io.reviewloop.model.VerificationPlan;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** What the doors can see of how a loop's fixes are verified. */
@Service
public class VerificationService {
    private final LoopService loops;
    private final Plans plans;

    VerificationService(LoopService loops, Plans plans) {
        this.loops = loops;
        this.plans = plans;
    }

    /** Empty until a pass has read the base branch. */
    public Optional<VerificationPlan> find(long loopId) {
        return plans.of(loopId);
    }

    public VerificationPlan get(long loopId) {
        LoopView loop = loops.get(loopId);
        return find(loopId)
                .orElseThrow(() -> new Problem(
                        Problem.Kind.NOT_FOUND,
                        "Loop %d has not read its base branch yet, so its commands are not known. Ask again once it has run."
                                .formatted(loop.id())));
    }
}
