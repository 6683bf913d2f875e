package io.reviewloop.loop.rules;

import static io.reviewloop.github.Checks.State.CANCELLED;
import static io.reviewloop.github.Checks.State.FAILED;
import static io.reviewloop.github.Checks.State.PASSED;
import static io.reviewloop.github.Checks.State.PENDING;
import static io.reviewloop.github.Checks.State.SKIPPED;
import static io.reviewloop.github.Checks.State.UNKNOWN;
import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Rules for the pull request's checks after our push. Checks that already failed are not blamed on the push. */
final class PostPushCheckRules {
    /** Some checks run only when a pull request is opened, and never report on a later commit. */
    private static final Duration REPORTING_GRACE_PERIOD = Duration.ofMinutes(10);

    private PostPushCheckRules() {}

    /** A repair or a revert is meant to restore the checks that the previous push broke, so those must pass too. So must
     * a check that the change fixes for the author, which counts as pending because it has not passed yet. */
    static Checks.Baseline baseline(RuleInput input, Change change) {
        List<CheckRun> runs = input.snapshot().codeCheckRuns();
        List<CheckRun> brokenByLastPush = input.ownPushAtHead()
                .filter(push -> change.isRevert() || input.stored().repairsFailedCheck(change))
                .map(Change::baseline)
                .map(before -> relevantRuns(input, before).stream()
                        .filter(run -> run.is(FAILED))
                        .toList())
                .orElse(List.of());
        List<CheckRun> toFix = runs.stream()
                .filter(run -> run.is(FAILED) && AuthorCheckRules.isMeantToFix(input, change, run))
                .toList();
        List<CheckRun> failed = runs.stream()
                .filter(run -> run.is(FAILED) && !brokenByLastPush.contains(run) && !toFix.contains(run))
                .toList();
        Checks others = Checks.of(runs.stream().filter(run -> !run.is(FAILED)).toList());
        return new Checks.Baseline(
                Stream.concat(
                                others.namesInState(PASSED).stream(),
                                Checks.of(brokenByLastPush).namesInState(FAILED).stream())
                        .distinct()
                        .toList(),
                Checks.of(failed).namesInState(FAILED),
                Lists.concat(others.namesInState(PENDING), Checks.of(toFix).namesInState(FAILED)),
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
        return finding.remark().key().equals(findingKeyFor(input.head()))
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
        if (push == null || before == null || input.snapshot().checks().state() == UNKNOWN) {
            return Optional.empty();
        }
        List<Checks.Check> broken = brokenChecks(input, before);
        Duration waited = timeWaited(input, push, before);
        boolean overdue = waited.compareTo(input.limits().checksTimeout()) >= 0;
        if (broken.isEmpty()) {
            return awaitChecks(input, before, waited, overdue);
        }
        List<String> names = broken.stream().map(Checks.Check::name).toList();
        if (input.ownPushAtHead().isEmpty()) {
            return RuleInput.handOff(new Cause.ChecksFailAfterOtherPush(input.head(), names));
        }
        String key = findingKeyFor(input.head());
        boolean hasFinding = input.stored().findingFor(key).isPresent();
        Optional<Step> rerun = CheckRerunRules.next(input, push, before, relevantRuns(input, before), overdue);
        if (rerun.isPresent() && !hasFinding) {
            return rerun;
        }
        if (push.isRevert()) {
            return RuleInput.handOff(new Cause.ChecksFailAfterRevert(input.head(), names));
        }
        boolean fixDidNotHelp = relevantRuns(input, before).stream()
                .anyMatch(run -> run.is(FAILED) && AuthorCheckRules.isMeantToFix(input, push, run));
        if (hasFinding || fixDidNotHelp || input.stored().repairsFailedCheck(push)) {
            return RuleInput.handOff(new Cause.ChecksFailAfterRepair(input.head(), names));
        }
        String failure = before.passed().containsAll(names) ? "Our push broke %s." : "%s failed after our push.";
        return Optional.of(new Step.ReadChecks(
                key,
                broken,
                new Decision(Action.FIX, BuiltInRule.CHECK.id(), "It did not fail before our push."),
                failure.formatted(TextFormat.list(names)) + " Reading the output."));
    }

    /** Whether the checks that caused the hand-off have passed. After a new push, a person has to resume. */
    static boolean haveRecovered(RuleInput input) {
        return input.head().equals(input.tracking().head())
                && !input.snapshot().codeChecks().namesInState(PASSED).isEmpty()
                && input.stored()
                        .lastPush()
                        .map(Change::baseline)
                        .filter(before -> !relevantChecks(input, before).isEmpty())
                        .isPresent()
                && checks(input).isEmpty();
    }

    /** Returns our latest push, if only the checks can verify it. A commit on top of it has to pass them instead. */
    private static Optional<Change> pushVerifiedByChecks(RuleInput input) {
        return input.stored().lastPush().filter(Change::isVerifiedByChecks);
    }

    /** Returns the id of the push that the checks had to verify, once a head that contains it has passed them. */
    static Optional<Long> pushThatPassedChecks(RuleInput input) {
        return pushVerifiedByChecks(input)
                .filter(push -> !push.baseOid().equals(input.head()))
                .filter(push -> {
                    List<Checks.State> states = relevantChecks(input, requireNonNull(push.baseline())).stream()
                            .map(Checks.Check::state)
                            .filter(state -> state != SKIPPED)
                            .distinct()
                            .toList();
                    return states.equals(List.of(PASSED));
                })
                .map(Change::id);
    }

    /** Returns the runs that matter for our push. If only the checks verify it, a new check counts too. */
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
                .filter(check -> check.state() == FAILED)
                .toList();
    }

    private static Optional<Step> awaitChecks(
            RuleInput input, Checks.Baseline before, Duration waited, boolean overdue) {
        List<Checks.Check> checks = relevantChecks(input, before);
        List<String> unfinished = checks.stream()
                .filter(check -> check.state() == PENDING || check.state() == CANCELLED)
                .map(Checks.Check::name)
                .toList();
        boolean unverified = before.verifies() && checks.stream().noneMatch(check -> check.state() == PASSED);
        List<String> missing = before.expected().stream()
                .filter(name -> checks.stream().noneMatch(check -> check.name().equals(name)))
                .toList();
        List<String> required =
                missing.stream().filter(before.required()::contains).toList();

        boolean gracePeriodOver = !checks.isEmpty() && waited.compareTo(REPORTING_GRACE_PERIOD) >= 0;
        if (unfinished.isEmpty()
                && !unverified
                && required.isEmpty()
                && (missing.isEmpty() || gracePeriodOver || overdue)) {
            return Optional.empty();
        }
        CommitId head = input.head();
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
