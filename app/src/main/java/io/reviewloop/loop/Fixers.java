package io.reviewloop.loop;

import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.diffcheck.Leftovers;
import io.reviewloop.model.ChangedFile;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rewording;
import io.reviewloop.model.TreeDiff;
import io.reviewloop.model.TreeId;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.rules.Triage;
import io.reviewloop.rules.Undoing;
import io.reviewloop.text.Inert;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.TreeFilter;
import io.reviewloop.workspace.Worktree;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs fixers, each in a worktree of its own, and checks what they did against what they say. */
final class Fixers {
    private static final Logger log = LoggerFactory.getLogger(Fixers.class);

    /**
     * What one fixer came back with.
     *
     * @param base the tree that it started from
     * @param fixed the findings that {@code patch} answers; if there are none, the patch is not to be used
     * @param unfixed the rest, with the decision that replaces FIX
     * @param stopped whether a check threw the edit away
     */
    record Edit(
            TreeIsh base,
            Patch patch,
            List<FileStat> files,
            Map<Finding, FixResult> fixed,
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
    }

    private final Worker worker;
    private final WorkerTasks tasks;
    private final Worker.Brief brief;
    private final Context context;
    private final Mirror mirror;
    private final DiffCheck check;
    private final Undoing undoing;
    private final FixerSlots slots;
    private final FixerPool pool;
    private final SavedEdits saved;

    Fixers(
            Worker worker,
            WorkerTasks tasks,
            Worker.Brief brief,
            Context context,
            DiffCheck check,
            Undoing undoing,
            FixerSlots slots,
            FixerPool pool,
            SavedEdits saved) {
        this.pool = pool;
        this.saved = saved;
        this.undoing = undoing;
        this.worker = worker;
        this.tasks = tasks;
        this.brief = brief;
        this.context = context;
        this.mirror = context.base().mirror();
        this.check = check;
        this.slots = slots;
    }

    boolean takeWholeRound() {
        return worker.takesWholeRound();
    }

    /** One fixer for each group, side by side, all starting from the head. */
    List<Edit> runAll(Collection<List<Finding>> groups) {
        return pool.run(groups, group -> savedOrNew(group, context.snapshot().head(), null));
    }

    Edit run(List<Finding> findings, TreeIsh tree, Worker.@Nullable FailedAttempt failed) {
        return pool.run(List.of(findings), group -> savedOrNew(group, tree, failed))
                .get(0);
    }

    private Edit savedOrNew(List<Finding> findings, TreeIsh tree, Worker.@Nullable FailedAttempt failed) {
        UUID task = saved.nextTask(findings, failed);
        return saved.find(task, findings, tree)
                .orElseGet(() -> slots.run(context.loop().id(), () -> {
                    Edit edit = tasks.run(
                            context.loop(), task, nameFor(findings), brief, told -> fix(told, findings, tree, failed));
                    saved.save(task, edit);
                    return edit;
                }));
    }

    /** Names the file, so that a person can decide the findings that keep the round from finishing. */
    private String nameFor(List<Finding> findings) {
        String path = findings.get(0).remark().path();
        return takeWholeRound() || path.isEmpty() ? "The fixer" : "The fixer for " + path;
    }

    private Edit fix(Worker.Brief told, List<Finding> findings, TreeIsh tree, Worker.@Nullable FailedAttempt failed)
            throws Worker.Failure {
        try (Worktree worktree = mirror.checkOut(context.snapshot().head())) {
            if (!tree.equals(context.snapshot().head())) {
                worktree.restore(tree);
            }
            List<FixResult> results =
                    worker.fix(told, findings.stream().map(context::assignment).toList(), failed, worktree);
            WorkerTasks.requireAnyOf(findings, results.stream().map(FixResult::findingId));
            TreeId edited = withoutLeftovers(tree, worktree.capture(), findings);
            TreeDiff diff = mirror.inspect(tree, edited);
            Optional<Decision> objection = check.objectionTo(diff, context.rules())
                    .or(() -> results.stream()
                            .map(FixResult::rewording)
                            .filter(Objects::nonNull)
                            .flatMap(rewording -> check.objectionTo(rewording).stream())
                            .findFirst());
            if (objection.isPresent()) {
                return stop(tree, findings, objection.get());
            }
            Patch patch = mirror.diff(tree, edited);
            return undoing.objection(findings, patch.files())
                    .map(why -> stop(tree, findings, why))
                    .orElseGet(() -> sort(
                            findings,
                            results,
                            tree,
                            patch,
                            diff.entries().stream().map(TreeDiff.Entry::stat).toList()));
        } catch (Worktree.NestedRepository e) {
            return Edit.stopped(tree, findings, DiffCheck.nestedRepository());
        }
    }

    /** Comes before the diff check, which would throw a sound fix away for the size of a stray node_modules. */
    private TreeId withoutLeftovers(TreeIsh base, TreeId edited, List<Finding> findings) {
        var filter = new TreeFilter(mirror, base, edited);
        List<ChangedFile> changes = filter.changes();
        var request = new Leftovers.Request(
                findings.stream().map(finding -> finding.remark().path()).collect(Collectors.toSet()),
                findings.stream().flatMap(Fixers::whatWasAsked).collect(Collectors.joining("\n")));
        Set<String> leftovers = Leftovers.among(changes, mirror.filesAt(base, List.of()), request);
        if (!leftovers.isEmpty()) {
            log.info(
                    "Left out of the fix: {}",
                    check.withoutSecrets(Prose.list(leftovers.stream().sorted().toList())));
        }
        return filter.without(leftovers);
    }

    /** A failed check's text is a log, which names files without asking for them, unless a lock file is out of date. */
    private static Stream<String> whatWasAsked(Finding finding) {
        String body = finding.remark().body();
        return Stream.concat(
                finding.remark().source() == Finding.Source.CHECK
                        ? body.lines().filter(line -> line.contains("lock"))
                        : Stream.of(body),
                Stream.ofNullable(finding.standing().latest()).map(Finding.Quote::body));
    }

    private Edit stop(TreeIsh tree, List<Finding> findings, Decision why) {
        String shared = takeWholeRound() && findings.size() > 1
                ? "One edit answered %d comments, so what follows may be another's doing. ".formatted(findings.size())
                : "";
        return Edit.stopped(tree, findings, new Decision(why.action(), why.rule(), shared + why.rationale()));
    }

    private Edit sort(
            List<Finding> findings, List<FixResult> results, TreeIsh base, Patch patch, List<FileStat> files) {
        Map<Finding, FixResult> fixed = new LinkedHashMap<>();
        Map<Finding, Decision> unfixed = new LinkedHashMap<>();
        for (Finding finding : findings) {
            FixResult result = fitToPost(finding, results);
            if (result.claimsEdit() && (!patch.isEmpty() || result.rewording() != null)) {
                fixed.put(finding, result);
            } else {
                unfixed.put(finding, Triage.withoutEdit(finding, result));
            }
        }
        return new Edit(base, patch, files, fixed, unfixed, false);
    }

    /** A fix whose correction of the description is not to be made is at best a partial one. */
    private FixResult fitToPost(Finding finding, List<FixResult> results) {
        FixResult result = Triage.resultFor(finding, results);
        String summary = check.withoutSecrets(result.summary());
        Rewording rewording = Optional.ofNullable(result.rewording())
                .flatMap(given -> Inert.rewording(given, context.pullRequest().body()))
                .orElse(null);
        boolean dropped = rewording == null
                && results.stream().anyMatch(said -> said.findingId() == finding.id() && said.rewording() != null);
        return dropped && result.claimsEdit()
                ? new FixResult(finding.id(), FixResult.Status.PARTIAL, summary + " The description was not changed.")
                : new FixResult(finding.id(), result.status(), summary, rewording);
    }
}
