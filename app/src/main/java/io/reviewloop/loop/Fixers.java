package io.reviewloop.loop;

import io.reviewloop.guard.ProtectedPaths;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.rules.Triage;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Worktree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs fixers, each in a worktree of its own, and checks what they did against what they say. */
final class Fixers {
    private static final int AT_ONCE = 5;

    /**
     * What one fixer came back with.
     *
     * @param base the tree that it started from
     * @param fixed the findings that {@code patch} answers; if there are none, the patch is not to be used
     * @param unfixed the rest, with the decision that replaces FIX
     */
    record Edit(
            String base,
            Patch patch,
            List<FileStat> files,
            Map<Finding, FixResult> fixed,
            Map<Finding, Decision> unfixed) {
        static Edit refused(String base, List<Finding> findings, Decision why) {
            return new Edit(
                    base,
                    new Patch(new byte[0]),
                    List.of(),
                    Map.of(),
                    findings.stream().collect(Collectors.toMap(finding -> finding, finding -> why)));
        }

        List<Finding> findings() {
            return List.copyOf(fixed.keySet());
        }
    }

    private final Worker worker;
    private final Worker.Brief brief;
    private final Context context;
    private final Mirror mirror;
    private final ProtectedPaths protectedPaths;

    Fixers(Worker worker, Worker.Brief brief, Context context) {
        this.worker = worker;
        this.brief = brief;
        this.context = context;
        this.mirror = context.base().mirror();
        this.protectedPaths = new ProtectedPaths(context.rules().protectedPaths());
    }

    boolean takeWholeRound() {
        return worker.takesWholeRound();
    }

    /** One fixer for each group, side by side, all starting from the head. */
    List<Edit> runAll(Collection<List<Finding>> groups) {
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<Future<Edit>> running = groups.stream()
                    .map(group ->
                            pool.submit(() -> run(group, context.snapshot().head(), null)))
                    .toList();
            List<Edit> edits = new ArrayList<>();
            for (Future<Edit> edit : running) {
                edits.add(edit.get());
            }
            return edits;
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while fixing");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            end(pool);
        }
    }

    /** Waits, so that no fixer's process outlives a service that is shutting down. */
    private static void end(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    Edit run(List<Finding> findings, String tree, Worker.@Nullable FailedAttempt failed) {
        try (Worktree worktree = mirror.checkOut(context.snapshot().head())) {
            worktree.restore(tree);
            List<FixResult> results =
                    worker.fix(brief, findings.stream().map(context::assignment).toList(), failed, worktree);
            String edited = worktree.capture();
            List<FileStat> files = mirror.stats(tree, edited);
            List<String> forbidden = protectedPaths.among(files);
            return forbidden.isEmpty()
                    ? sort(findings, results, tree, mirror.diff(tree, edited), files)
                    : Edit.refused(
                            tree,
                            findings,
                            Rail.PROTECTED_PATH.escalate(
                                    "The fix touches %s, which ReviewLoop may not change, so it was thrown away."
                                            .formatted(Prose.clip(String.join(", ", forbidden), 300))));
        } catch (Worker.Failure e) {
            return Edit.refused(tree, findings, Rail.FIXER_BLOCKED.escalate("The fixer failed. " + e.getMessage()));
        }
    }

    private static Edit sort(
            List<Finding> findings, List<FixResult> results, String base, Patch patch, List<FileStat> files) {
        Map<Finding, FixResult> fixed = new LinkedHashMap<>();
        Map<Finding, Decision> unfixed = new LinkedHashMap<>();
        for (Finding finding : findings) {
            FixResult result = Triage.resultFor(finding, results);
            if (result.claimsEdit() && !patch.isEmpty()) {
                fixed.put(finding, result);
            } else {
                unfixed.put(finding, Triage.withoutEdit(finding, result));
            }
        }
        return new Edit(base, patch, files, fixed, unfixed);
    }
}
