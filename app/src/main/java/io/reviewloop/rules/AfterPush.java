package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Change;
import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The pull request's checks after a push of ours. Those that were red before it are not our doing. */
final class AfterPush {
    /** Some checks run only when a pull request is opened, and never report on a later commit. */
    private static final Duration TO_REPORT = Duration.ofMinutes(10);

    private AfterPush() {}

    /** A mend or a revert is there to bring back what the push before it broke, so it answers for that too. */
    static Checks.Baseline baseline(Situation at, Change change) {
        List<CheckRun> runs = at.snapshot().checkRuns();
        List<CheckRun> owed = at.ourHead()
                .filter(push -> change.isRevert() || at.ledger().mends(change))
                .map(Change::baseline)
                .map(before -> watchedRuns(at, before).stream()
                        .filter(run -> run.is(Checks.State.FAILED))
                        .toList())
                .orElse(List.of());
        List<CheckRun> failed = runs.stream()
                .filter(run -> run.is(Checks.State.FAILED) && !owed.contains(run))
                .toList();
        Checks others = Checks.of(
                runs.stream().filter(run -> !run.is(Checks.State.FAILED)).toList());
        return new Checks.Baseline(
                Stream.concat(
                                others.named(Checks.State.PASSED).stream(),
                                Checks.of(owed).named(Checks.State.FAILED).stream())
                        .distinct()
                        .toList(),
                Checks.of(failed).named(Checks.State.FAILED),
                others.named(Checks.State.PENDING),
                UnverifiedChanges.isLeftToChecks(at, change),
                runs.stream()
                        .filter(CheckRun::required)
                        .map(CheckRun::name)
                        .distinct()
                        .toList(),
                failed.stream().map(CheckRun::key).toList(),
                List.of());
    }

    static String keyOf(CommitId commit) {
        return "check/" + commit;
    }

    /** Whether the checks that a finding is about still fail. A second run may pass. */
    static boolean stillFails(Situation at, Finding finding) {
        return finding.remark().key().equals(keyOf(at.snapshot().head()))
                && at.ourHead()
                        .map(Change::baseline)
                        .filter(before -> !broken(at, before).isEmpty())
                        .isPresent();
    }

    static Optional<Step> checks(Situation at) {
        Change push = at.ourHead()
                .or(() -> leftToChecks(at)
                        .filter(last -> !Objects.equals(at.sighting().judgedPush(), last.id())))
                .orElse(null);
        Checks.Baseline before = push == null ? null : push.baseline();
        if (push == null || before == null || at.snapshot().checks().state() == Checks.State.UNKNOWN) {
            return Optional.empty();
        }
        List<Checks.Check> broken = broken(at, before);
        if (broken.isEmpty()) {
            return await(at, push, before);
        }
        boolean mayRerun = at.ourHead().isPresent()
                && at.ledger().findingFor(keyOf(at.snapshot().head())).isEmpty();
        boolean overdue = waited(at, push, before).compareTo(at.limits().checksTimeout()) >= 0;
        return Reruns.next(at, push, before, watchedRuns(at, before))
                .filter(step -> mayRerun && (step instanceof Step.RerunCheck || !overdue))
                .or(() -> Optional.of(afterFailure(at, push, before, broken)));
    }

    /** Whether the checks that the loop handed off over no longer stand in its way. A new head is left to a person. */
    static boolean haveRecovered(Situation at) {
        return at.snapshot().head().equals(at.sighting().head())
                && !at.snapshot().checks().named(Checks.State.PASSED).isEmpty()
                && at.ledger()
                        .lastPush()
                        .map(Change::baseline)
                        .filter(before -> !watched(at, before).isEmpty())
                        .isPresent()
                && checks(at).isEmpty();
    }

    /** Our latest push, if only checks can verify it. Somebody's push on top of it then has to pass them instead. */
    private static Optional<Change> leftToChecks(Situation at) {
        return at.ledger().lastPush().filter(Change::leftToChecks);
    }

    /** That push's id, once a head with it has passed. */
    static Optional<Long> judged(Situation at) {
        return leftToChecks(at)
                .filter(push -> !push.baseOid().equals(at.snapshot().head()))
                .filter(push -> {
                    List<Checks.State> states = watched(at, requireNonNull(push.baseline())).stream()
                            .map(Checks.Check::state)
                            .filter(state -> state != Checks.State.SKIPPED)
                            .distinct()
                            .toList();
                    return states.equals(List.of(Checks.State.PASSED));
                })
                .map(Change::id);
    }

    /** Where the checks are the only verification, a new one counts as well. */
    private static List<CheckRun> watchedRuns(Situation at, Checks.Baseline before) {
        List<String> expected = before.expected();
        return at.snapshot().checkRuns().stream()
                .filter(run -> !before.failedRuns().contains(run.key()))
                .filter(run -> expected.contains(run.name())
                        || (before.verifies() && !before.failed().contains(run.name())))
                .toList();
    }

    private static List<Checks.Check> watched(Situation at, Checks.Baseline before) {
        return Checks.of(watchedRuns(at, before)).ofTheCode();
    }

    private static List<Checks.Check> broken(Situation at, Checks.Baseline before) {
        return watched(at, before).stream()
                .filter(check -> check.state() == Checks.State.FAILED)
                .toList();
    }

    private static Step afterFailure(Situation at, Change push, Checks.Baseline before, List<Checks.Check> broken) {
        String names = Prose.list(broken.stream().map(Checks.Check::name).toList());
        if (at.ourHead().isEmpty()) {
            return handOff(
                    "Somebody pushed before any check had verified our fix, and checks fail at %s: %s. Mend the build, or resume to go on with them failing."
                            .formatted(at.shortHead(), names));
        }
        if (push.isRevert()) {
            return handOff("Checks fail after our revert, %s: %s. Mend the build, or resume to go on with them failing."
                    .formatted(at.shortHead(), names));
        }
        boolean tried = at.ledger().mends(push)
                || at.ledger().findingFor(keyOf(at.snapshot().head())).isPresent();
        return tried
                ? handOff(
                        "Checks fail after our push, %s, and one try at mending them did not help: %s. Revert our work (on the dashboard, or POST /api/v1/loops/%d/revert), mend the build, or resume to go on with them failing."
                                .formatted(
                                        at.shortHead(),
                                        names,
                                        at.ledger().loop().id()))
                : new Step.ReadChecks(
                        keyOf(at.snapshot().head()),
                        broken,
                        broken.stream().allMatch(check -> before.passed().contains(check.name()))
                                ? "Our push broke %s. Reading the output.".formatted(names)
                                : "%s failed after our push. Reading the output.".formatted(names));
    }

    private static Optional<Step> await(Situation at, Change push, Checks.Baseline before) {
        List<Checks.Check> watched = watched(at, before);
        List<String> unfinished = watched.stream()
                .filter(check -> check.state() == Checks.State.PENDING || check.state() == Checks.State.CANCELLED)
                .map(Checks.Check::name)
                .toList();
        boolean unjudged =
                before.verifies() && watched.stream().noneMatch(check -> check.state() == Checks.State.PASSED);
        List<String> missing = before.expected().stream()
                .filter(name -> watched.stream().noneMatch(check -> check.name().equals(name)))
                .toList();
        List<String> required =
                missing.stream().filter(before.required()::contains).toList();
        Duration waited = waited(at, push, before);
        boolean overdue = waited.compareTo(at.limits().checksTimeout()) >= 0;
        boolean othersAreOver = !watched.isEmpty() && waited.compareTo(TO_REPORT) >= 0;
        if (unfinished.isEmpty()
                && !unjudged
                && required.isEmpty()
                && (missing.isEmpty() || othersAreOver || overdue)) {
            return Optional.empty();
        }
        String limit = Prose.duration(at.limits().checksTimeout());
        if (overdue) {
            String what = "No check has passed, so nothing has verified our fix.";
            if (!unfinished.isEmpty()) {
                what = "These have not finished: %s.".formatted(Prose.list(unfinished));
            } else if (!required.isEmpty()) {
                what = "These are required, and have not reported: %s.".formatted(Prose.list(required));
            }
            return Optional.of(handOff(
                    "ReviewLoop waited %s for the checks of %s. %s Look into that, then resume to go on without waiting."
                            .formatted(limit, at.shortHead(), what)));
        }
        return Optional.of(keepWaiting(
                at,
                "Waiting up to %s for the checks after our push, at %s%s. If one is stuck or cancelled, run it again."
                        .formatted(
                                limit,
                                at.shortHead(),
                                before.expected().isEmpty() ? "" : ": " + Prose.list(before.expected()))));
    }

    /** A re-run of ours starts the time limit again. */
    private static Duration waited(Situation at, Change push, Checks.Baseline before) {
        Instant since = at.ourHead().isPresent()
                ? Lists.last(before.reruns()).map(Checks.Rerun::at).orElse(requireNonNull(push.pushedAt()))
                : at.sighting().headSince();
        return Duration.between(since, at.now());
    }

    /** The probe does not see a single check finish, so the loop asks for a full look. */
    static Step keepWaiting(Situation at, String reason) {
        return new Step.Wait(Step.Cause.CHECKS, at.now().plus(at.backoff(4)), reason);
    }

    private static Step handOff(String reason) {
        return new Step.HandOff(
                reason + " If these checks pass after all, the loop goes on by itself.", true, List.of());
    }

    /** What a proof has to own up to. */
    static String caveat(Checks checks) {
        if (checks.state() == Checks.State.UNKNOWN) {
            return " Its checks are unknown: the token may not read them.";
        }
        List<String> failed = checks.named(Checks.State.FAILED);
        List<String> pending = checks.named(Checks.State.PENDING);
        return (failed.isEmpty() ? "" : " Checks that fail: %s.".formatted(Prose.list(failed)))
                + (pending.isEmpty() ? "" : " Checks that had not finished: %s.".formatted(Prose.list(pending)));
    }
}
