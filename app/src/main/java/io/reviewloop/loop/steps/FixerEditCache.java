package io.reviewloop.loop.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.FixerRunResult;
import io.reviewloop.loop.steps.FixerRunner.Edit;
import io.reviewloop.loop.store.FixerResultStore;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.git.GitMirror;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Saves a round's edits, so that the same fixer task is not paid for again after a restart, a pause or a push. */
final class FixerEditCache {
    private final FixerResultStore results;
    private final StepContext context;
    private final String worker;

    /** How often this round has requested each task. A retry after the same failure counts as a separate task. */
    private final Map<String, Integer> timesRequested = new ConcurrentHashMap<>();

    FixerEditCache(FixerResultStore results, StepContext context, String worker) {
        this.results = results;
        this.context = context;
        this.worker = worker;
    }

    /** The id covers all that the fixer is told about the findings, except the build's log, which always differs. */
    UUID nextTaskId(List<Finding> findings, Worker.@Nullable FailedAttempt failed) {
        String task = findings.stream()
                .sorted(Comparator.comparingLong(Finding::id))
                .map(finding -> List.of(
                                finding.id(),
                                finding.revision(),
                                finding.effectiveDecision()
                                        .map(Decision::rationale)
                                        .orElse(""),
                                finding.priorState().note(),
                                Optional.ofNullable(finding.threadState().latest())
                                        .map(Finding.Quote::body)
                                        .orElse(""))
                        .toString())
                .collect(joining(
                        "\n", worker, failed == null ? "" : failed.patch().text() + failed.keySuffix()));
        return UUID.nameUUIDFromBytes((timesRequested.merge(task, 1, Integer::sum) + task).getBytes(UTF_8));
    }

    void save(UUID task, Edit edit) {
        Map<Long, Decision> unfixed = new HashMap<>();
        edit.unfixed().forEach((finding, why) -> unfixed.put(finding.id(), why));
        var outcome = new FixerRunResult.Outcome(
                edit.base().value(), edit.files(), List.copyOf(edit.fixed().values()), unfixed, edit.stopped());
        results.save(context.loop().id(), task, new FixerRunResult(edit.patch(), outcome));
    }

    /** Returns the saved edit if it was made from this tree, or from one with the same version of its files. */
    Optional<Edit> find(UUID task, List<Finding> findings, TreeIsh tree) {
        return results.find(context.loop().id(), task)
                .filter(saved -> saved.outcome().base().equals(tree.value()) || fitsExactly(saved, tree))
                .map(saved -> editOf(saved, findings, tree));
    }

    /** A patch includes the blob ids that it starts from, so equal patches mean equal files. */
    private boolean fitsExactly(FixerRunResult saved, TreeIsh tree) {
        if (saved.patch().isEmpty() || !saved.outcome().unfixed().isEmpty()) {
            return false;
        }
        GitMirror mirror = context.mirror();
        return mirror.apply(tree, saved.patch())
                .filter(applied -> Arrays.equals(
                        mirror.diff(tree, applied).bytes(), saved.patch().bytes()))
                .isPresent();
    }

    private static Edit editOf(FixerRunResult saved, List<Finding> findings, TreeIsh tree) {
        Map<Finding, FindingFixResult> fixed = new LinkedHashMap<>();
        Map<Finding, Decision> unfixed = new LinkedHashMap<>();
        for (Finding finding : findings) {
            saved.outcome().fixed().stream()
                    .filter(result -> result.findingId() == finding.id())
                    .forEach(result -> fixed.put(finding, result));
            Optional.ofNullable(saved.outcome().unfixed().get(finding.id()))
                    .ifPresent(why -> unfixed.put(finding, why));
        }
        return new Edit(
                tree,
                saved.patch(),
                saved.outcome().files(),
                fixed,
                unfixed,
                saved.outcome().stopped());
    }
}
