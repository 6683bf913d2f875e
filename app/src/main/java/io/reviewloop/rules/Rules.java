package io.reviewloop.rules;

import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Picks a loop's next step. */
public final class Rules {
    public static final String DRAFT_REVIEW =
            "The account that ReviewLoop uses has a pending review on this pull request, and GitHub hides replies inside that draft. Submit or discard the pending review, then resume.";

    /**
     * The first rule that has something to say wins, and if none has, a review is requested. So each may take for granted
     * that those above it had nothing to say.
     */
    static final List<Function<Situation, Optional<Step>>> BY_PRIORITY = List.of(
            // Whether the loop may act at all.
            Rules::closed,
            Rules::unsettledWrite,
            Obedience::next,
            Rules::confidential,
            GivingWay::draft,

            // Whether the snapshot can be trusted, and our fixes are still there for a reply or a proof to cite.
            Work::pushNotShownYet,
            GivingWay::quietPeriod,
            GivingWay::inspect,
            EarlierAnswers::inspect,
            Answers::reopen,

            // Finishing what is begun. A ruleset can have the next review in already, which must not hold that up.
            Gate::personsVerdict,
            Answers::reword,
            Answers::owedForPush,
            GivingWay::conflict,
            Work::push,
            Reverts::prepare,

            // New findings. A fix goes on from Work::push above; declines and escalations are answered here.
            Gate::beforeMoreWork,
            Work::triage,
            Work::fix,
            Approval::hold,
            Answers::answer,
            Answers::resolve,

            // Nothing is left to answer: wait, or end.
            Requests::awaitReview,
            Obstacles::handOff,
            AfterPush::checks,
            Reverts::ship,
            GivingWay::conflictUndecided,
            Convergence::conclude,

            // Whether another review may be bought.
            Requests::afterSetback,
            Gate::beforeRequest,
            Spend::dailyCap,
            Approval::holdRequest);

    private Rules() {}

    /** The ledger must already hold what {@link Intake} finds in this snapshot. */
    public static Step decide(Snapshot snapshot, Ledger ledger, Policy policy, Instant now) {
        return decide(BY_PRIORITY, new Situation(snapshot, ledger, policy, now));
    }

    /** The simulation passes other rules, to show that it would notice a wrong one. */
    static Step decide(List<Function<Situation, Optional<Step>>> rules, Situation situation) {
        if (!situation.isRunning()) {
            return unsettledWrite(situation)
                    .or(() -> Obedience.next(situation))
                    .orElseGet(() -> Vigil.decide(situation));
        }
        for (var rule : rules) {
            Optional<Step> step = rule.apply(situation);
            if (step.isPresent()) {
                return step.get();
            }
        }
        return Requests.request(situation);
    }

    private static Optional<Step> closed(Situation at) {
        return at.pullRequest().isOpen() ? Optional.empty() : Optional.of(Vigil.close(at, true));
    }

    private static Optional<Step> confidential(Situation at) {
        return at.limits()
                .privacy()
                .objection(at.pullRequest(), at.ledger().loop().options())
                .map(Step.HandOff::new);
    }

    /** A write whose answer was lost may still be on its way. {@link ReadLag} allows for GitHub showing it late. */
    private static Optional<Step> unsettledWrite(Situation at) {
        Intent intent = at.ledger().openIntent();
        if (intent == null) {
            return Optional.empty();
        }
        // Done twice, some writes change nothing. The others would show twice, or be paid for twice.
        boolean harmlessTwice = switch (intent.kind()) {
            case PUSH, RESOLVE, REOPEN, REWORD, REACT, RERUN -> true;
            case REQUEST, REPLY, STATUS, REFUSE -> false;
        };
        int failures = Math.max(1, at.ledger().loop().failures());
        return at.waitUntil(
                intent.repeatableAt(at.backoff(harmlessTwice ? failures : failures + 2)),
                Step.Cause.READ_BACK,
                "GitHub did not confirm the last write. Checking whether it took effect before going on.");
    }
}
