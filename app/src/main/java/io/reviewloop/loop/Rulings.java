package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Action;
import io.reviewloop.model.Actor;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import io.reviewloop.worker.Worker;
import org.springframework.stereotype.Component;

/** A person's or an agent's decision on a finding, from any entry point. */
@Component
public record Rulings(Store store, Runs runs, Worker worker) {
    private static final int LONGEST_RATIONALE = 1500;

    /** The caller holds the loop's row. A paused loop keeps the decision; any other carries it out, even if it had ended. */
    public Finding rule(Loop loop, Snapshot snapshot, long findingId, Decision decision, Actor actor) {
        Ledger ledger = store.ledger(loop);
        Finding finding = ledger.finding(findingId);
        checkDecidable(ledger, finding, decision.action());
        ledger.changes(Change.State.PREPARED).stream()
                .filter(finding::isIn)
                .forEach(change -> store.changes().discard(loop, change));
        store.findings()
                .rule(
                        finding,
                        decision,
                        snapshot.threadOf(finding)
                                .flatMap(ReviewThread::latestByOthers)
                                .orElse(null));
        store.journal()
                .add(
                        loop.id(),
                        actor.did("Decided finding %d: %s.".formatted(findingId, decision.action()))
                                .with("rationale", decision.rationale().isEmpty() ? null : decision.rationale()));
        if (loop.status().state() == LoopState.PAUSED) {
            runs.recount(loop);
        } else {
            runs.goOn(loop, "Carrying out %s's decision.".formatted(actor.inPublic()));
        }
        return store.ledger(loop).finding(findingId);
    }

    public static Decision decision(Action action, String rationale, Actor actor) {
        if (action == Action.ESCALATE) {
            throw Problem.invalid("action must be FIX or DECLINE.");
        }
        if (action == Action.DECLINE && rationale.isBlank()) {
            throw Problem.invalid(
                    "A decline needs a reason, which is posted as the reply. Give it as the rationale, or after `/reviewloop decline`.");
        }
        if (rationale.length() > LONGEST_RATIONALE) {
            throw Problem.invalid("The rationale has %d characters, and a reply quotes %d at most. Shorten it."
                    .formatted(rationale.length(), LONGEST_RATIONALE));
        }
        return new Decision(
                action, actor.agent() ? Decision.AGENT_RULE : Rail.PERSON.id(), Prose.storable(rationale.strip()));
    }

    private void checkDecidable(Ledger ledger, Finding finding, Action action) {
        if (finding.isBy(Rail.CHANGES_REQUESTED)) {
            throw Problem.conflict(
                    "Only its reviewer can lift a request for changes. Ask them to look again, or dismiss the review on GitHub.");
        }
        if (!finding.isDecidable()) {
            throw Problem.conflict(
                    "Finding %d is settled, or is being settled. To take it up again, reopen its thread on GitHub."
                            .formatted(finding.id()));
        }
        if (ledger.isPushUnconfirmed() && finding.fix() != null && finding.fix().awaitsPush()) {
            throw Problem.conflict(
                    "The fix for finding %d is being pushed, and may be on the branch already. Let the loop find that out first; resume it if it is not running."
                            .formatted(finding.id()));
        }
        if (action == Action.FIX && !worker.canFix(finding)) {
            throw Problem.conflict(
                    "The %s worker cannot make this fix, as the comment has no suggestion to apply. Fix it yourself, decline it, or give the service a model: install Copilot CLI, or set reviewloop.worker.command."
                            .formatted(worker.name()));
        }
    }
}
