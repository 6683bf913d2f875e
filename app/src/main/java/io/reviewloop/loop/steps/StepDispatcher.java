package io.reviewloop.loop.steps;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.review.Finding;
import java.util.List;
import org.springframework.stereotype.Component;

/** Sends each step to its executor. */
@Component
public record StepDispatcher(
        ReviewRequestExecutor reviewRequestExecutor,
        TriageExecutor triageExecutor,
        RecapExecutor recapExecutor,
        FixExecutor fixExecutor,
        FailedCheckHandler failedCheckHandler,
        CheckRerunExecutor reruns,
        RevertExecutor revertExecutor,
        PushExecutor pushExecutor,
        FixSuggestionExecutor fixSuggestionExecutor,
        FixInspectionExecutor fixInspectionExecutor,
        ReplyExecutor replyExecutor,

        SlashCommandHandler slashCommandHandler,
        StatusCommentUpdater statusComment,
        WorkSlotLimiter slots) {
    public void execute(Step step, StepContext context) {
        Loop loop = context.loop();
        if (step instanceof Step.RequestReview request) {
            reviewRequestExecutor.request(context, request.effort(), request.dollars());
        } else if (step instanceof Step.Triage triage) {
            slots.run(loop, () -> triageExecutor.triage(context, triage.findings()));
        } else if (step instanceof Step.Fix fix) {
            slots.run(loop, () -> fixExecutor.fix(context, fix.findings()));
        } else if (step instanceof Step.Revert revert) {
            slots.run(loop, () -> revertExecutor.prepare(context, revert.changes()));
        } else if (step instanceof Step.RunRecap recap) {
            slots.run(loop, () -> recapExecutor.recap(context, recap.limit()));
        } else if (step instanceof Step.Push push) {
            pushExecutor.push(context, push.change(), push.baseline());
        } else if (step instanceof Step.ReapplyChange reapply) {
            pushExecutor.reapply(context, reapply.change());
        } else if (step instanceof Step.DiscardChange withdraw) {
            pushExecutor.withdraw(context, withdraw.change());
        } else if (step instanceof Step.OfferChange offer) {
            fixSuggestionExecutor.offer(context, offer.change());
        } else if (step instanceof Step.InspectFixes inspect) {
            fixInspectionExecutor.inspect(context, inspect.since());
        } else if (step instanceof Step.ReadChecks checks) {
            failedCheckHandler.createFinding(context, checks);
        } else if (step instanceof Step.RerunCheck rerun) {
            reruns.request(context, rerun);
        } else if (step instanceof Step.Reply reply) {
            confirmHeadIfCommitsCited(context, reply.findings());
            replyExecutor.reply(context, reply.findings());
        } else if (step instanceof Step.AnswerInStatus answer) {
            confirmHeadIfCommitsCited(context, answer.findings());
            statusComment.answer(context, answer);
        } else if (step instanceof Step.Resolve resolve) {
            replyExecutor.resolve(context, resolve.findings());
        } else if (step instanceof Step.Reopen reopen) {
            replyExecutor.reopen(context, reopen.findings());
        } else if (step instanceof Step.EditDescription reword) {
            replyExecutor.reword(context, reword.finding());
        } else if (step instanceof Step.RunCommand obey) {
            slashCommandHandler.handle(context, obey.command());
        } else if (step instanceof Step.AcknowledgeCommand done) {
            slashCommandHandler.acknowledge(context, done.command(), done.rejection());
        } else if (!(step instanceof Step.Reactivate)) {
            throw new IllegalArgumentException("No executor for " + step);
        }
    }

    /** A push that GitHub does not show yet may have dropped the commit that a reply cites. */
    private static void confirmHeadIfCommitsCited(StepContext context, List<Finding> findings) {
        if (findings.stream().anyMatch(finding -> finding.commit() != null)) {
            context.branch().requireTipAt(context.snapshot().head());
        }
    }
}
