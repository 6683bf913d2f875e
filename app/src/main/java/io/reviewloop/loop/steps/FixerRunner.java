package io.reviewloop.loop.steps;

import io.reviewloop.loop.rules.SameFaultRules;
import io.reviewloop.loop.rules.UndoneFixDetector;
import io.reviewloop.loop.rules.WorkerAnswerValidator;
import io.reviewloop.platform.FairLimiter;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Attribution;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.FixDetails;
import io.reviewloop.worker.ChangedLineListing;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.ChangedFile;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.TreeDiff;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.diffcheck.ByProductDetector;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.TreeFilter;
import io.reviewloop.workspace.git.Worktree;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs fixers, each in its own worktree, and checks their edits against what they report. */
final class FixerRunner {
    private static final Logger log = LoggerFactory.getLogger(FixerRunner.class);

    /**
     * The result of one fixer.
     *
     * @param base the tree that the fixer started from
     * @param fixed the findings that {@code patch} answers; if there are none, the patch must not be used
     * @param unfixed the other findings, each with the decision that replaces FIX
     * @param stopped whether a check discarded the edit
     */
    record Edit(
            TreeIsh base,
            Patch patch,
            List<FileStat> files,
            Map<Finding, FindingFixResult> fixed,
            Map<Finding, Decision> unfixed,
            boolean stopped) {
        static Edit stopped(TreeIsh base, List<Finding> findings, Decision why) {
            return new Edit(
                    base,
                    new Patch(new byte[0]),
                    List.of(),
                    Map.of(),
                    findings.stream().collect(Collectors.toMap(finding -> finding, finding -> why)),
                    true);
        }

        List<Finding> findings() {
            return List.copyOf(fixed.keySet());
        }

        /** The decisions of a stopped edit are a check's, and not the fixer's. */
        Edit attributedTo(@Nullable Attribution fixer) {
            Map<Finding, FindingFixResult> results = new LinkedHashMap<>(fixed);
            results.replaceAll((finding, result) -> result.withMadeBy(fixer));
            Map<Finding, Decision> decisions = new LinkedHashMap<>(unfixed);
            decisions.replaceAll((finding, decision) -> decision.withMadeBy(fixer));
            return stopped ? this : new Edit(base, patch, files, results, decisions, false);
        }
    }

    private final Worker worker;
    private final WorkerTaskRunner tasks;
    private final Worker.TaskContext taskContext;
    private final StepContext context;
    private final GitMirror mirror;
    private final DiffCheck diffCheck;
    private final UndoneFixDetector undoneFixes;
    private final FairLimiter slots;
    private final ParallelFixerRunner pool;
    private final FixerEditCache saved;
    private final ChangeVerifier verifier;
    private final Lock buildLock = new ReentrantLock(true);
    private volatile Optional<PendingTask> pending = Optional.empty();

    FixerRunner(
            Worker worker,
            WorkerTaskRunner tasks,
            Worker.TaskContext taskContext,
            StepContext context,
            DiffCheck diffCheck,
            UndoneFixDetector undoneFixes,
            FairLimiter slots,
            ParallelFixerRunner pool,
            FixerEditCache saved,
            ChangeVerifier verifier) {
        this.verifier = verifier;
        this.pool = pool;
        this.saved = saved;
        this.undoneFixes = undoneFixes;
        this.worker = worker;
        this.tasks = tasks;
        this.taskContext = taskContext;
        this.context = context;
        this.mirror = context.base().mirror();
        this.diffCheck = diffCheck;
        this.slots = slots;
    }

    boolean takeWholeRound() {
        return worker.takesWholeRound();
    }

    /**
     * Once a task is pending, every further edit is empty and the round's result must not be used. The edits so far are
     * saved, so the round continues from them when the step is repeated.
     */
    Optional<PendingTask> pending() {
        return pending;
    }

    /** Runs one fixer for each group in parallel, all starting from the head. */
    List<Edit> runAll(Collection<List<Finding>> groups) {
        return pool.run(groups, group -> savedOrNew(group, context.snapshot().head(), null));
    }

    Edit run(List<Finding> findings, TreeIsh tree, Worker.@Nullable FailedAttempt failed) {
        return pool.run(List.of(findings), group -> savedOrNew(group, tree, failed))
                .get(0);
    }

    private Edit savedOrNew(List<Finding> findings, TreeIsh tree, Worker.@Nullable FailedAttempt failed) {
        var empty = new Edit(tree, new Patch(new byte[0]), List.of(), Map.of(), Map.of(), false);
        if (pending.isPresent()) {
            return empty;
        }
        UUID task = saved.nextTaskId(findings, failed);
        return saved.find(task, findings, tree)
                .orElseGet(() -> slots.runWhenFree(context.loop().nodeId().value(), () -> {
                    WorkerResult<Edit> result = tasks.run(
                            context.loop(),
                            task,
                            nameFor(findings),
                            taskContext,
                            attempt -> fix(attempt, findings, tree, failed));
                    if (result instanceof WorkerResult.Answered<Edit> answered) {
                        Edit edit = answered.answer().attributedTo(answered.madeBy());
                        saved.save(task, edit);
                        return edit;
                    }
                    pending = result.pending();
                    return empty;
                }));
    }

    /**
     * The name includes the file, so that a person can find and decide the findings that keep the round from finishing.
     */
    private String nameFor(List<Finding> findings) {
        String path = findings.get(0).remark().path();
        return takeWholeRound() || path.isEmpty() ? "The fixer" : "The fixer for " + path;
    }

    private WorkerResult<Edit> fix(
            Worker.TaskContext attempt, List<Finding> findings, TreeIsh tree, Worker.@Nullable FailedAttempt failed) {
        try (Worktree worktree = mirror.checkOut(context.snapshot().head(), tree)) {
            return worker.fix(
                            withVerifyTool(attempt, findings, tree, worktree)
                                    .withDiff(ChangedLineListing.of(
                                            pullRequestDiff(tree), pathsOf(findings), placesOfOtherFindings(findings))),
                            findings.stream().map(context::assignment).toList(),
                            failed,
                            worktree)
                    .map(results -> check(findings, results, tree, worktree));
        } catch (Worktree.NestedRepositoryException e) {
            return new WorkerResult.Answered<>(Edit.stopped(tree, findings, DiffCheck.nestedRepository()));
        }
    }

    private static Set<String> pathsOf(List<Finding> findings) {
        return findings.stream().map(finding -> finding.remark().path()).collect(Collectors.toSet());
    }

    /** Fixers run side by side, so one that fixed these places too would leave nothing for the fixer that has them. */
    private List<String> placesOfOtherFindings(List<Finding> own) {
        Set<Long> ownIds = own.stream().map(Finding::id).collect(Collectors.toSet());
        return context
                .stored()
                .findings(finding -> !ownIds.contains(finding.id())
                        && finding.sameAs().filter(ownIds::contains).isEmpty()
                        && finding.fix() == null)
                .stream()
                .map(context::assignment)
                .filter(other -> other.line() != null)
                .map(other -> other.finding().remark().path() + ":" + other.line())
                .distinct()
                .toList();
    }

    /** Its line numbers are those of {@code tree}, which the fixer sees. */
    private List<FileDiff> pullRequestDiff(TreeIsh tree) {
        return mirror.diffSinceMergeBase(context.base().commit(), context.head(), tree)
                .files();
    }

    private Edit check(List<Finding> findings, List<FindingFixResult> results, TreeIsh tree, Worktree worktree)
            throws Worker.TaskFailedException {
        WorkerTaskRunner.requireAnyAnswered(findings, results.stream().map(FindingFixResult::findingId));
        TreeId edited = withoutLeftovers(tree, worktree.captureTree(), findings);
        TreeDiff diff = mirror.treeDiff(tree, edited);
        Optional<Decision> objection = diffCheck
                .objectionTo(diff, context.rules())
                .or(() -> results.stream()
                        .map(FindingFixResult::rewording)
                        .filter(Objects::nonNull)
                        .flatMap(rewording -> diffCheck.objectionTo(rewording).stream())
                        .findFirst());
        if (objection.isPresent()) {
            return rejectEdit(tree, findings, objection.get());
        }
        Patch patch = mirror.diff(tree, edited);
        return undoneFixes
                .findOscillation(findings, patch.files())
                .map(why -> rejectEdit(tree, findings, why))
                .orElseGet(() -> toEdit(
                        findings,
                        results,
                        tree,
                        patch,
                        diff.entries().stream().map(TreeDiff.Entry::stat).toList()));
    }

    /** The task's context has no verify commands if nothing is built here. */
    private Worker.TaskContext withVerifyTool(
            Worker.TaskContext attempt, List<Finding> findings, TreeIsh tree, Worktree worktree) {
        return attempt.repository().verify().isEmpty()
                        || context.base().builds().cannotBuildReason() != null
                ? attempt
                : attempt.withVerifyTool(new FixerVerifyTool(
                        verifier,
                        buildLock,
                        mirror,
                        tree,
                        () -> withoutLeftovers(tree, worktree.captureTree(), findings)));
    }

    /**
     * Runs before the diff check, which would otherwise discard a good fix because of the size of a stray node_modules.
     */
    private TreeId withoutLeftovers(TreeIsh base, TreeId edited, List<Finding> findings) {
        var filter = new TreeFilter(mirror, base, edited);
        List<ChangedFile> changes = filter.changes();
        var request = new ByProductDetector.FixRequest(
                pathsOf(findings),
                findings.stream().flatMap(FixerRunner::requestTexts).collect(Collectors.joining("\n")));
        Set<String> leftovers = ByProductDetector.findByProducts(changes, mirror.filesAt(base, List.of()), request);
        if (!leftovers.isEmpty()) {
            log.info(
                    "Left out of the fix: {}",
                    diffCheck.withoutSecrets(
                            TextFormat.list(leftovers.stream().sorted().toList())));
        }
        return filter.without(leftovers);
    }

    /**
     * A failed check's text is a log. The files that it names are not requests to change them, except for an outdated
     * lock file.
     */
    private static Stream<String> requestTexts(Finding finding) {
        String body = finding.remark().body();
        return Stream.concat(
                finding.remark().source() == Finding.Source.CHECK
                        ? body.lines().filter(line -> line.contains("lock"))
                        : Stream.of(body),
                Stream.ofNullable(finding.threadState().latest()).map(Finding.Quote::body));
    }

    private Edit rejectEdit(TreeIsh tree, List<Finding> findings, Decision why) {
        String shared = takeWholeRound() && findings.size() > 1
                ? "One edit answered %d comments, so what follows may be another's doing. ".formatted(findings.size())
                : "";
        return Edit.stopped(tree, findings, new Decision(why.action(), why.rule(), shared + why.rationale()));
    }

    private Edit toEdit(
            List<Finding> findings, List<FindingFixResult> results, TreeIsh base, Patch patch, List<FileStat> files) {
        Map<Finding, FindingFixResult> fixed = new LinkedHashMap<>();
        Map<Finding, Decision> unfixed = new LinkedHashMap<>();
        for (Finding finding : findings) {
            FindingFixResult result = sanitizedResult(finding, results);
            if (result.claimsEdit() && (!patch.isEmpty() || result.rewording() != null)) {
                fixed.put(
                        finding,
                        result.with(checkedDetails(
                                finding,
                                WorkerAnswerValidator.resultFor(finding, results)
                                        .details(),
                                base,
                                patch)));
            } else {
                unfixed.put(finding, WorkerAnswerValidator.withoutEdit(finding, result));
            }
        }
        return new Edit(base, patch, files, fixed, unfixed, false);
    }

    private FixDetails checkedDetails(Finding finding, FixDetails claimed, TreeIsh base, Patch patch) {
        FixDetails.Reproduction named = claimed.reproduction();
        return new FixDetails(
                named == null ? null : FixDetails.Reproduction.notChecked(diffCheck.withoutSecrets(named.test())),
                claimed.alsoFixed().isEmpty()
                        ? List.of()
                        : SameFaultRules.confirm(
                                claimed.alsoFixed(),
                                finding.remark().path(),
                                context.assignment(finding).line(),
                                pullRequestDiff(base),
                                patch.files()));
    }

    /** If the fixer's correction of the description cannot be used, the fix is at best partial. */
    private FindingFixResult sanitizedResult(Finding finding, List<FindingFixResult> results) {
        FindingFixResult result = WorkerAnswerValidator.resultFor(finding, results);
        String summary = diffCheck.withoutSecrets(result.summary());
        DescriptionEdit rewording = Optional.ofNullable(result.rewording())
                .flatMap(given -> given.sanitizedFor(context.pullRequest().body()))
                .orElse(null);
        boolean dropped = rewording == null
                && results.stream()
                        .anyMatch(reported -> reported.findingId() == finding.id() && reported.rewording() != null);
        return dropped && result.claimsEdit()
                ? new FindingFixResult(
                        finding.id(), FindingFixResult.Status.PARTIAL, summary + " The description was not changed.")
                : new FindingFixResult(finding.id(), result.status(), summary, rewording);
    }
}
