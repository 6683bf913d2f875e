package io.reviewloop.loop.steps;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ManualActions;
import io.reviewloop.loop.precedent.PrecedentRecorder;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Worker;
import java.util.List;
import org.springframework.stereotype.Component;

/** Applies a person's or an agent's decision on a finding, from any entry point. */
@Component
public record ManualDecisionHandler(
        LoopDatabase database, LoopLifecycle lifecycle, Worker worker, PrecedentRecorder precedents) {
    private static final int MAX_RATIONALE_LENGTH = 1500;

    /** The caller must lock the loop's row. Any loop but a paused one acts on the decision, even if it had ended. */
    public Finding apply(Loop loop, Snapshot snapshot, long findingId, Decision decision, Actor actor) {
        StoredLoop stored = database.load(loop);
        Finding finding = stored.finding(findingId);
        List<LoopEvent> events = ManualActions.decide(
                stored,
                finding,
                decision,
                snapshot.threadOf(finding).flatMap(ReviewThread::latestByOthers).orElse(null));
        requireWorkerCanAct(finding, decision.action());
        database.recordUnfenced(loop.id(), events);
        precedents.recordDecision(loop, snapshot, finding, decision, actor);
        database.audit(
                loop.id(),
                actor.auditEvent("Decided finding %d: %s.".formatted(findingId, decision.action()))
                        .with("rationale", decision.rationale().isEmpty() ? null : decision.rationale()));
        if (loop.status().state() == LoopState.PAUSED) {
            lifecycle.recountNeedsYou(loop);
        } else {
            lifecycle.continueRun(loop, "Carrying out %s's decision.".formatted(actor.publicName()));
        }
        return database.load(loop).finding(findingId);
    }

    public static Decision decision(Action action, String rationale, Actor actor) {
        if (action == Action.ESCALATE) {
            throw Problem.invalid("action must be FIX or DECLINE.");
        }
        if (action == Action.DECLINE && rationale.isBlank()) {
            throw Problem.invalid(
                    "A decline needs a reason, which is posted as the reply. Give it as the rationale, or after `/reviewloop decline`.");
        }
        if (rationale.length() > MAX_RATIONALE_LENGTH) {
            throw Problem.invalid("The rationale has %d characters, and a reply quotes %d at most. Shorten it."
                    .formatted(rationale.length(), MAX_RATIONALE_LENGTH));
        }
        return new Decision(
                action,
                actor.agent() ? Decision.AGENT_RULE : BuiltInRule.PERSON.id(),
                TextFormat.replaceNul(rationale.strip()));
    }

    private void requireWorkerCanAct(Finding finding, Action action) {
        if (action == Action.FIX && !worker.canFix(finding)) {
            throw Problem.conflict(
                    "The %s worker cannot make this fix, as the comment has no suggestion to apply. Fix it yourself, decline it, or give the service a model: install Copilot CLI, or set reviewloop.worker.command."
                            .formatted(worker.name()));
        }
    }
}
