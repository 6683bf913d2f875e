package io.reviewloop.loop.rules;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.PullRequestScope;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decides when to run a recap early. These rules run before every request, so they read only the stored loop. */
final class EarlyRecapRules {
    private static final int ROUNDS = 3;

    private EarlyRecapRules() {}

    /** Returns a sentence that describes the trigger for an early recap, if the rounds after the given one show any. */
    static Optional<String> findTriggerSince(int recappedRoundNumber, StoredLoop stored) {
        if (countOscillations(recappedRoundNumber, stored) > 0) {
            return Optional.of("An edit would have undone or redone an earlier fix.");
        }
        return plateau(recappedRoundNumber, stored).fired()
                ? Optional.of("The findings have reached a plateau.")
                : strongDrift(recappedRoundNumber, stored);
    }

    static int countOscillations(int recappedRoundNumber, StoredLoop stored) {
        return stored.findings(finding -> finding.isDecidedByRule(BuiltInRule.OSCILLATION)
                        && finding.remark().round() > recappedRoundNumber)
                .size();
    }

    static boolean isNew(Finding finding, StoredLoop stored) {
        return stored.isFromReviewer(finding)
                && !finding.isRepeat()
                && finding.sameAs().isEmpty()
                && !finding.isDecidedByRule(BuiltInRule.ADVICE)
                && !finding.isAccepted();
    }

    /** Fires after three rounds in which new findings do not become fewer, and none of them is a fixed defect. */
    static Recap.Signal plateau(int recappedRoundNumber, StoredLoop stored) {
        // A review that a ruleset requested may not have been triaged yet.
        boolean hasUntriaged = stored.findings().stream().anyMatch(FixRules::isUntriaged);
        int last = stored.lastReviewedRound() - (hasUntriaged ? 1 : 0);
        List<Integer> rounds = IntStream.rangeClosed(Math.max(1, last - ROUNDS + 1), last)
                .boxed()
                .toList();
        List<List<Finding>> newFindings = rounds.stream()
                .map(round -> stored.findings(finding -> finding.remark().round() == round && isNew(finding, stored)))
                .toList();
        long defects = newFindings.stream()
                .flatMap(List::stream)
                .filter(finding -> finding.isFixed() && isDefect(finding))
                .count();
        boolean fired = last - recappedRoundNumber >= ROUNDS
                && defects == 0
                && newFindings.stream().noneMatch(List::isEmpty)
                && newFindings.get(ROUNDS - 1).size() >= newFindings.get(0).size();
        return new Recap.Signal(
                "plateau",
                fired,
                "New findings in the last %s: %s, with %s fixed."
                        .formatted(
                                TextFormat.count(rounds.size(), "round"),
                                TextFormat.list(
                                        newFindings.stream().map(List::size).toList()),
                                TextFormat.count(defects, "defect")),
                fired ? rounds : List.of());
    }

    /** A fix that a person asked for counts as a defect too, since it justifies a round. */
    private static boolean isDefect(Finding finding) {
        return finding.isManuallyDecided() || finding.decisionToReport().rule().startsWith("fix.defect");
    }

    private static Optional<String> strongDrift(int recappedRoundNumber, StoredLoop stored) {
        List<Change> fixes = stored.unrevertedFixes().stream()
                .filter(change -> change.round() > recappedRoundNumber)
                .toList();
        long outOfScopeRounds = fixes.stream()
                .filter(change -> !change.reach().outside().isEmpty())
                .map(Change::round)
                .distinct()
                .count();
        long outOfScopeFiles = fixes.stream()
                .flatMap(change -> change.reach().outside().stream())
                .distinct()
                .count();
        if (outOfScopeRounds >= ROUNDS && outOfScopeFiles >= ROUNDS) {
            return Optional.of("%d rounds have reached outside the original diff.".formatted(outOfScopeRounds));
        }
        int growth = fixes.stream()
                        .flatMap(change -> change.files().stream())
                        .filter(file -> !PullRequestScope.isTestOrChangelog(file.path()))
                        .mapToInt(file -> file.added() - file.removed())
                        .sum()
                - SameFaultRules.growth(stored, fixes);
        int scope = Lists.last(fixes).map(change -> change.reach().scopeLines()).orElse(0);
        return scope > 0 && growth > 2 * Math.max(scope, DriftDetector.ALWAYS_ALLOWED_LINES)
                ? Optional.of("Our commits have added more than twice the original diff.")
                : Optional.empty();
    }
}
