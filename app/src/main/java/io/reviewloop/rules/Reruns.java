package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a failed Actions job that the repository lists under {@code rerun-checks} one more run before our push is blamed. */
final class Reruns {
    private Reruns() {}

    /** Empty once no re-run is left to request or to wait for. {@code runs} are the watched ones. */
    static Optional<Step> next(Situation at, Change push, Checks.Baseline baseline, List<CheckRun> runs) {
        List<CheckRun> due = runs.stream()
                .filter(run -> run.is(Checks.State.FAILED)
                        && run.isActionsJob()
                        && at.policy().repository().allowsRerunOf(run.name())
                        && rerunOf(run, baseline).isEmpty())
                .toList();
        // GitHub refuses to re-run a job while its workflow is running, as it is after another job's re-run.
        List<CheckRun> underWay =
                runs.stream().filter(run -> isUnderWay(at, run, baseline)).toList();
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
        return Optional.of(AfterPush.keepWaiting(
                at, "Waiting for a second run of %s, which failed after our push.".formatted(Prose.list(names))));
    }

    private static boolean isUnderWay(Situation at, CheckRun run, Checks.Baseline baseline) {
        return rerunOf(run, baseline)
                .filter(rerun -> !rerun.refused())
                .filter(rerun -> run.suite().running()
                        || run.is(Checks.State.PENDING)
                        || (rerun.failedId().equals(run.check().id())
                                && at.now().isBefore(rerun.at().plus(at.limits().readLag()))))
                .isPresent();
    }

    private static Optional<Checks.Rerun> rerunOf(CheckRun run, Checks.Baseline baseline) {
        return baseline.reruns().stream()
                .filter(rerun -> rerun.key().equals(run.key()))
                .findFirst();
    }
}
