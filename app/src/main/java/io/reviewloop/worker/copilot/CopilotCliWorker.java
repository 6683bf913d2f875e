package io.reviewloop.worker.copilot;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.GuardDenialHandler;
import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.copilot.CopilotCli.Model;
import io.reviewloop.worker.copilot.CopilotCli.ToolAccess;
import io.reviewloop.workspace.git.Worktree;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A worker that runs Copilot CLI. It judges with read-only tools, and fixes with tools that only read and edit files.
 */
public record CopilotCliWorker(CopilotCli cli, Models models) implements Worker {
    static final String NAME = "copilot-cli";

    public record Models(Model triage, Model fix, Model recap, Model secondOpinion) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return ask(
                taskContext,
                PromptRenderer.triage(taskContext, assignments),
                models.triage(),
                worktree,
                WorkerAnswerParser::parseDecisions);
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        String prompt = PromptRenderer.withFileTools(PromptRenderer.fix(taskContext, assignments, failed));
        return WorkerResult.of(() -> edit(taskContext, prompt, worktree))
                .attributedTo(NAME, models.fix().name());
    }

    private List<FindingFixResult> edit(TaskContext taskContext, String prompt, Worktree worktree)
            throws TaskFailedException {
        TreeId originalTree = worktree.captureTree();
        CopilotCli.Outcome outcome =
                cli.run(prompt, ToolAccess.EDIT, models.fix(), worktree.folder(), taskContext.pullRequest());
        outcome.denials().forEach(GuardDenialHandler::handOffIfQuarantined);
        List<FindingFixResult> results = read(outcome, WorkerAnswerParser::results);
        JsonNode answer = WorkerAnswerParser.parseLastObject(outcome.answer());
        Optional<GuardDenial> deniedMove = FileMoveApplier.asPatch(answer)
                .flatMap(patch -> cli.checkPatch(patch, worktree.folder(), taskContext.pullRequest()));
        if (deniedMove.isPresent()) {
            GuardDenialHandler.handOffIfQuarantined(deniedMove.get());
            worktree.restore(originalTree);
        } else {
            FileMoveApplier.apply(answer, worktree.folder());
        }
        return deniedMove
                .or(() -> outcome.denials().stream().reduce((earlier, later) -> later))
                .map(denial -> GuardDenialHandler.explain(
                        results, denial, worktree.captureTree().equals(originalTree)))
                .orElse(results);
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return ask(
                taskContext,
                PromptRenderer.secondOpinion(taskContext, assignments),
                models.secondOpinion(),
                worktree,
                WorkerAnswerParser::parseSecondOpinions);
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        return ask(
                taskContext,
                PromptRenderer.recap(taskContext, rounds, signals),
                models.recap(),
                worktree,
                WorkerAnswerParser::parseRecapAdvice);
    }

    private <T> WorkerResult<T> ask(
            TaskContext taskContext,
            String prompt,
            Model model,
            Worktree worktree,
            WorkerAnswerParser.Reader<T> reader) {
        return WorkerResult.of(() -> read(
                        cli.run(prompt, ToolAccess.READ, model, worktree.folder(), taskContext.pullRequest()), reader))
                .attributedTo(NAME, model.name());
    }

    private static <T> T read(CopilotCli.Outcome outcome, WorkerAnswerParser.Reader<T> reader)
            throws TaskFailedException {
        try {
            return reader.read(WorkerAnswerParser.parseLastObject(outcome.answer()));
        } catch (TaskFailedException e) {
            throw e.withOutput(outcome.answer());
        }
    }
}
