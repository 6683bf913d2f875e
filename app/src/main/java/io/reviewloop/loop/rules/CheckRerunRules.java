package io.reviewloop.loop.rules;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Re-runs a failed Actions job once before our push is blamed, if {@code rerun-checks} lists the job. */
final class CheckRerunRules {
    private CheckRerunRules() {}

    /** Empty once no re-run of {@code runs} is left to request or, unless it is overdue, to wait for. */
    static Optional<Step> next(
            RuleInput input, Change push, Checks.Baseline baseline, List<CheckRun> runs, boolean overdue) {
        List<CheckRun> due = runs.stream()
                .filter(run -> run.is(Checks.State.FAILED)
                        && run.isActionsJob()
                        && input.settings().allowsRerunOf(run.name())
                        && rerunOf(run, baseline).isEmpty())
                .toList();
        // GitHub rejects a re-run while the job's workflow is running, even if only for another re-run.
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
        if (request.isPresent() || overdue || (due.isEmpty() && underWay.isEmpty())) {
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
