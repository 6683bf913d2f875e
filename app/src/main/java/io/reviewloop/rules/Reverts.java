package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** Taking our own commits back, on a recap's verdict or a person's click. */
final class Reverts {
    private Reverts() {}

    static List<Change> wanted(Situation at) {
        return at.ledger().standingFixes().stream()
                .filter(change -> change.fate() == Change.Fate.TO_REVERT)
                .toList();
    }

    /** Other people's reverts are looked for first. */
    static Optional<Step> prepare(Situation at) {

        List<Change> wanted = wanted(at);
        if (wanted.isEmpty()
                || at.prepared().isPresent()
                || Obstacles.toPushing(at).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(new Step.Revert(wanted, "Reverting our commits of %s.".formatted(named(rounds(wanted)))));
    }

    /** Whether the loop is on its way to SHIPPED, and so takes up nothing new. */
    static boolean isShipping(Situation at) {
        return !wanted(at).isEmpty() ? verdict(at).isPresent() : !reverted(at).isEmpty();
    }

    static boolean isUnderWay(Situation at) {
        return !wanted(at).isEmpty() || isShipping(at);
    }

    private static Optional<Recap> verdict(Situation at) {
        return at.ledger()
                .lastRecap()
                .filter(recap -> recap.verdict() == Recap.Verdict.REVERT_AND_SHIP && !recap.shipped());
    }

    private static List<Integer> reverted(Situation at) {
        List<Integer> named = verdict(at).map(Recap::revertRounds).orElse(List.of());
        return rounds(at.ledger().changes().stream()
                .filter(change -> change.fate() == Change.Fate.REVERTED && named.contains(change.round()))
                .toList());
    }

    private static List<Integer> rounds(List<Change> changes) {
        return changes.stream().map(Change::round).distinct().toList();
    }

    private static String named(List<Integer> rounds) {
        return (rounds.size() == 1 ? "round " : "rounds ") + Prose.list(rounds);
    }

    static Optional<Step> ship(Situation at) {
        List<Integer> rounds = reverted(at);
        if (rounds.isEmpty() || !wanted(at).isEmpty()) {
            return Optional.empty();
        }
        int untouched = Work.untriaged(at).size() + Work.unfixed(at).size();
        String reason =
                "By the verdict on the recap, our commits of %s are reverted. Copilot has not reviewed the result.%s%s"
                        .formatted(
                                named(rounds),
                                untouched == 0
                                        ? ""
                                        : " %s came in too late to be answered."
                                                .formatted(Prose.count(untouched, "finding")),
                                AfterPush.caveat(at.snapshot().checks()));
        return Optional.of(new Step.Ship(Convergence.proof(at, rounds), Convergence.withNeedsYou(at, reason)));
    }
}
