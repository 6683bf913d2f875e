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
    public void execute(Step.Executable executable, StepContext context) {
        Loop loop = context.loop();
        executable.accept(new Step.Visitor() {
            @Override
            public void requestReview(Step.RequestReview step) {
                reviewRequestExecutor.request(context, step.effort(), step.dollars());
            }

            @Override
            public void triage(Step.Triage step) {
                slots.run(loop, () -> triageExecutor.triage(context, step.findings()));
            }

            @Override
            public void fix(Step.Fix step) {
                slots.run(loop, () -> fixExecutor.fix(context, step.findings()));
            }

            @Override
            public void revert(Step.Revert step) {
                slots.run(loop, () -> revertExecutor.prepare(context, step.changes()));
            }

            @Override
            public void recap(Step.RunRecap step) {
                slots.run(loop, () -> recapExecutor.recap(context, step.limit()));
            }

            @Override
            public void push(Step.Push step) {
                pushExecutor.push(context, step.change(), step.baseline());
            }

            @Override
            public void reapply(Step.ReapplyChange step) {
                pushExecutor.reapply(context, step.change());
            }

            @Override
            public void discard(Step.DiscardChange step) {
                pushExecutor.withdraw(context, step.change());
            }

            @Override
            public void offer(Step.OfferChange step) {
                fixSuggestionExecutor.offer(context, step.change());
            }

            @Override
            public void inspectFixes(Step.InspectFixes step) {
                fixInspectionExecutor.inspect(context, step.since());
            }

            @Override
            public void readChecks(Step.ReadChecks step) {
                failedCheckHandler.createFinding(context, step);
            }

            @Override
            public void rerunCheck(Step.RerunCheck step) {
                reruns.request(context, step);
            }

            @Override
            public void reply(Step.Reply step) {
                confirmHeadIfCommitsCited(context, step.findings());
                replyExecutor.reply(context, step.findings());
            }

            @Override
            public void answerInStatus(Step.AnswerInStatus step) {
                confirmHeadIfCommitsCited(context, step.findings());
                statusComment.answer(context, step);
            }

            @Override
            public void resolve(Step.Resolve step) {
                replyExecutor.resolve(context, step.findings());
            }

            @Override
            public void reopen(Step.Reopen step) {
                replyExecutor.reopen(context, step.findings());
            }

            @Override
            public void editDescription(Step.EditDescription step) {
                replyExecutor.reword(context, step.finding());
            }

            @Override
            public void runCommand(Step.RunCommand step) {
                slashCommandHandler.handle(context, step.command());
            }

            @Override
            public void acknowledgeCommand(Step.AcknowledgeCommand step) {
                slashCommandHandler.acknowledge(context, step.command(), step.rejection());
            }

            @Override
            public void reactivate(Step.Reactivate step) {
                // Recording the status of this step is all that it needs.
            }
        });
    }

    /** A push that GitHub does not show yet may have dropped the commit that a reply cites. */
    private static void confirmHeadIfCommitsCited(StepContext context, List<Finding> findings) {
        if (findings.stream().anyMatch(finding -> finding.commit() != null)) {
            context.branch().requireTipAt(context.snapshot().head());
        }
    }
}
