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

    /** The first rule that has something to say wins. */
    static final List<Function<Situation, Optional<Step>>> BY_PRIORITY = List.of(
            Rules::closed,
            Rules::unsettledWrite,
            Obedience::next,
            Rules::confidential,
            Bystander::draft,
            Work::pushNotShownYet,
            Answers::resolveNotShownYet,
            Bystander::quietPeriod,
            // Ahead of every reply and proof, which would otherwise cite a fix that is gone.
            Bystander::inspect,
            Answers::reopen,
            Gate::personsVerdict,
            Answers::reword,
            // A ruleset can have the next review in before we have replied; that must not hold the replies up.
            Answers::afterPush,
            Bystander::conflict,
            Work::push,
            Reverts::prepare,
            Gate::beforeMoreWork,
            Work::triage,
            Work::fix,
            Approval::hold,
            Answers::answer,
            Answers::resolve,
            Requests::awaitReview,
            Work::cannotGoOn,
            AfterPush::checks,
            Reverts::ship,
            Bystander::conflictUndecided,
            Convergence::conclude,
            Requests::afterSetback,
            Gate::beforeRequest,
            Spend::dailyCap);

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

    /** A write whose answer was lost may still be on its way. Only a snapshot taken after a pause can tell. */
    private static Optional<Step> unsettledWrite(Situation at) {
        Intent intent = at.ledger().openIntent();
        if (intent == null) {
            return Optional.empty();
        }
        // Done twice, some writes change nothing. The others would show twice, or be paid for twice.
        boolean harmlessTwice = switch (intent.kind()) {
            case PUSH, RESOLVE, REOPEN, REWORD, REACT -> true;
            case REQUEST, REPLY, STATUS, REFUSE -> false;
        };
        int failures = Math.max(1, at.ledger().loop().failures());
        return at.waitUntil(
                intent.at().plus(at.backoff(harmlessTwice ? failures : failures + 2)),
                Step.Cause.READ_BACK,
                "GitHub did not confirm the last write. Checking whether it took effect before going on.");
    }
}
