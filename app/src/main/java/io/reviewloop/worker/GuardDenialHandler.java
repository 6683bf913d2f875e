package io.reviewloop.worker;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.FindingFixResult;
import java.util.List;

/** What a worker does when the guard has denied or held one of its model's calls. */
public final class GuardDenialHandler {
    private GuardDenialHandler() {}

    /** Throws a {@link Problem} instead of failing the task, so that the findings remain to be fixed. */
    public static void handOffIfQuarantined(GuardDenial denial) {
        if (denial.rule().equals(GuardPolicy.QUARANTINE)) {
            throw Problem.conflict(denial.reason());
        }
    }

    /** Adds the guard's denial to the result of each fix that it blocked, whatever the model reported. */
    public static List<FindingFixResult> explain(
            List<FindingFixResult> results, GuardDenial denial, boolean unchanged) {
        String explanation = denial.state() == GuardDenial.State.HELD
                ? "The guard holds a call of the fixer (rule %s). To let it through, grant the decision %s, and then ask for the fix again."
                        .formatted(denial.rule(), denial.id())
                : "The guard denied a call of the fixer (rule %s, decision %s).".formatted(denial.rule(), denial.id());
        return results.stream()
                .map(result ->
                        result.status() == FindingFixResult.Status.BLOCKED || (unchanged && result.rewording() == null)
                                ? FindingFixResult.blocked(
                                        result.findingId(),
                                        result.claimsEdit() ? explanation : explanation + " " + result.summary())
                                : result)
                .toList();
    }
}
