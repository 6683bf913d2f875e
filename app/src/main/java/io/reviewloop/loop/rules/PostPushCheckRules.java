package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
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
        List<CheckRun> runs = input.snapshot().checkRuns();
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
                && !input.snapshot().checks().namesInState(Checks.State.PASSED).isEmpty()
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
        return input.snapshot().checkRuns().stream()
                .filter(run -> !before.failedRuns().contains(run.key()))
                .filter(run -> expected.contains(run.name())
                        || (before.verifies() && !before.failed().contains(run.name())))
                .toList();
    }

    private static List<Checks.Check> relevantChecks(RuleInput input, Checks.Baseline before) {
        return Checks.of(relevantRuns(input, before)).withoutCopilotCheck();
    }

    private static List<Checks.Check> brokenChecks(RuleInput input, Checks.Baseline before) {
        return relevantChecks(input, before).stream()
                .filter(check -> check.state() == Checks.State.FAILED)
                .toList();
    }

    private static Step afterFailure(
            RuleInput input, Change push, Checks.Baseline before, List<Checks.Check> brokenChecks) {
        String names =
                TextFormat.list(brokenChecks.stream().map(Checks.Check::name).toList());
        if (input.ownPushAtHead().isEmpty()) {
            return handOff(
                    "Somebody pushed before any check had verified our fix, and checks fail at %s: %s. Mend the build, or resume to go on with them failing."
                            .formatted(input.shortHead(), names));
        }
        if (push.isRevert()) {
            return handOff("Checks fail after our revert, %s: %s. Mend the build, or resume to go on with them failing."
                    .formatted(input.shortHead(), names));
        }
        boolean tried = input.stored().repairsFailedCheck(push)
                || input.stored()
                        .findingFor(findingKeyFor(input.snapshot().head()))
                        .isPresent();
        return tried
                ? handOff(
                        "Checks fail after our push, %s, and one try at mending them did not help: %s. Revert our work (on the dashboard, or POST /api/v1/loops/%d/revert), mend the build, or resume to go on with them failing."
                                .formatted(
                                        input.shortHead(),
                                        names,
                                        input.stored().loop().id()))
                : new Step.ReadChecks(
                        findingKeyFor(input.snapshot().head()),
                        brokenChecks,
                        brokenChecks.stream().allMatch(check -> before.passed().contains(check.name()))
                                ? "Our push broke %s. Reading the output.".formatted(names)
                                : "%s failed after our push. Reading the output.".formatted(names));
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
        String limit = TextFormat.duration(input.limits().checksTimeout());
        if (overdue) {
            String what = "No check has passed, so nothing has verified our fix.";
            if (!unfinished.isEmpty()) {
                what = "These have not finished: %s.".formatted(TextFormat.list(unfinished));
            } else if (!required.isEmpty()) {
                what = "These are required, and have not reported: %s.".formatted(TextFormat.list(required));
            }
            return Optional.of(handOff(
                    "ReviewLoop waited %s for the checks of %s. %s Look into that, then resume to go on without waiting."
                            .formatted(limit, input.shortHead(), what)));
        }
        return Optional.of(keepWaiting(
                input,
                "Waiting up to %s for the checks after our push, at %s%s. If one is stuck or cancelled, run it again."
                        .formatted(
                                limit,
                                input.shortHead(),
                                before.expected().isEmpty() ? "" : ": " + TextFormat.list(before.expected()))));
    }

    /** A re-run that we requested restarts the time limit. */
    private static Duration timeWaited(RuleInput input, Change push, Checks.Baseline before) {
        Instant since = input.ownPushAtHead().isPresent()
                ? Lists.last(before.reruns()).map(Checks.Rerun::at).orElse(requireNonNull(push.pushedAt()))
                : input.tracking().headSince();
        return Duration.between(since, input.now());
    }

    /** The probe does not detect a single check finishing, so the loop asks for a full snapshot. */
    static Step keepWaiting(RuleInput input, String reason) {
        return new Step.Wait(Step.Cause.CHECKS, input.now().plus(input.backoff(4)), reason);
    }

    private static Step handOff(String reason) {
        return new Step.HandOff(
                reason + " If these checks pass after all, the loop goes on by itself.", true, List.of());
    }

    /** Returns sentences about failed, unfinished or unknown checks, which must accompany a proof. */
    static String describeChecksForProof(Checks checks) {
        if (checks.state() == Checks.State.UNKNOWN) {
            return " Its checks are unknown: the token may not read them.";
        }
        List<String> failed = checks.namesInState(Checks.State.FAILED);
        List<String> pending = checks.namesInState(Checks.State.PENDING);
        return (failed.isEmpty() ? "" : " Checks that fail: %s.".formatted(TextFormat.list(failed)))
                + (pending.isEmpty() ? "" : " Checks that had not finished: %s.".formatted(TextFormat.list(pending)));
    }
}
