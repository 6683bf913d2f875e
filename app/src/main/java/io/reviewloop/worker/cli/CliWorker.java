package io.reviewloop.worker.cli;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.platform.Lists;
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
import io.reviewloop.worker.cli.CliRunner.Model;
import io.reviewloop.workspace.confinement.HiddenAgentFiles;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A worker that runs a coding agent's CLI. It judges with read-only tools, and fixes with tools that edit and verify. */
public record CliWorker(CliRunner cli, Models models) implements Worker {
    public record Models(Model triage, Model fix, Model recap, Model secondOpinion) {}

    @Override
    public String name() {
        return cli.description().name();
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        CliRun run = readOnly(taskContext, PromptRenderer.triage(taskContext, assignments), models.triage(), worktree);
        return run(run, assignments, worktree, outcome -> read(outcome, WorkerAnswerParser::parseDecisions));
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        String prompt = PromptRenderer.withFileTools(
                PromptRenderer.fix(taskContext, assignments, failed), taskContext.verifyTool() != null);
        var run = new CliRun(
                prompt,
                models.fix(),
                worktree.folder(),
                true,
                taskContext.pullRequest(),
                taskContext.spend(),
                taskContext.verifyTool());
        TreeId originalTree = worktree.captureTree();
        return run(run, assignments, worktree, outcome -> finishFix(outcome, taskContext, worktree, originalTree));
    }

    private List<FindingFixResult> finishFix(
            CliRunner.Outcome outcome, TaskContext taskContext, Worktree worktree, TreeId originalTree)
            throws TaskFailedException {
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
                .or(() -> Lists.last(outcome.denials()))
                .map(denial -> GuardDenialHandler.explain(
                        results, denial, worktree.captureTree().equals(originalTree)))
                .orElse(results);
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        String prompt = PromptRenderer.secondOpinion(taskContext, assignments);
        CliRun run = readOnly(taskContext, prompt, models.secondOpinion(), worktree);
        return run(run, assignments, worktree, outcome -> read(outcome, WorkerAnswerParser::parseSecondOpinions));
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        CliRun run =
                readOnly(taskContext, PromptRenderer.recap(taskContext, rounds, signals), models.recap(), worktree);
        return run(run, List.of(), worktree, outcome -> read(outcome, WorkerAnswerParser::parseRecapAdvice));
    }

    private static CliRun readOnly(TaskContext taskContext, String prompt, Model model, Worktree worktree) {
        return new CliRun(
                prompt, model, worktree.folder(), false, taskContext.pullRequest(), taskContext.spend(), null);
    }

    private <T> WorkerResult<T> run(
            CliRun run,
            List<Assignment> assignments,
            Worktree worktree,
            WorkerResult.Reader<CliRunner.Outcome, T> reader) {
        return WorkerResult.of(() ->
                        cli.description().confined() ? runWithoutAgentFiles(run, assignments, worktree) : cli.run(run))
                .flatMap(outcome -> WorkerResult.of(() -> reader.read(outcome)).attributedTo(name(), outcome.model()));
    }

    /** The CLI's options ignore these files too, but a later version may load one that its options do not cover. */
    private CliRunner.Outcome runWithoutAgentFiles(CliRun run, List<Assignment> assignments, Worktree worktree)
            throws TaskFailedException {
        List<String> files =
                assignments.stream().map(each -> each.finding().remark().path()).toList();
        try {
            var outcome = HiddenAgentFiles.hideDuring(worktree, files, () -> cli.run(run));
            if (!outcome.overwritten().isEmpty()) {
                throw TaskFailedException.wroteToHiddenFile(
                        outcome.overwritten().get(0));
            }
            return outcome.result();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> T read(CliRunner.Outcome outcome, WorkerAnswerParser.Reader<T> reader)
            throws TaskFailedException {
        // This also stops a judge that reads through a shell, which would otherwise decide without seeing the code.
        outcome.denials().forEach(GuardDenialHandler::handOffIfQuarantined);
        try {
            return reader.read(WorkerAnswerParser.parseLastObject(outcome.answer()));
        } catch (TaskFailedException e) {
            throw e.withOutput(outcome.answer());
        }
    }
}
