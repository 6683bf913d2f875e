package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.steps.FixerRunner.Edit;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.build.ChangeVerifier.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Combines a round's edits into a tree that makes no command fail. Builds are slow, so it splits only on failure. */
final class VerifiedChangeBuilder {
    private static final int RETRIES = 2;

    private static final String FAILS_ALREADY = """
            The build also fails without your change. If this failure has nothing to do with the finding, \
            leave it alone and make the same fix again.

            """;

    /**
     * The outcome of a round's fixes.
     *
     * @param verified null if no edit was accepted
     * @param reworded the findings that are settled by a correction of the description alone
     * @param full whether some edits did not fit within the limits of one commit; their findings remain to be fixed
     */
    record Result(
            Outcome.@Nullable Acceptable verified,
            Map<Finding, FindingFixResult> fixed,
            Map<Finding, FindingFixResult> reworded,
            Map<Finding, Decision> unfixed,
            boolean full) {}

    private final FixerRunner fixers;
    private final ChangeVerifier verifier;
    private final DefectReproducer reproducer;

    private final StepContext context;
    private final CommitId head;

    private final Map<Finding, FindingFixResult> fixed = new TreeMap<>(Comparator.comparingLong(Finding::id));
    private final Map<Finding, FindingFixResult> reworded = new HashMap<>();
    private final Map<Finding, Decision> unfixed = new HashMap<>();

    /** These edits leave the build failing as before. They are tried last, because another edit may repair it. */
    private final List<Edit> postponed = new ArrayList<>();

    /** The head with every edit that has been accepted so far. */
    private Outcome.@Nullable Acceptable accepted;

    private boolean full;

    VerifiedChangeBuilder(
            FixerRunner fixers, ChangeVerifier verifier, DefectReproducer reproducer, StepContext context) {

        this.fixers = fixers;
        this.verifier = verifier;
        this.reproducer = reproducer;

        this.context = context;
        this.head = context.head();
    }

    Result run(List<Finding> findings) {
        List<Edit> edits = fixers.runAll(findings.stream()
                .collect(Collectors.groupingBy(
                        finding ->
                                fixers.takeWholeRound() ? "" : finding.remark().path(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
        verifyAndAccept(retryTestsThatDoNotFail(edits));
        verifyPostponed(postponed, acceptedTree());
        if (accepted != null && fixers.pending().isEmpty()) {
            UnaryOperator<FindingFixResult> confirmed = reproducer.confirm(accepted.tree(), fixed.values());
            fixed.replaceAll((finding, fix) -> confirmed.apply(fix));
        }
        return new Result(accepted, fixed, reworded, unfixed, full);
    }

    /** This comes before verification, so that an edit that is made again is not verified twice. */
    private List<Edit> retryTestsThatDoNotFail(List<Edit> candidates) {
        if (resultsOf(candidates).stream().noneMatch(FindingFixResult::namesTest)) {
            return candidates;
        }
        List<Edit> edits = new ArrayList<>();
        TreeIsh tree =
                applyAll(candidates.stream().flatMap(this::splitIfOscillating).toList(), edits);
        List<Long> notFailing =
                fixers.pending().isPresent() ? List.of() : reproducer.findPassingWithoutFix(tree, resultsOf(edits));
        return edits.stream().map(edit -> retryTests(edit, notFailing)).toList();
    }

    private static List<FindingFixResult> resultsOf(List<Edit> edits) {
        return edits.stream().flatMap(edit -> edit.fixed().values().stream()).toList();
    }

    /** The first fix is kept if the second try gives none, unless the fixer now declines the finding. */
    private Edit retryTests(Edit edit, List<Long> notFailing) {
        List<Long> ids = edit.findings().stream()
                .filter(finding -> notFailing.contains(finding.id()) && mayBeDefect(finding))
                .map(Finding::id)
                .toList();
        if (ids.isEmpty()) {
            return edit;
        }
        Edit next = fixers.run(edit.findings(), edit.base(), Worker.FailedAttempt.ofTests(edit.patch(), ids));
        boolean gaveUp = next.stopped()
                || next.unfixed().values().stream()
                        .anyMatch(
                                why -> why.citesRule(BuiltInRule.FIXER_BLOCKED) || why.citesRule(BuiltInRule.NO_DIFF));
        return gaveUp ? edit : next;
    }

    /** A test that comes with a mere improvement is not meant to fail. */
    private static boolean mayBeDefect(Finding finding) {
        return finding.effectiveDecision()
                .filter(decision -> decision.claimsDefect() || decision.defect() == null)
                .isPresent();
    }

    private TreeIsh acceptedTree() {
        return accepted == null ? head : accepted.tree();
    }

    private void verifyAndAccept(List<Edit> candidates) {
        List<Edit> edits = new ArrayList<>();
        TreeIsh tree =
                applyAll(candidates.stream().flatMap(this::splitIfOscillating).toList(), edits);
        if (edits.isEmpty() || fixers.pending().isPresent()) {
            return;
        }
        Outcome outcome = verifier.verify(tree, acceptedTree());
        ChangeVerifier.StillFailing failing =
                outcome instanceof Outcome.Acceptable acceptable ? acceptable.stillFailing() : null;
        if (outcome instanceof Outcome.Acceptable acceptable && failing == null) {
            accept(acceptable, edits);
        } else if (edits.size() > 1 && failing != null && failing.unchanged()) {
            // The failure does not point at any of these edits, and retrying each would pay for every fix three times.
            postponed.addAll(edits);
        } else if (edits.size() > 1) {
            halves(edits).forEach(this::verifyAndAccept);
        } else if (outcome instanceof Outcome.Failed && edits.get(0).fixed().size() > 1 && !fixers.takeWholeRound()) {
            // One diff for several findings cannot be split, so each finding is fixed again separately.
            verifyAndAccept(
                    fixers.runAll(edits.get(0).findings().stream().map(List::of).toList()));
        } else {
            retry(edits.get(0), outcome);
        }
    }

    /** Verifies edits that get no more retries. All are compared with {@code before}, whose build result is known. */
    private void verifyPostponed(List<Edit> candidates, TreeIsh before) {
        List<Edit> edits = new ArrayList<>();
        TreeIsh tree = applyAll(candidates, edits);
        if (edits.isEmpty() || fixers.pending().isPresent()) {
            return;
        }
        Outcome outcome = verifier.verify(tree, before);
        if (outcome instanceof Outcome.Acceptable acceptable) {
            accept(acceptable, edits);
        } else if (edits.size() > 1) {
            halves(edits).forEach(half -> verifyPostponed(half, before));
        } else {
            drop(edits.get(0), outcome);
        }
    }

    private static Stream<List<Edit>> halves(List<Edit> edits) {
        return Stream.of(edits.subList(0, edits.size() / 2), edits.subList(edits.size() / 2, edits.size()));
    }

    /** If one of a file's findings would undo an earlier fix, each is fixed separately, so the others can proceed. */
    private Stream<Edit> splitIfOscillating(Edit edit) {
        boolean shared = edit.unfixed().size() > 1
                && edit.unfixed().values().stream().allMatch(why -> why.citesRule(BuiltInRule.OSCILLATION));
        return shared && !fixers.takeWholeRound()
                ? fixers
                        .runAll(edit.unfixed().keySet().stream()
                                .sorted(Comparator.comparingLong(Finding::id))
                                .map(List::of)
                                .toList())
                        .stream()
                : Stream.of(edit);
    }

    private TreeIsh applyAll(List<Edit> candidates, List<Edit> appliedEdits) {
        TreeIsh tree = acceptedTree();
        List<Edit> changing =
                candidates.stream().filter(VerifiedChangeBuilder::changesFiles).toList();
        Optional<TreeId> together = changing.size() > 1 && areIndependent(changing, tree)
                ? context.mirror()
                        .applyTogether(tree, changing.stream().map(Edit::patch).toList())
                : Optional.empty();
        if (together.isPresent()) {
            candidates.forEach(this::noteOutcomesWithoutPatch);
            appliedEdits.addAll(changing);
            return together.get();
        }
        for (Edit edit : candidates) {
            tree = applyEdit(edit, tree, appliedEdits);
        }
        return tree;
    }

    private static boolean changesFiles(Edit edit) {
        return !edit.fixed().isEmpty() && !edit.patch().isEmpty();
    }

    /** Whether all edits were made from this tree, and no two change the same file. */
    private static boolean areIndependent(List<Edit> edits, TreeIsh tree) {
        List<String> paths = edits.stream()
                .flatMap(edit -> edit.files().stream())
                .map(FileStat::path)
                .toList();
        return edits.stream().allMatch(edit -> edit.base().equals(tree))
                && Set.copyOf(paths).size() == paths.size();
    }

    private void noteOutcomesWithoutPatch(Edit edit) {
        unfixed.putAll(edit.unfixed());
        if (edit.patch().isEmpty()) {
            reworded.putAll(edit.fixed());
        }
    }

    /** Returns the tree with the edit, and adds the edit to {@code appliedEdits} if it changes anything. */
    private TreeIsh applyEdit(Edit edit, TreeIsh tree, List<Edit> appliedEdits) {
        noteOutcomesWithoutPatch(edit);
        if (!changesFiles(edit)) {
            return tree;
        }
        Optional<TreeId> applied = context.mirror().apply(tree, edit.patch());
        if (applied.isEmpty() && edit.base().equals(tree)) {
            throw new IllegalStateException("A patch does not apply to the tree that it was made from");
        }
        if (applied.isEmpty()) {
            // The edit overlaps an earlier one, so its fixer runs again on the tree that includes the earlier edit.
            return applyEdit(fixers.run(edit.findings(), tree, null), tree, appliedEdits);
        }
        appliedEdits.add(edit);
        return applied.get();
    }

    private void accept(Outcome.Acceptable outcome, List<Edit> edits) {
        accepted = outcome;
        Set<String> changed = context.mirror().stats(head, outcome.tree()).stream()
                .map(FileStat::path)
                .collect(Collectors.toSet());
        for (Edit edit : edits) {
            if (edit.files().stream().map(FileStat::path).anyMatch(changed::contains)) {
                fixed.putAll(edit.fixed());
                edit.findings().forEach(unfixed::remove);
            } else {
                escalate(
                        edit,
                        BuiltInRule.NO_DIFF.escalate(
                                "Nothing was left of the fix once it was formatted and joined with the others."));
            }
        }
    }

    /** If no attempt repairs a build that was already failing, the last attempt that broke nothing new is kept. */
    private void retry(Edit first, Outcome firstOutcome) {
        Edit edit = first;
        Outcome outcome = firstOutcome;
        Edit lastWithoutNewFailures = outcome instanceof Outcome.Acceptable ? edit : null;
        for (int attempt = 0; attempt < RETRIES && !(outcome instanceof Outcome.Stopped); attempt++) {
            Edit next = fixers.run(
                    edit.findings(), acceptedTree(), new Worker.FailedAttempt(edit.patch(), logForFixer(outcome)));
            if (next.stopped() && lastWithoutNewFailures == null) {
                unfixed.putAll(next.unfixed());
                return;
            }
            if (next.fixed().isEmpty() || next.patch().isEmpty()) {
                break;
            }
            unfixed.putAll(next.unfixed());
            edit = next;
            outcome = verifier.verify(
                    context.mirror().apply(acceptedTree(), edit.patch()).orElseThrow(), acceptedTree());
            if (outcome instanceof Outcome.Acceptable acceptable) {
                if (acceptable.stillFailing() == null) {
                    accept(acceptable, List.of(edit));
                    return;
                }
                lastWithoutNewFailures = edit;
            }
        }
        if (lastWithoutNewFailures == null) {
            drop(edit, outcome);
        } else {
            postponed.add(lastWithoutNewFailures);
        }
    }

    private static String logForFixer(Outcome outcome) {
        return outcome instanceof Outcome.Acceptable acceptable
                ? FAILS_ALREADY + requireNonNull(acceptable.stillFailing()).log()
                : ((Outcome.Failed) outcome).log();
    }

    private void drop(Edit edit, Outcome outcome) {
        // The edit passed the size check by itself, so it will fit in the next commit.
        if (accepted != null
                && outcome instanceof Outcome.Stopped stopped
                && stopped.why().citesRule(BuiltInRule.OVERSIZED)) {
            full = true;
            return;
        }
        escalate(
                edit,
                outcome instanceof Outcome.Failed failure
                        ? new Decision(
                                Action.ESCALATE,
                                BuiltInRule.VERIFICATION.id(),
                                "The fix for this made `%s` fail, so it was dropped."
                                        .formatted(TextFormat.truncate(TextFormat.oneLine(failure.command()), 200)),
                                failure.log())
                        : ((Outcome.Stopped) outcome).why());
    }

    private void escalate(Edit edit, Decision why) {
        edit.findings().forEach(finding -> unfixed.put(finding, why));
    }
}
