package io.reviewloop.loop.rules;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Re-runs a failed Actions job once before our push is blamed, if the repository lists the job under
 * {@code rerun-checks}.
 */
final class CheckRerunRules {
    private CheckRerunRules() {}

    /** Empty once no re-run is left to request or to wait for. {@code runs} holds the runs that matter for our push. */
    static Optional<Step> next(RuleInput input, Change push, Checks.Baseline baseline, List<CheckRun> runs) {
        List<CheckRun> due = runs.stream()
                .filter(run -> run.is(Checks.State.FAILED)
                        && run.isActionsJob()
                        && input.policy().repository().allowsRerunOf(run.name())
                        && rerunOf(run, baseline).isEmpty())
                .toList();
        // GitHub rejects the re-run of a job while its workflow is running, which includes the re-run of another of its
        // jobs.
        List<CheckRun> underWay =
                runs.stream().filter(run -> isUnderWay(input, run, baseline)).toList();
        Optional<Step> request = due.stream()
                .filter(run -> !run.suite().running()
                        && underWay.stream()
                                .noneMatch(other ->
                                        other.suite().id().equals(run.suite().id())))
                .findFirst()
                .map(run -> new Step.RerunCheck(
                        push, run, "%s failed after our push. Running it once more.".formatted(run.name())));
        if (request.isPresent() || (due.isEmpty() && underWay.isEmpty())) {
            return request;
        }
        List<String> names = Stream.concat(underWay.stream(), due.stream())
                .map(CheckRun::name)
                .distinct()
                .toList();
        return Optional.of(PostPushCheckRules.keepWaiting(input, new Cause.RerunPending(names)));
    }

    private static boolean isUnderWay(RuleInput input, CheckRun run, Checks.Baseline baseline) {
        return rerunOf(run, baseline)
                .filter(rerun -> !rerun.refused())
                .filter(rerun -> run.suite().running()
                        || run.is(Checks.State.PENDING)
                        || (rerun.failedId().equals(run.check().id())
                                && input.now()
                                        .isBefore(rerun.at().plus(input.limits().readLag()))))
                .isPresent();
    }

    private static Optional<Checks.Rerun> rerunOf(CheckRun run, Checks.Baseline baseline) {
        return baseline.reruns().stream()
                .filter(rerun -> rerun.key().equals(run.key()))
                .findFirst();
    }
}
