package io.reviewloop.worker;

import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Recap;
import io.reviewloop.worker.CopilotCli.Access;
import io.reviewloop.worker.CopilotCli.Model;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Has Copilot CLI judge with tools that only read, and fix with tools that only touch files. */
public record CopilotWorker(CopilotCli cli, Models models) implements Worker {
    private static final Logger log = LoggerFactory.getLogger(CopilotWorker.class);

    public record Models(Model triage, Model fix, Model recap) {}

    private interface Attempt<T> {
        T make(String prompt) throws Failure;
    }

    @Override
    public String name() {
        return "copilot-cli";
    }

    @Override
    public List<String> warnings() {
        return List.of();
    }

    @Override
    public boolean canFix(Finding finding) {
        return true;
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return withOneRetry(
                brief,
                Prompts.triage(brief, assignments),
                worktree,
                prompt -> Answers.decisions(ask(prompt, Access.READ, models.triage(), worktree)));
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        return withOneRetry(brief, Prompts.withFileTools(Prompts.fix(brief, assignments, failed)), worktree, prompt -> {
            JsonNode answer = ask(prompt, Access.EDIT, models.fix(), worktree);
            List<FixResult> results = Answers.results(answer);
            FileMoves.carryOut(answer, worktree.folder());
            return results;
        });
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return withOneRetry(
                brief,
                Task.recap(brief, rounds, signals).prompt(),
                worktree,
                prompt -> Answers.advice(ask(prompt, Access.READ, models.recap(), worktree)));
    }

    private JsonNode ask(String prompt, Access access, Model model, Worktree worktree) throws Failure {
        return Answers.lastObjectIn(cli.run(prompt, access, model, worktree.folder()));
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
