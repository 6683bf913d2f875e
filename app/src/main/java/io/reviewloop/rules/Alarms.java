package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Scope;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What calls the recap gate early. It is read from the ledger alone, since it is asked before every request. */
final class Alarms {
    private static final int ROUNDS = 3;

    private Alarms() {}

    /** The alarm that the rounds after this one raise, as a sentence. */
    static Optional<String> since(int recapped, Ledger ledger) {
        if (oscillations(recapped, ledger) > 0) {
            return Optional.of("An edit would have undone or redone an earlier fix.");
        }
        return plateau(recapped, ledger).fired()
                ? Optional.of("The findings have reached a plateau.")
                : strongDrift(recapped, ledger);
    }

    static int oscillations(int recapped, Ledger ledger) {
        return ledger.findings(finding ->
                        finding.isBy(Rail.OSCILLATION) && finding.remark().round() > recapped)
                .size();
    }

    static boolean isNew(Finding finding) {
        return finding.remark().isCopilots()
                && !finding.isRepeat()
                && !finding.isBy(Rail.ADVICE)
                && !finding.isAccepted();
    }

    /** Three rounds in which new findings do not fall, and none is a fixed defect. */
    static Recap.Signal plateau(int recapped, Ledger ledger) {
        // A review that a ruleset brought may not have been worked on yet.
        boolean untouched = ledger.findings().stream().anyMatch(Work::isUntriaged);
        int last = ledger.round() - (untouched ? 1 : 0);
        List<Integer> rounds = IntStream.rangeClosed(Math.max(1, last - ROUNDS + 1), last)
                .boxed()
                .toList();
        List<List<Finding>> fresh = rounds.stream()
                .map(round -> ledger.findings(finding -> finding.remark().round() == round && isNew(finding)))
                .toList();
        long defects = fresh.stream()
                .flatMap(List::stream)
                .filter(finding -> finding.isFixed() && isDefect(finding))
                .count();
        boolean fired = last - recapped >= ROUNDS
                && defects == 0
                && fresh.stream().noneMatch(List::isEmpty)
                && fresh.get(ROUNDS - 1).size() >= fresh.get(0).size();
        return new Recap.Signal(
                "plateau",
                fired,
                "New findings in the last %s: %s, with %s fixed."
                        .formatted(
                                Prose.count(rounds.size(), "round"),
                                Prose.list(fresh.stream().map(List::size).toList()),
                                Prose.count(defects, "defect")),
                fired ? rounds : List.of());
    }

    /** What a person wants fixed is worth a round too. */
    private static boolean isDefect(Finding finding) {
        return finding.past().ruled() || finding.decisionToReport().rule().startsWith("fix.defect");
    }

    private static Optional<String> strongDrift(int recapped, Ledger ledger) {
        List<Change> fixes = ledger.standingFixes().stream()
                .filter(change -> change.round() > recapped)
                .toList();
        long strayRounds = fixes.stream()
                .filter(change -> !change.reach().outside().isEmpty())
                .map(Change::round)
                .distinct()
                .count();
        long strayFiles = fixes.stream()
                .flatMap(change -> change.reach().outside().stream())
                .distinct()
                .count();
        if (strayRounds >= ROUNDS && strayFiles >= ROUNDS) {
            return Optional.of("%d rounds have reached outside the original diff.".formatted(strayRounds));
        }
        int growth = fixes.stream()
                .flatMap(change -> change.files().stream())
                .filter(file -> !Scope.isCompanion(file.path()))
                .mapToInt(file -> file.added() - file.removed())
                .sum();
        int scope = Lists.last(fixes).map(change -> change.reach().scopeLines()).orElse(0);
        return scope > 0 && growth > 2 * Math.max(scope, Drift.ALWAYS_ALLOWED_LINES)
                ? Optional.of("Our commits have added more than twice the original diff.")
                : Optional.empty();
    }
}
