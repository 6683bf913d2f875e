package io.reviewloop.loop;

import io.reviewloop.loop.Fixers.Edit;
import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Verifier;
import io.reviewloop.workspace.Verifier.Verification;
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
 * Gathers a round's edits into one tree that passes verification. Builds are slow, so all edits are tried together,
 * and halved only on failure.
 */
final class FixRound {
    private static final int RETRIES = 2;

    /**
     * What the round came to. With a {@code headFailure}, nothing could be verified and no edit is to be used.
     *
     * @param reworded the findings that a correction of the description settles alone
     */
    record Result(
            Verification.Passed verified,
            Map<Finding, FixResult> fixed,
            Map<Finding, FixResult> reworded,
            Map<Finding, Decision> unfixed,
            boolean headPasses,
            Verification.@Nullable Failed headFailure) {}

    private final Fixers fixers;
    private final Verifier verifier;
    private final Worktree worktree;
    private final Context context;
    private final String head;

    private final Map<String, Verification> verified = new HashMap<>();
    private final Map<Finding, FixResult> fixed = new TreeMap<>(Comparator.comparingLong(Finding::id));
    private final Map<Finding, FixResult> reworded = new HashMap<>();
    private final Map<Finding, Decision> unfixed = new HashMap<>();
    /** The head and every edit that has passed so far. */
    private Verification.Passed accepted;

    FixRound(Fixers fixers, Verifier verifier, Worktree worktree, Context context) {
        this.fixers = fixers;
        this.verifier = verifier;
        this.worktree = worktree;
        this.context = context;
        this.head = context.snapshot().head();
        this.accepted = new Verification.Passed(head, List.of(), "");
    }

    Result run(List<Finding> findings) {
        admit(fixers.runAll(findings.stream()
                .collect(Collectors.groupingBy(
                        finding ->
                                fixers.takeWholeRound() ? "" : finding.remark().path(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()));
        return new Result(
                accepted,
                fixed,
                reworded,
                unfixed,
                verified.get(head) instanceof Verification.Passed,
                verified.get(head) instanceof Verification.Failed failure ? failure : null);
    }

    private void admit(List<Edit> offered) {
        List<Edit> edits = new ArrayList<>();
        String tree = accepted.tree();
        for (Edit edit : offered.stream().flatMap(this::splitIfOscillating).toList()) {
            tree = stack(edit, tree, edits);
        }
        if (edits.isEmpty()) {
            return;
        }
        Verification outcome = tryToAccept(tree, edits);
        if (outcome instanceof Verification.Passed || (outcome instanceof Verification.Failed && !headPasses())) {
            return;
        }
        if (edits.size() > 1) {
            admit(edits.subList(0, edits.size() / 2));
            admit(edits.subList(edits.size() / 2, edits.size()));
        } else if (outcome instanceof Verification.Stopped stopped) {
            edits.get(0).findings().forEach(finding -> unfixed.put(finding, stopped.why()));
        } else if (edits.get(0).fixed().size() > 1 && !fixers.takeWholeRound()) {
            // One diff for several findings cannot be taken apart, so each is made again by itself.
            admit(fixers.runAll(edits.get(0).findings().stream().map(List::of).toList()));
        } else {
            retry(edits.get(0), (Verification.Failed) outcome);
        }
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

    /** Puts an edit on top of the tree, adds it to {@code stacked} if anything is left of it, and gives the new tree. */
    private String stack(Edit edit, String tree, List<Edit> stacked) {
        unfixed.putAll(edit.unfixed());
        if (edit.patch().isEmpty()) {
            reworded.putAll(edit.fixed());
        }
        if (edit.fixed().isEmpty() || edit.patch().isEmpty()) {
            return tree;
        }
        Optional<String> applied = worktree.apply(tree, edit.patch());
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

    private Verification tryToAccept(String tree, List<Edit> edits) {
        Verification verification = verify(tree);
        if (!(verification instanceof Verification.Passed passed)) {
            return verification;
        }
        accepted = passed;
        Set<String> changed = context.base().mirror().stats(head, accepted.tree()).stream()
                .map(FileStat::path)
                .collect(Collectors.toSet());
        for (Edit edit : edits) {
            if (edit.files().stream().map(FileStat::path).anyMatch(changed::contains)) {
                fixed.putAll(edit.fixed());
            } else {
                edit.findings()
                        .forEach(
                                finding -> unfixed.put(
                                        finding,
                                        Rail.NO_DIFF.escalate(
                                                "Nothing was left of the fix once it was formatted and joined with the others.")));
            }
        }
        return passed;
    }

    private void retry(Edit first, Verification.Failed firstFailure) {

        Edit edit = first;
        Verification.Failed failure = firstFailure;
        for (int attempt = 0; attempt < RETRIES; attempt++) {
            Edit next = fixers.run(
                    edit.findings(),
                    accepted.tree(),
                    new Worker.FailedAttempt(edit.patch(), "$ " + failure.command() + "\n" + failure.log()));
            if (next.stopped()) {
                unfixed.putAll(next.unfixed());
                return;
            }
            if (next.fixed().isEmpty() || next.patch().isEmpty()) {
                break;
            }
            unfixed.putAll(next.unfixed());
            edit = next;
            Verification outcome =
                    tryToAccept(worktree.apply(accepted.tree(), edit.patch()).orElseThrow(), List.of(edit));
            if (outcome instanceof Verification.Stopped stopped) {
                edit.findings().forEach(finding -> unfixed.put(finding, stopped.why()));
            }
            if (!(outcome instanceof Verification.Failed again)) {
                return;
            }
            failure = again;
        }
        for (Finding finding : edit.findings()) {
            unfixed.put(
                    finding,
                    new Decision(
                            Action.ESCALATE,
                            Rail.VERIFICATION.id(),
                            "The fix for this made `%s` fail, so it was dropped."
                                    .formatted(Prose.clip(Prose.oneLine(failure.command()), 200)),
                            failure.log()));
        }
    }

    /** Asked only after a failure, and remembered between rounds. Our own commit proves only the commands that it passed. */
    private boolean headPasses() {
        boolean known = head.equals(context.loop().passingHead())
                && context.ledger().changes(Change.State.PUSHED).stream()
                        .filter(push -> head.equals(push.commit()))
                        .allMatch(push ->
                                push.verifiedWith().equals(context.rules().verify()));
        return known || verify(head) instanceof Verification.Passed;
    }

    private Verification verify(String tree) {
        return verified.computeIfAbsent(
                tree, key -> verifier.verify(worktree, head, key, context.pullRequest(), context.rules()));
    }
}
