package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.ledger.FixerResults;
import io.reviewloop.loop.Fixers.Edit;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.FixerResult;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Worktree;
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

/** Keeps a round's edits, so that after a restart, a pause or a push no fixer is paid for the same task again. */
final class SavedEdits {
    private final FixerResults results;
    private final Context context;
    private final String worker;

    /** How often this round has set each task. A retry after the same failure is a task of its own. */
    private final Map<String, Integer> asked = new ConcurrentHashMap<>();

    SavedEdits(FixerResults results, Context context, String worker) {
        this.results = results;
        this.context = context;
        this.worker = worker;
    }

    /** Changes with whatever the fixer is told about the findings. A build's log is left out, as it differs each time. */
    UUID nextTask(List<Finding> findings, Worker.@Nullable FailedAttempt failed) {
        String task = findings.stream()
                .sorted(Comparator.comparingLong(Finding::id))
                .map(finding -> List.of(
                                finding.id(),
                                finding.revision(),
                                finding.verdict().map(Decision::rationale).orElse(""),
                                finding.past().note(),
                                Optional.ofNullable(finding.standing().latest())
                                        .map(Finding.Quote::body)
                                        .orElse(""))
                        .toString())
                .collect(joining(
                        "\n", worker, failed == null ? "" : failed.patch().text()));
        return UUID.nameUUIDFromBytes((asked.merge(task, 1, Integer::sum) + task).getBytes(UTF_8));
    }

    void save(UUID task, Edit edit) {
        Map<Long, Decision> unfixed = new HashMap<>();
        edit.unfixed().forEach((finding, why) -> unfixed.put(finding.id(), why));
        var outcome = new FixerResult.Outcome(
                edit.base().value(), edit.files(), List.copyOf(edit.fixed().values()), unfixed, edit.stopped());
        results.save(context.loop().id(), task, new FixerResult(edit.patch(), outcome));
    }

    /** The saved edit, if it was made from this tree, or from one in which the files that it changes were the same. */
    Optional<Edit> find(UUID task, List<Finding> findings, TreeIsh tree) {
        return results.find(context.loop().id(), task)
                .filter(saved -> saved.outcome().base().equals(tree.value()) || fitsExactly(saved, tree))
                .map(saved -> editOf(saved, findings, tree));
    }

    /** A patch names the content that it starts from, so an equal patch means equal files. */
    private boolean fitsExactly(FixerResult saved, TreeIsh tree) {
        if (saved.patch().isEmpty() || !saved.outcome().unfixed().isEmpty()) {
            return false;
        }
        Mirror mirror = context.base().mirror();
        try (Worktree worktree = mirror.checkOut(context.snapshot().head())) {
            return worktree.apply(tree, saved.patch())
                    .filter(applied -> Arrays.equals(
                            mirror.diff(tree, applied).bytes(), saved.patch().bytes()))
                    .isPresent();
        }
    }

    private static Edit editOf(FixerResult saved, List<Finding> findings, TreeIsh tree) {
        Map<Finding, FixResult> fixed = new LinkedHashMap<>();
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
