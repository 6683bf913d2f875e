package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.Optional;

/** Rules for reverting our own commits, after a recap's verdict or at a person's request. */
final class RevertRules {
    private RevertRules() {}

    static List<Change> changesToRevert(RuleInput input) {
        return input.stored().unrevertedFixes().stream()
                .filter(change -> change.revertState() == Change.RevertState.TO_REVERT)
                .toList();
    }

    /** The rules that detect other people's reverts run before this one. */
    static Optional<Step> prepare(RuleInput input) {

        List<Change> changesToRevert = changesToRevert(input);
        if (changesToRevert.isEmpty()
                || input.preparedChange().isPresent()
                || FixBlockerRules.findPushBlocker(input).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(new Step.Revert(
                changesToRevert, "Reverting our commits of %s.".formatted(named(rounds(changesToRevert)))));
    }

    /** Whether the loop is on its way to SHIPPED, and so starts no new work. */
    static boolean isShipping(RuleInput input) {
        return !changesToRevert(input).isEmpty()
                ? verdict(input).isPresent()
                : !revertedRounds(input).isEmpty();
    }

    static boolean isUnderWay(RuleInput input) {
        return !changesToRevert(input).isEmpty() || isShipping(input);
    }

    private static Optional<Recap> verdict(RuleInput input) {
        return input.stored()
                .lastRecap()
                .filter(recap -> recap.verdict() == Recap.Verdict.REVERT_AND_SHIP && !recap.shipped());
    }

    private static List<Integer> revertedRounds(RuleInput input) {
        List<Integer> named = verdict(input).map(Recap::revertRounds).orElse(List.of());
        return rounds(input.stored().changes().stream()
                .filter(change -> change.revertState() == Change.RevertState.REVERTED && named.contains(change.round()))
                .toList());
    }

    private static List<Integer> rounds(List<Change> changes) {
        return changes.stream().map(Change::round).distinct().toList();
    }

    private static String named(List<Integer> rounds) {
        return (rounds.size() == 1 ? "round " : "rounds ") + TextFormat.list(rounds);
    }

    static Optional<Step> ship(RuleInput input) {
        List<Integer> rounds = revertedRounds(input);
        if (rounds.isEmpty() || !changesToRevert(input).isEmpty()) {
            return Optional.empty();
        }
        int untouched =
                FixRules.untriaged(input).size() + FixRules.unfixed(input).size();
        var cause = new Cause.Shipped(
                rounds, untouched, Cause.OpenChecks.of(input.snapshot().codeChecks()));
        return Optional.of(new Step.Ship(ConvergenceRules.proof(input, rounds), cause));
    }
}
