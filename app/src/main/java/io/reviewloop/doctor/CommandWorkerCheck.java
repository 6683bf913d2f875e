package io.reviewloop.doctor;

import io.reviewloop.config.Rubric;
import io.reviewloop.eval.StandIns;
import io.reviewloop.model.Comment;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.LabelledComment;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.worker.Instructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.LocalCopy;
import io.reviewloop.workspace.Worktree;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives the {@code command} worker one small triage task, to see that it starts and answers in the protocol. */
public final class CommandWorkerCheck {
    private static final String NAME = "worker";
    private static final long FINDING = 1;

    private CommandWorkerCheck() {}

    /** The task names {@code pullRequest} if there is one, and holds none of its text or code. */
    public static Diagnosis examine(Worker worker, @Nullable PullRequest pullRequest, Path scratch) {
        Optional<String> refusal = Optional.ofNullable(pullRequest).flatMap(worker::refusal);
        if (refusal.isPresent()) {
            return Diagnosis.from(NAME, Diagnosis.Level.FAILURE, refusal.get());
        }
        LocalCopy code = LocalCopy.empty(scratch);
        var comment = new LabelledComment(
                "trial",
                pullRequest == null ? "example/example" : pullRequest.ref().repository(),
                pullRequest == null ? "" : pullRequest.url(),
                "A trial by reviewloop doctor",
                "README.md",
                1,
                null,
                Comment.COPILOTS_NAME,
                "The word `recieve` is misspelt.",
                "+You will recieve a ticket.",
                LabelledComment.Label.FIX,
                null,
                null);
        var brief = new Worker.Brief(
                StandIns.pullRequest(comment, code.commit()),
                RepositoryRules.DEFAULTS,
                Rubric.of(RepositoryRules.DEFAULTS),
                Instructions.at(code.mirror(), code.commit()),
                List.of(),
                false);
        try (Worktree worktree = code.mirror().checkOut(code.commit())) {
            List<Judgement> answer =
                    worker.triage(brief, List.of(StandIns.assignment(FINDING, comment, brief)), worktree);
            return answer.stream().anyMatch(judgement -> judgement.findingId() == FINDING)
                    ? Diagnosis.ok(NAME, "The command worker answered a trial triage task.")
                    : failure("Its answer has no decision for the finding.");
        } catch (Worker.Failure e) {
            return failure(e.reason());
        }
    }

    private static Diagnosis failure(String why) {
        return Diagnosis.failure(
                NAME,
                "The command worker failed a trial triage task. " + why,
                "Check reviewloop.worker.command, and that the program follows the protocol in docs/workers.md.");
    }
}
