package io.reviewloop.loop.rules;

import static io.reviewloop.github.Checks.State.FAILED;
import static io.reviewloop.github.Checks.State.PASSED;
import static io.reviewloop.github.Checks.State.PENDING;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Rules for {@code fix-checks: all}: a check that the pull request broke, and we did not, becomes a finding. */
public final class AuthorCheckRules {
    /** Another bot may answer each of our fixes with a push that fails again, and no review counts those rounds. */
    private static final int MAX_PUSHES = 3;

    /** The jobs of a matrix mostly fail for one reason. */
    private static final int MAX_FINDINGS_FOR_A_HEAD = 3;

    private AuthorCheckRules() {}

    /** The base's checks cost a query, so they are read only while they can matter. */
    public static boolean needsBaseChecks(Snapshot snapshot, StoredLoop stored, LoopPolicy policy) {
        return policy.repository().fixChecks() == RepositorySettings.FixChecks.ALL
                && stored.loop().status().state().isRunning()
                && snapshot.codeCheckRuns().stream()
                        .anyMatch(run -> run.is(FAILED) || (run.is(PENDING) && !run.awaitsApproval()));
    }

    /** Waits for the other checks first, so that their fixes share a commit, and an autofix job can push its own. */
    static Optional<Step> createFinding(RuleInput input) {

        Optional<Checks.Check> broken = candidates(input).stream()
                .filter(check -> check.state() == FAILED && !mayStillFailOnBase(input, check))
                .findFirst();
        if (broken.isEmpty() || awaitChecks(input).isPresent()) {
            return Optional.empty();
        }
        int pushes = countPushes(input);
        if (pushes >= MAX_PUSHES) {
            String why =
                    "ReviewLoop has pushed %d fixes for checks, and a check fails again. Another bot may be changing the branch too, so no more are made unasked.";
            return Optional.of(read(input, broken.get(), BuiltInRule.CHECK.escalate(why.formatted(pushes))));
        }
        var fix = new Decision(Action.FIX, BuiltInRule.CHECK.id(), "It does not fail on the base branch.");
        return RunLimitRules.beforeCheckFix(input).or(() -> Optional.of(read(input, broken.get(), fix)));
    }

    /** Our pushes of such fixes since the limits were last renewed. */
    static int countPushes(RuleInput input) {
        long inRun = input.stored().changes(Change.State.PUSHED).stream()
                .filter(push -> push.run() == input.run() && fixesAuthorsCheck(input, push))
                .count();
        return (int) inRun
                + input.earlier().map(state -> state.used().checkFixes()).orElse(0);
    }

    /** A job that needs another has no check until that one ends, so a missing result is final only once all have ended. */
    private static boolean mayStillFailOnBase(RuleInput input, Checks.Check check) {
        Checks base = input.snapshot().baseChecks();
        return !base.namesInState(PENDING).isEmpty()
                && !base.namesInState(PASSED).contains(check.name());
    }

    private static Step read(RuleInput input, Checks.Check check, Decision decision) {
        return new Step.ReadChecks(
                keyOf(input.head(), check.name()),
                List.of(check),
                decision,
                "%s fails here, and not on the base branch. Reading the output.".formatted(check.name()));
    }

    /** Waits while a check could still become a finding. After the time-out, the loop goes on without it. */
    static Optional<Step> awaitChecks(RuleInput input) {
        List<String> undecided = candidates(input).stream()
                .filter(check -> check.state() == PENDING || mayStillFailOnBase(input, check))
                .map(Checks.Check::name)
                .toList();
        var timeout = input.limits().checksTimeout();
        return undecided.isEmpty()
                        || !input.now().isBefore(input.tracking().headSince().plus(timeout))
                ? Optional.empty()
                : Optional.of(PostPushCheckRules.keepWaiting(
                        input, new Cause.ChecksUndecided(input.head(), timeout, undecided)));
    }

    /**
     * The failed and running checks that have no finding, have not failed on the base, and that
     * {@link PostPushCheckRules} does not handle.
     */
    private static List<Checks.Check> candidates(RuleInput input) {
        Checks base = input.snapshot().baseChecks();
        if (!needsBaseChecks(input.snapshot(), input.stored(), input.policy())
                || base.state() == Checks.State.UNKNOWN
                || RevertRules.isUnderWay(input)
                || RunLimitRules.isIterationOver(input)
                || PostPushCheckRules.checks(input).isPresent()
                || input.findings(finding -> isForHead(input, finding)).size() >= MAX_FINDINGS_FOR_A_HEAD) {
            return List.of();
        }
        List<CheckRun> runs = input.snapshot().codeCheckRuns().stream()
                .filter(run -> !run.awaitsApproval())
                .filter(run -> input.ownPushAtHead()
                        .map(push -> push.baseline() != null
                                && push.baseline().failedRuns().contains(run.key()))
                        .orElse(true))
                .toList();
        return Checks.of(runs).items().stream()
                .filter(check -> check.state() == FAILED || check.state() == PENDING)
                .filter(check -> !base.namesInState(FAILED).contains(check.name()))
                .filter(check -> !input.hasFinding(
                        finding -> isAbout(finding, check.name()) && (finding.isOpen() || isForHead(input, finding))))
                .toList();
    }

    /** A new head gets a new finding, except that one which was left to a person stays theirs while the check fails. */
    static boolean stillFails(RuleInput input, Finding finding) {
        boolean isPersons = !finding.isFixed() && (finding.is(Action.ESCALATE) || finding.isManuallyDecided());
        return input.snapshot().codeChecks().namesInState(FAILED).stream()
                .filter(name -> isAbout(finding, name))
                .anyMatch(name -> isForHead(input, finding)
                        || (isPersons
                                && Lists.last(input.findings(other -> isAbout(other, name)))
                                        .equals(Optional.of(finding))));
    }

    static boolean fixesAuthorsCheck(RuleInput input, Change change) {
        return input.hasFinding(finding -> finding.isAuthorsCheck() && change.includes(finding));
    }

    static boolean isMeantToFix(RuleInput input, Change change, CheckRun run) {
        return input.hasFinding(finding -> change.includes(finding) && isAbout(finding, run.name()));
    }

    private static boolean isForHead(RuleInput input, Finding finding) {
        return finding.remark().key().startsWith(prefixOf(input.head()));
    }

    private static boolean isAbout(Finding finding, String check) {
        return finding.isAuthorsCheck() && finding.remark().key().endsWith(digestOf(check));
    }

    private static String keyOf(CommitId head, String check) {
        return prefixOf(head) + digestOf(check);
    }

    private static String prefixOf(CommitId head) {
        return Finding.AUTHORS_CHECK_PREFIX + head.value() + "/";
    }

    /** A key goes into a marker, which a check's name could break out of. */
    private static String digestOf(String check) {
        return UUID.nameUUIDFromBytes(check.getBytes(UTF_8)).toString();
    }
}
