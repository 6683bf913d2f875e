package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.Fixers.Edit;
import io.reviewloop.model.Action;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.TreeId;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.ChangeVerifier;
import io.reviewloop.workspace.ChangeVerifier.Outcome;
import io.reviewloop.workspace.Worktree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a round's edits into one tree that makes no command fail. Builds are slow, so all edits are tried together,
 * and halved only on failure.
 */
final class FixRound {
    private static final int RETRIES = 2;

    private static final String FAILS_ALREADY = """
            The build also fails without your change. If this failure has nothing to do with the finding, \
            leave it alone and make the same fix again.

            """;

    /**
     * What the round came to.
     *
     * @param verified null if no edit was accepted
     * @param reworded the findings that a correction of the description settles alone
     * @param full whether some edits did not fit within the limits of one commit. Their findings stay to be fixed
     */
    record Result(
            Outcome.@Nullable Acceptable verified,
            Map<Finding, FixResult> fixed,
            Map<Finding, FixResult> reworded,
            Map<Finding, Decision> unfixed,
            boolean full) {}

    private final Fixers fixers;
    private final ChangeVerifier verifier;
    private final Worktree worktree;
    private final Context context;
    private final CommitId head;

    private final Map<Finding, FixResult> fixed = new TreeMap<>(Comparator.comparingLong(Finding::id));
    private final Map<Finding, FixResult> reworded = new HashMap<>();
    private final Map<Finding, Decision> unfixed = new HashMap<>();

    /** Edits after which the build still fails. They come last, because another edit may repair the build. */
    private final List<Edit> postponed = new ArrayList<>();

    /** The head and every edit that has been accepted so far. */
    private Outcome.@Nullable Acceptable accepted;

    private boolean full;

    FixRound(Fixers fixers, ChangeVerifier verifier, Worktree worktree, Context context) {
        this.fixers = fixers;
        this.verifier = verifier;
        this.worktree = worktree;
        this.context = context;
        this.head = context.snapshot().head();
    }

    Result run(List<Finding> findings) {
        admit(fixers.runAll(findings.stream()
                .collect(Collectors.groupingBy(
                        finding ->
                                fixers.takeWholeRound() ? "" : finding.remark().path(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()));
        admitPostponed(postponed, acceptedTree());
        return new Result(accepted, fixed, reworded, unfixed, full);
    }

    private TreeIsh acceptedTree() {
        return accepted == null ? head : accepted.tree();
    }

    private void admit(List<Edit> offered) {
        List<Edit> edits = new ArrayList<>();
        TreeIsh tree =
                stackAll(offered.stream().flatMap(this::splitIfOscillating).toList(), edits);
        if (edits.isEmpty()) {
            return;
        }
        Outcome outcome = verifier.verify(tree, acceptedTree());
        ChangeVerifier.StillFailing failing =
                outcome instanceof Outcome.Acceptable acceptable ? acceptable.stillFailing() : null;
        if (outcome instanceof Outcome.Acceptable acceptable && failing == null) {
            accept(acceptable, edits);
        } else if (edits.size() > 1 && failing != null && failing.unchanged()) {
            // Nothing points at any of these edits, and retrying each would pay for every fix three times.
            postponed.addAll(edits);
        } else if (edits.size() > 1) {
            halves(edits).forEach(this::admit);
        } else if (outcome instanceof Outcome.Failed && edits.get(0).fixed().size() > 1 && !fixers.takeWholeRound()) {
            // One diff for several findings cannot be taken apart, so each is made again by itself.
            admit(fixers.runAll(edits.get(0).findings().stream().map(List::of).toList()));
        } else {
            retry(edits.get(0), outcome);
        }
    }

    /** These have had their retries. All are compared with {@code before}, whose own result is not in doubt. */
    private void admitPostponed(List<Edit> offered, TreeIsh before) {
        List<Edit> edits = new ArrayList<>();
        TreeIsh tree = stackAll(offered, edits);
        if (edits.isEmpty()) {
            return;
        }
        Outcome outcome = verifier.verify(tree, before);
        if (outcome instanceof Outcome.Acceptable acceptable) {
            accept(acceptable, edits);
        } else if (edits.size() > 1) {
            halves(edits).forEach(half -> admitPostponed(half, before));
        } else {
            drop(edits.get(0), outcome);
        }
    }

    private static Stream<List<Edit>> halves(List<Edit> edits) {
        return Stream.of(edits.subList(0, edits.size() / 2), edits.subList(edits.size() / 2, edits.size()));
    }

    /** Where one of a file's findings asks to undo an earlier fix, each is made again by itself, so the others go on. */
    private Stream<Edit> splitIfOscillating(Edit edit) {
        boolean shared = edit.unfixed().size() > 1
                && edit.unfixed().values().stream().allMatch(why -> why.isBy(Rail.OSCILLATION));
        return shared && !fixers.takeWholeRound()
                ? fixers
                        .runAll(edit.unfixed().keySet().stream()
                                .sorted(Comparator.comparingLong(Finding::id))
                                .map(List::of)
                                .toList())
                        .stream()
                : Stream.of(edit);
    }

    private TreeIsh stackAll(List<Edit> offered, List<Edit> stacked) {
        TreeIsh tree = acceptedTree();
        for (Edit edit : offered) {
            tree = stack(edit, tree, stacked);
        }
        return tree;
    }

    /** Puts an edit on top of the tree, adds it to {@code stacked} if anything is left of it, and gives the new tree. */
    private TreeIsh stack(Edit edit, TreeIsh tree, List<Edit> stacked) {
        unfixed.putAll(edit.unfixed());
        if (edit.patch().isEmpty()) {
            reworded.putAll(edit.fixed());
        }
        if (edit.fixed().isEmpty() || edit.patch().isEmpty()) {
            return tree;
        }
        Optional<TreeId> applied = worktree.apply(tree, edit.patch());
        if (applied.isEmpty() && edit.base().equals(tree)) {
            throw new IllegalStateException("A patch does not apply to the tree that it was made from");
        }
        if (applied.isEmpty()) {
            // It overlaps an earlier edit, so its fixer starts again from where that one left off.
            return stack(fixers.run(edit.findings(), tree, null), tree, stacked);
        }
        stacked.add(edit);
        return applied.get();
    }

    private void accept(Outcome.Acceptable outcome, List<Edit> edits) {
        accepted = outcome;
        Set<String> changed = context.base().mirror().stats(head, outcome.tree()).stream()
                .map(FileStat::path)
                .collect(Collectors.toSet());
        for (Edit edit : edits) {
            if (edit.files().stream().map(FileStat::path).anyMatch(changed::contains)) {
                fixed.putAll(edit.fixed());
                edit.findings().forEach(unfixed::remove);
            } else {
                escalate(
                        edit,
                        Rail.NO_DIFF.escalate(
                                "Nothing was left of the fix once it was formatted and joined with the others."));
            }
        }
    }

    /** If no try repairs a build that failed before, the last one that broke nothing new is kept. */
    private void retry(Edit first, Outcome firstOutcome) {
        Edit edit = first;
        Outcome outcome = firstOutcome;
        Edit harmless = outcome instanceof Outcome.Acceptable ? edit : null;
        for (int attempt = 0; attempt < RETRIES && !(outcome instanceof Outcome.Stopped); attempt++) {
            Edit next = fixers.run(
                    edit.findings(), acceptedTree(), new Worker.FailedAttempt(edit.patch(), logForFixer(outcome)));
            if (next.stopped() && harmless == null) {
                unfixed.putAll(next.unfixed());
                return;
            }
            if (next.fixed().isEmpty() || next.patch().isEmpty()) {
                break;
            }
            unfixed.putAll(next.unfixed());
            edit = next;
            outcome =
                    verifier.verify(worktree.apply(acceptedTree(), edit.patch()).orElseThrow(), acceptedTree());
            if (outcome instanceof Outcome.Acceptable acceptable) {
                if (acceptable.stillFailing() == null) {
                    accept(acceptable, List.of(edit));
                    return;
                }
                harmless = edit;
            }
        }
        if (harmless == null) {
            drop(edit, outcome);
        } else {
            postponed.add(harmless);
        }
    }

    private static String logForFixer(Outcome outcome) {
        return outcome instanceof Outcome.Acceptable acceptable
                ? FAILS_ALREADY + requireNonNull(acceptable.stillFailing()).log()
                : ((Outcome.Failed) outcome).log();
    }

    private void drop(Edit edit, Outcome outcome) {
        // The edit passed the same check by itself, so it fits in the next commit.
        if (accepted != null
                && outcome instanceof Outcome.Stopped stopped
                && stopped.why().isBy(Rail.OVERSIZED)) {
            full = true;
            return;
        }
        escalate(
                edit,
                outcome instanceof Outcome.Failed failure
                        ? new Decision(
                                Action.ESCALATE,
                                Rail.VERIFICATION.id(),
                                "The fix for this made `%s` fail, so it was dropped."
                                        .formatted(Prose.clip(Prose.oneLine(failure.command()), 200)),
                                failure.log())
                        : ((Outcome.Stopped) outcome).why());
    }

    private void escalate(Edit edit, Decision why) {
        edit.findings().forEach(finding -> unfixed.put(finding, why));
    }
}
