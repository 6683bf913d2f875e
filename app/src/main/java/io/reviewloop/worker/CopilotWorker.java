package io.reviewloop.worker;

import io.reviewloop.model.FixResult;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.TreeId;
import io.reviewloop.worker.CopilotCli.Access;
import io.reviewloop.worker.CopilotCli.Model;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Has Copilot CLI judge with tools that only read, and fix with tools that only touch files. */
public record CopilotWorker(CopilotCli cli, Models models) implements Worker {
    static final String NAME = "copilot-cli";

    public record Models(Model triage, Model fix, Model recap) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return ask(brief, Prompts.triage(brief, assignments), models.triage(), worktree, AnswerReader::decisions);
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        String prompt = Prompts.withFileTools(Prompts.fix(brief, assignments, failed));
        TreeId given = worktree.capture();
        CopilotCli.Outcome outcome = cli.run(prompt, Access.EDIT, models.fix(), worktree.folder(), brief.pullRequest());
        outcome.refusals().forEach(CopilotWorker::handOffIfQuarantined);
        List<FixResult> results = read(outcome, AnswerReader::results);
        JsonNode answer = AnswerReader.lastObjectIn(outcome.answer());
        Optional<Refusal> barredMove =
                FileMoves.asPatch(answer).flatMap(patch -> cli.check(patch, worktree.folder(), brief.pullRequest()));
        if (barredMove.isPresent()) {
            handOffIfQuarantined(barredMove.get());
            worktree.restore(given);
        } else {
            FileMoves.carryOut(answer, worktree.folder());
        }
        return barredMove
                .or(() -> outcome.refusals().stream().reduce((earlier, later) -> later))
                .map(refusal -> explained(results, refusal, worktree.capture().equals(given)))
                .orElse(results);
    }

    /** Not a {@link Failure}, so that the findings stay to be fixed. */
    private static void handOffIfQuarantined(Refusal refusal) {
        if (refusal.rule().equals(GuardPolicy.QUARANTINE)) {
            throw Problem.conflict(refusal.reason());
        }
    }

    /** A fix that the guard stood in the way of says so, whatever the model made of it. */
    private static List<FixResult> explained(List<FixResult> results, Refusal refusal, boolean unchanged) {
        String why = refusal.state() == Refusal.State.HELD
                ? "The guard holds a call of the fixer (rule %s). To let it through, grant the decision %s, and then ask for the fix again."
                        .formatted(refusal.rule(), refusal.id())
                : "The guard denied a call of the fixer (rule %s, decision %s)."
                        .formatted(refusal.rule(), refusal.id());
        return results.stream()
                .map(result -> result.status() == FixResult.Status.BLOCKED || (unchanged && result.rewording() == null)
                        ? FixResult.blocked(
                                result.findingId(), result.claimsEdit() ? why : why + " " + result.summary())
                        : result)
                .toList();
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return ask(brief, Prompts.recap(brief, rounds, signals), models.recap(), worktree, AnswerReader::advice);
    }

    private <T> T ask(Brief brief, String prompt, Model model, Worktree worktree, AnswerReader.Reader<T> reader)
            throws Failure {
        return read(cli.run(prompt, Access.READ, model, worktree.folder(), brief.pullRequest()), reader);
    }

    private static <T> T read(CopilotCli.Outcome outcome, AnswerReader.Reader<T> reader) throws Failure {
        try {
            return reader.read(AnswerReader.lastObjectIn(outcome.answer()));
        } catch (Failure e) {
            throw e.withOutput(outcome.answer());
        }
    }
}
