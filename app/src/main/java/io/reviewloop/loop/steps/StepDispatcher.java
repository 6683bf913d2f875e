package io.reviewloop.loop.steps;

import io.reviewloop.loop.Step;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Sends each step to its executor. */
@Component
public record StepDispatcher(
        ReviewRequestExecutor requestExecutor,
        TriageExecutor triageExecutor,
        SecondOpinionExecutor secondOpinionExecutor,
        RecapExecutor recapExecutor,
        FixExecutor fixExecutor,
        FailedCheckHandler checkHandler,
        CheckRerunExecutor reruns,
        RevertExecutor revertExecutor,
        PushExecutor pushExecutor,
        FixSuggestionExecutor suggestionExecutor,
        FixInspectionExecutor inspectionExecutor,
        ReplyExecutor replyExecutor,

        SlashCommandHandler commandHandler,
        StatusCommentUpdater statusComment,
        WorkerStepRunner workerSteps,
        WorkSlotLimiter slots) {
    /** Returns a wait if the step cannot be finished yet. */
    public Optional<Step.Wait> execute(Step.Executable executable, StepContext context) {
        var visitor = new Step.Visitor() {
            Optional<Step.Wait> wait = Optional.empty();

            @Override
            public void requestReview(Step.RequestReview step) {
                wait = requestExecutor.request(context, step.effort(), step.dollars());
            }

            @Override
            public void requestByComment(Step.RequestByComment step) {
                wait = requestExecutor.requestByComment(context, step.bot());
            }

            @Override
            public void triage(Step.Triage step) {
                wait = workerSteps.run(step, context, task -> triageExecutor.triage(context, task, step.findings()));
            }

            @Override
            public void secondOpinion(Step.GetSecondOpinion step) {
                wait = workerSteps.run(
                        step, context, task -> secondOpinionExecutor.ask(context, task, step.findings()));
            }

            @Override
            public void fix(Step.Fix step) {
                wait = workerSteps.run(step, context, task -> fixExecutor.fix(context, task, step.findings()));
            }

            @Override
            public void revert(Step.Revert step) {
                wait = slots.run(context.loop(), () -> revertExecutor.prepare(context, step.changes()));
            }

            @Override
            public void recap(Step.RunRecap step) {
                wait = workerSteps.run(step, context, task -> recapExecutor.recap(context, task, step.limit()));
            }

            @Override
            public void push(Step.Push step) {
                wait = pushExecutor.push(context, step.change(), step.baseline());
            }

            @Override
            public void reapply(Step.ReapplyChange step) {
                wait = pushExecutor.reapply(context, step.change());
            }

            @Override
            public void discard(Step.DiscardChange step) {
                pushExecutor.withdraw(context, step.change());
            }

            @Override
            public void offer(Step.OfferChange step) {
                suggestionExecutor.offer(context, step.change());
            }

            @Override
            public void inspectFixes(Step.InspectFixes step) {
                inspectionExecutor.inspect(context, step.since());
            }

            @Override
            public void readChecks(Step.ReadChecks step) {
                checkHandler.createFinding(context, step);
            }

            @Override
            public void rerunCheck(Step.RerunCheck step) {
                wait = reruns.request(context, step);
            }

            @Override
            public void reply(Step.Reply step) {

                wait = replyExecutor.reply(context, step);
            }

            @Override
            public void answerInStatus(Step.AnswerInStatus step) {

                wait = statusComment.answer(context, step);
            }

            @Override
            public void resolve(Step.Resolve step) {
                wait = replyExecutor.resolve(context, step);
            }

            @Override
            public void reopen(Step.Reopen step) {
                wait = replyExecutor.reopen(context, step);
            }

            @Override
            public void editDescription(Step.EditDescription step) {
                wait = replyExecutor.reword(context, step.finding());
            }

            @Override
            public void runCommand(Step.RunCommand step) {
                commandHandler.handle(context, step.command());
            }

            @Override
            public void acknowledgeCommand(Step.AcknowledgeCommand step) {
                wait = commandHandler.acknowledge(context, step.command(), step.rejection());
            }

            @Override
            public void reactivate(Step.Reactivate step) {
                // Recording the status of this step is all that it needs.
            }
        };
        executable.accept(visitor);
        return visitor.wait;
    }
}
