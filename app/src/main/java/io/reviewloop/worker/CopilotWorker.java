package io.reviewloop.worker;

import io.reviewloop.model.FixResult;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Refusal;
import io.reviewloop.worker.CopilotCli.Access;
import io.reviewloop.worker.CopilotCli.Model;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Has Copilot CLI judge with tools that only read, and fix with tools that only touch files. */
public record CopilotWorker(CopilotCli cli, Models models) implements Worker {
    static final String NAME = "copilot-cli";
    private static final Logger log = LoggerFactory.getLogger(CopilotWorker.class);

    public record Models(Model triage, Model fix, Model recap) {}

    private interface Attempt<T> {
        T make(String prompt) throws Failure;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return withOneRetry(
                brief,
                Prompts.triage(brief, assignments),
                worktree,
                prompt -> AnswerReader.decisions(ask(brief, prompt, models.triage(), worktree)));
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        return withOneRetry(
                brief,
                Prompts.withFileTools(Prompts.fix(brief, assignments, failed)),
                worktree,
                prompt -> edit(brief, prompt, worktree));
    }

    private List<FixResult> edit(Brief brief, String prompt, Worktree worktree) throws Failure {
        String given = worktree.capture();
        CopilotCli.Outcome outcome = cli.run(prompt, Access.EDIT, models.fix(), worktree.folder(), brief.pullRequest());
        outcome.refusals().forEach(CopilotWorker::handOffIfQuarantined);
        JsonNode answer = AnswerReader.lastObjectIn(outcome.answer());
        List<FixResult> results = AnswerReader.results(answer);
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
        return withOneRetry(
                brief,
                Prompts.recap(brief, rounds, signals),
                worktree,
                prompt -> AnswerReader.advice(ask(brief, prompt, models.recap(), worktree)));
    }

    private JsonNode ask(Brief brief, String prompt, Model model, Worktree worktree) throws Failure {
        return AnswerReader.lastObjectIn(cli.run(prompt, Access.READ, model, worktree.folder(), brief.pullRequest())
                .answer());
    }

    /** The retry starts from the files that the task was given, and not from half an edit. */
    private static <T> T withOneRetry(Brief brief, String prompt, Worktree worktree, Attempt<T> attempt)
            throws Failure {
        String given = worktree.capture();
        try {
            return attempt.make(prompt);
        } catch (Failure first) {
            log.warn(
                    "A task for {} failed, and gets one more try. {}",
                    brief.pullRequest().url(),
                    first.reason());
            worktree.restore(given);
            return attempt.make(Prompts.retry(prompt, first));
        }
    }
}
