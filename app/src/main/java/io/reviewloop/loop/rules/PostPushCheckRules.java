package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rules for the pull request's checks after one of our pushes. Checks that already failed before the push are not
 * blamed on it.
 */
final class PostPushCheckRules {
    /** Some checks run only when a pull request is opened, and never report on a later commit. */
    private static final Duration REPORTING_GRACE_PERIOD = Duration.ofMinutes(10);

    private PostPushCheckRules() {}

    /**
     * Records the checks' states before a push. A repair or a revert is meant to restore the checks that the previous
     * push broke, so those are expected to pass too.
     */
    static Checks.Baseline baseline(RuleInput input, Change change) {
        List<CheckRun> runs = input.snapshot().codeCheckRuns();
        List<CheckRun> brokenByLastPush = input.ownPushAtHead()
                .filter(push -> change.isRevert() || input.stored().repairsFailedCheck(change))
                .map(Change::baseline)
                .map(before -> relevantRuns(input, before).stream()
                        .filter(run -> run.is(Checks.State.FAILED))
                        .toList())
                .orElse(List.of());
        List<CheckRun> failed = runs.stream()
                .filter(run -> run.is(Checks.State.FAILED) && !brokenByLastPush.contains(run))
                .toList();
        Checks others = Checks.of(
                runs.stream().filter(run -> !run.is(Checks.State.FAILED)).toList());
        return new Checks.Baseline(
                Stream.concat(
                                others.namesInState(Checks.State.PASSED).stream(),
                                Checks.of(brokenByLastPush).namesInState(Checks.State.FAILED).stream())
                        .distinct()
                        .toList(),
                Checks.of(failed).namesInState(Checks.State.FAILED),
                others.namesInState(Checks.State.PENDING),
                UnverifiedChangeRules.isLeftToChecks(input, change),
                runs.stream()
                        .filter(CheckRun::required)
                        .map(CheckRun::name)
                        .distinct()
                        .toList(),
                failed.stream().map(CheckRun::key).toList(),
                List.of());
    }

    static String findingKeyFor(CommitId commit) {
        return "check/" + commit;
    }

    /** Whether the checks that a finding is about still fail. A re-run may have passed since. */
    static boolean stillFails(RuleInput input, Finding finding) {
        return finding.remark().key().equals(findingKeyFor(input.snapshot().head()))
                && input.ownPushAtHead()
                        .map(Change::baseline)
                        .filter(before -> !brokenChecks(input, before).isEmpty())
                        .isPresent();
    }

    static Optional<Step> checks(RuleInput input) {
        Change push = input.ownPushAtHead()
                .or(() -> pushVerifiedByChecks(input)
                        .filter(last -> !Objects.equals(input.tracking().judgedPush(), last.id())))
                .orElse(null);
        Checks.Baseline before = push == null ? null : push.baseline();
        if (push == null || before == null || input.snapshot().checks().state() == Checks.State.UNKNOWN) {
            return Optional.empty();
        }
        List<Checks.Check> brokenChecks = brokenChecks(input, before);
        if (brokenChecks.isEmpty()) {
            return awaitChecks(input, push, before);
        }
        boolean mayRerun = input.ownPushAtHead().isPresent()
                && input.stored()
                        .findingFor(findingKeyFor(input.snapshot().head()))
                        .isEmpty();
        boolean overdue =
                timeWaited(input, push, before).compareTo(input.limits().checksTimeout()) >= 0;
        return CheckRerunRules.next(input, push, before, relevantRuns(input, before))
                .filter(step -> mayRerun && (step instanceof Step.RerunCheck || !overdue))
                .or(() -> Optional.of(afterFailure(input, push, before, brokenChecks)));
    }

    /**
     * Whether the checks that caused the hand-off no longer block the loop. If the head has changed, a person has to
     * resume instead.
     */
    static boolean haveRecovered(RuleInput input) {
        return input.snapshot().head().equals(input.tracking().head())
                && !input.snapshot()
                        .codeChecks()
                        .namesInState(Checks.State.PASSED)
                        .isEmpty()
                && input.stored()
                        .lastPush()
                        .map(Change::baseline)
                        .filter(before -> !relevantChecks(input, before).isEmpty())
                        .isPresent()
                && checks(input).isEmpty();
    }

    /**
     * Returns our latest push, if only the checks can verify it. If somebody pushes on top of it, their commit has to
     * pass the checks instead.
     */
    private static Optional<Change> pushVerifiedByChecks(RuleInput input) {
        return input.stored().lastPush().filter(Change::isVerifiedByChecks);
    }

    /** Returns the id of the push that the checks had to verify, once a head that contains it has passed them. */
    static Optional<Long> pushThatPassedChecks(RuleInput input) {
        return pushVerifiedByChecks(input)
                .filter(push -> !push.baseOid().equals(input.snapshot().head()))
                .filter(push -> {
                    List<Checks.State> states = relevantChecks(input, requireNonNull(push.baseline())).stream()
                            .map(Checks.Check::state)
                            .filter(state -> state != Checks.State.SKIPPED)
                            .distinct()
                            .toList();
                    return states.equals(List.of(Checks.State.PASSED));
                })
                .map(Change::id);
    }

    /**
     * Returns the runs that matter for our push. If the checks are the only verification, a newly added check counts as
     * well.
     */
    private static List<CheckRun> relevantRuns(RuleInput input, Checks.Baseline before) {
        List<String> expected = before.expected();
        return input.snapshot().codeCheckRuns().stream()
                .filter(run -> !before.failedRuns().contains(run.key()))
                .filter(run -> expected.contains(run.name())
                        || (before.verifies() && !before.failed().contains(run.name())))
                .toList();
    }

    private static List<Checks.Check> relevantChecks(RuleInput input, Checks.Baseline before) {
        return Checks.of(relevantRuns(input, before)).items();
    }

    private static List<Checks.Check> brokenChecks(RuleInput input, Checks.Baseline before) {
        return relevantChecks(input, before).stream()
                .filter(check -> check.state() == Checks.State.FAILED)
                .toList();
    }

    private static Step afterFailure(
            RuleInput input, Change push, Checks.Baseline before, List<Checks.Check> brokenChecks) {
        CommitId head = input.snapshot().head();
        List<String> names = brokenChecks.stream().map(Checks.Check::name).toList();
        if (input.ownPushAtHead().isEmpty()) {
            return new Step.HandOff(new Cause.ChecksFailAfterOtherPush(head, names));
        }
        if (push.isRevert()) {
            return new Step.HandOff(new Cause.ChecksFailAfterRevert(head, names));
        }
        boolean tried = input.stored().repairsFailedCheck(push)
                || input.stored()
                        .findingFor(findingKeyFor(input.snapshot().head()))
                        .isPresent();
        return tried
                ? new Step.HandOff(new Cause.ChecksFailAfterRepair(head, names))
                : new Step.ReadChecks(
                        findingKeyFor(input.snapshot().head()),
                        brokenChecks,
                        brokenChecks.stream().allMatch(check -> before.passed().contains(check.name()))
                                ? "Our push broke %s. Reading the output.".formatted(TextFormat.list(names))
                                : "%s failed after our push. Reading the output.".formatted(TextFormat.list(names)));
    }

    private static Optional<Step> awaitChecks(RuleInput input, Change push, Checks.Baseline before) {
        List<Checks.Check> relevantChecks = relevantChecks(input, before);
        List<String> unfinished = relevantChecks.stream()
                .filter(check -> check.state() == Checks.State.PENDING || check.state() == Checks.State.CANCELLED)
                .map(Checks.Check::name)
                .toList();
        boolean unverified =
                before.verifies() && relevantChecks.stream().noneMatch(check -> check.state() == Checks.State.PASSED);
        List<String> missing = before.expected().stream()
                .filter(name ->
                        relevantChecks.stream().noneMatch(check -> check.name().equals(name)))
                .toList();
        List<String> required =
                missing.stream().filter(before.required()::contains).toList();
        Duration timeWaited = timeWaited(input, push, before);
        boolean overdue = timeWaited.compareTo(input.limits().checksTimeout()) >= 0;
        boolean gracePeriodOver = !relevantChecks.isEmpty() && timeWaited.compareTo(REPORTING_GRACE_PERIOD) >= 0;
        if (unfinished.isEmpty()
                && !unverified
                && required.isEmpty()
                && (missing.isEmpty() || gracePeriodOver || overdue)) {
            return Optional.empty();
        }
        CommitId head = input.snapshot().head();
        Duration timeout = input.limits().checksTimeout();
        return Optional.of(
                overdue
                        ? new Step.HandOff(new Cause.ChecksTimedOut(head, timeout, unfinished, required))
                        : keepWaiting(input, new Cause.ChecksPending(head, timeout, before.expected())));
    }

    /** A re-run that we requested restarts the time limit. */
    private static Duration timeWaited(RuleInput input, Change push, Checks.Baseline before) {
        Instant since = input.ownPushAtHead().isPresent()
                ? Lists.last(before.reruns()).map(Checks.Rerun::at).orElse(requireNonNull(push.pushedAt()))
                : input.tracking().headSince();
        return Duration.between(since, input.now());
    }

    /** The probe does not detect a single check finishing, so the loop asks for a full snapshot. */
    static Step keepWaiting(RuleInput input, Cause.WaitingForChecks cause) {
        return new Step.Wait(cause, input.now().plus(input.backoff(4)));
    }
}
