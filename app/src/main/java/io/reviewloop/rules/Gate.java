package io.reviewloop.rules;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** What keeps a loop from running away: the recap gate, {@code max-rounds}, and the end of a single iteration. */
final class Gate {
    private Gate() {}

    static Optional<Step> beforeRequest(Situation at) {
        return recap(at)
                .or(() -> Requests.madeInThisRun(at) >= at.limits().maxRounds() ? exhausted(at) : Optional.empty());
    }

    /**
     * Where a ruleset has Copilot review every push, a loop can go on for ever without a request of its own. So the
     * same limits hold before it takes up a review that its own push brought.
     */
    static Optional<Step> beforeMoreWork(Situation at) {
        List<Change> pushes = at.pushesInThisRun();
        int waiting = Work.untriaged(at).size();
        if (waiting == 0 || pushes.isEmpty()) {
            return Optional.empty();
        }
        if (at.singleIteration()) {
            return Situation.handOff(
                    "The single iteration is over, and %s came in after its push. Resume to run another."
                            .formatted(Prose.count(waiting, "new finding")));
        }
        boolean pushedPastGate = pushes.stream().anyMatch(push -> push.round() >= lastMultiple(at));
        Optional<Step> recap = pushedPastGate ? recap(at) : Optional.empty();
        return recap.or(() -> pushes.size() > at.limits().maxRounds() ? exhausted(at) : Optional.empty());
    }

    /** A person's stop holds at once. Only what is owed for a push that has landed, or for their own decisions, comes first. */
    static Optional<Step> personsVerdict(Situation at) {
        if (at.ledger().findings().stream().anyMatch(finding -> isOwed(at, finding))) {
            return Optional.empty();
        }
        return Situation.last(at.ledger().recaps())
                .filter(recap -> recap.byPerson() && !recap.letsLoopGoOn())
                .map(recap -> new Step.HandOff(stoppedBy(recap)));
    }

    private static boolean isOwed(Situation at, Finding finding) {
        boolean decided = finding.revision() > 0;
        return (decided && finding.standing().open() && finding.answer() == null)
                || ((decided || finding.commit() != null)
                        && (Answers.isOwedAnswer(at, finding) || Answers.isOwedResolve(at, finding)));
    }

    private static int lastMultiple(Situation at) {
        int interval = at.limits().recapInterval();
        return at.snapshot().round() / interval * interval;
    }

    /** A recap at round N covers every multiple up to N, so no jump in the count can skip the gate. */
    private static Optional<Step> recap(Situation at) {
        Recap latest = Situation.last(at.ledger().recaps()).orElse(null);
        if (latest != null && !latest.letsLoopGoOn()) {
            return Situation.handOff(stoppedBy(latest));
        }
        int covered = latest == null ? 0 : latest.round();
        return lastMultiple(at) > covered ? runRecap(at) : Optional.empty();
    }

    private static Optional<Step> runRecap(Situation at) {
        return Optional.of(new Step.RunRecap("Setting %s against the pull request's original scope."
                .formatted(Prose.count(at.snapshot().round(), "round"))));
    }

    private static String stoppedBy(Recap recap) {
        String advice = "";
        if (recap.verdict() == Recap.Verdict.REVERT_AND_SHIP) {
            String rounds = recap.revertRounds().stream().map(String::valueOf).collect(joining(", "));
            advice =
                    " The verdict is to revert the rounds that drifted (%s) and ship the rest; ReviewLoop does not revert commits itself."
                            .formatted(rounds.isEmpty() ? "it names none" : rounds);
        }
        return "The recap at round %d stopped the loop: %s%s Take it from here, or resume to overrule the recap."
                .formatted(
                        recap.round(),
                        recap.byPerson() ? "a person gave the verdict." : Prose.sentence(recap.rationale()),
                        advice);
    }

    /** The person who takes over gets a recap, though its verdict cannot lift the limit. */
    private static Optional<Step> exhausted(Situation at) {
        int recapped = Situation.last(at.ledger().recaps()).map(Recap::round).orElse(0);
        if (recapped < at.snapshot().round()) {
            return runRecap(at);
        }
        return Situation.handOff(
                "The loop has used the %s that reviewloop.max-rounds allows, and has not converged. Read the recap, and resume to allow as many again."
                        .formatted(Prose.count(at.limits().maxRounds(), "round")));
    }
}
