package io.reviewloop.rules;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Actor;
import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** What keeps a loop from running away: the recap gate, {@code max-rounds}, the spend cap, and the end of a single iteration. */
final class Gate {
    private Gate() {}

    static Optional<Step> beforeRequest(Situation at) {
        Optional<String> limit = Requests.madeInThisRun(at) >= at.limits().maxRounds()
                ? outOfRounds(at)
                : Spend.beyondLoopCap(at, Spend.ofNext(at));
        return stopped(at)
                .or(() -> limit.map(why -> exhausted(at, why)))
                .or(() -> due(at))
                .or(() -> early(at));
    }

    /**
     * Where a ruleset has Copilot review every push, a loop can go on for ever without a request of its own. So the same
     * limits hold before it takes up a review that its own push brought.
     */
    static Optional<Step> beforeMoreWork(Situation at) {
        List<Change> pushes = at.pushesInThisRun();
        int waiting = Work.untriaged(at).size();
        if (waiting == 0 || pushes.isEmpty() || Reverts.isUnderWay(at)) {
            return Optional.empty();
        }
        if (at.singleIteration() && !at.follows()) {
            return Situation.handOff(
                    "The single iteration is over, and %s came in after its push. Resume to run another."
                            .formatted(Prose.count(waiting, "new finding")));
        }
        long rounds = pushes.stream()
                .filter(push -> !push.isRevert() && !at.ledger().mends(push))
                .count();
        Optional<String> limit = rounds > at.limits().maxRounds() ? outOfRounds(at) : Spend.beyondLoopCap(at, 0);
        boolean pushedPastGate = pushes.stream().anyMatch(push -> push.round() >= lastMultiple(at));
        return stopped(at)
                .or(() -> limit.map(why -> exhausted(at, why)))
                .or(() -> pushedPastGate ? due(at) : Optional.empty())
                .or(() -> early(at))
                .or(() -> Spend.awaitTomorrow(at, 0));
    }

    /** A person's stop holds at once. Only what is owed for a push that has landed, or for their own decisions, comes first. */
    static Optional<Step> personsVerdict(Situation at) {
        boolean owed = at.ledger().findings().stream().anyMatch(finding -> isOwed(at, finding));
        boolean theirs = at.ledger().lastRecap().filter(Recap::wasOverruled).isPresent();
        return theirs && !owed && !Reverts.isUnderWay(at) ? stopped(at) : Optional.empty();
    }

    private static boolean isOwed(Situation at, Finding finding) {
        boolean decided = finding.past().ruled();
        return (decided && finding.standing().open() && finding.answer() == null)
                || ((decided || finding.isFixed() || finding.isUndone())
                        && (Answers.isOwedAnswer(at, finding) || Answers.isOwedResolve(at, finding)));
    }

    private static int lastMultiple(Situation at) {
        int interval = at.limits().recapInterval();
        return at.snapshot().round() / interval * interval;
    }

    /** A recap at round N covers every multiple up to N, so no jump in the count can skip the gate. */
    private static Optional<Step> due(Situation at) {
        return lastMultiple(at) > at.ledger().recappedRound() ? Optional.of(runRecap(at, false, "")) : Optional.empty();
    }

    /** Once at most between multiples: of the recaps since the last one, the first was the gate's own. */
    private static Optional<Step> early(Situation at) {
        int multiple = lastMultiple(at);
        long since = at.ledger().recaps().stream()
                .filter(recap -> recap.round() >= multiple)
                .count();
        return since > (multiple == 0 ? 0 : 1)
                        || at.ledger().recappedRound() >= at.snapshot().round()
                ? Optional.empty()
                : Alarms.since(at.ledger().recappedRound(), at.ledger()).map(alarm -> runRecap(at, false, alarm + " "));
    }

    private static Step runRecap(Situation at, boolean limit, String why) {
        return new Step.RunRecap(
                limit,
                "%sSetting %s against the pull request's original scope."
                        .formatted(why, Prose.count(at.snapshot().round(), "round")));
    }

    private static Optional<Step> stopped(Situation at) {
        return at.ledger()
                .lastRecap()
                .filter(recap -> !recap.letsLoopGoOn())
                .map(recap -> new Step.HandOff(
                        "The recap at round %d stopped the loop: %s%s Take it from here, or resume to overrule the recap."
                                .formatted(
                                        recap.round(),
                                        recap.wasOverruled()
                                                ? Actor.inPublic(recap.byAgent()) + " gave the verdict."
                                                : Prose.sentence(recap.rationale()),
                                        advice(at, recap))));
    }

    private static String advice(Situation at, Recap recap) {
        if (recap.verdict() == Recap.Verdict.REVERT_AND_SHIP) {
            boolean ours = at.ledger().standingFixes().stream()
                    .anyMatch(change -> recap.revertRounds().contains(change.round()));
            return " The verdict is to revert the rounds that drifted (%s) and ship the rest. %s"
                    .formatted(
                            recap.revertRounds().isEmpty() ? "it names none" : Prose.list(recap.revertRounds()),
                            ours
                                    ? "Give that verdict yourself to have it carried out."
                                    : "ReviewLoop reverts only its own commits, and has none there.");
        }
        List<Integer> apart = recap.roundsToSplitOff();
        return apart.isEmpty()
                ? ""
                : " The commits that deserve a pull request of their own are on the dashboard as a patch, and at GET /api/v1/loops/%d/patch?rounds=%s."
                        .formatted(
                                at.ledger().loop().id(),
                                apart.stream().map(String::valueOf).collect(joining(",")));
    }

    private static Optional<String> outOfRounds(Situation at) {
        return Optional.of(
                "The loop has used the %s that reviewloop.max-rounds allows, and has not converged. Read the recap, and resume to allow as many again."
                        .formatted(Prose.count(at.limits().maxRounds(), "round")));
    }

    /** The person who takes over gets a recap, though its verdict cannot lift the limit. */
    private static Step exhausted(Situation at, String why) {
        return at.ledger().recappedRound() < at.snapshot().round() ? runRecap(at, true, "") : new Step.HandOff(why);
    }
}
