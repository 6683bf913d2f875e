package io.reviewloop.ui.doctor;

import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.eval.EvaluationInputFactory;
import io.reviewloop.loop.eval.LabelledComment;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.Reviewers;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives the {@code command} worker one small triage task, to check that it starts and follows the worker protocol. */
public final class CommandWorkerCheck {
    private static final String NAME = "worker";
    private static final long FINDING_ID = 1;

    private CommandWorkerCheck() {}

    /** The task names {@code pullRequest} if there is one, but contains none of its text or code. */
    public static DoctorResult run(Worker worker, @Nullable PullRequest pullRequest, Path scratch) {
        Optional<String> rejection = Optional.ofNullable(pullRequest).flatMap(worker::rejectionReason);
        if (rejection.isPresent()) {
            return DoctorResult.from(NAME, DoctorResult.Level.FAILURE, rejection.get());
        }
        LocalRepositoryCopy code = LocalRepositoryCopy.empty(scratch);
        var comment = new LabelledComment(
                "trial",
                pullRequest == null ? "example/example" : pullRequest.ref().repository(),
                pullRequest == null ? "" : pullRequest.url(),
                "A trial by reviewloop doctor",
                "README.md",
                1,
                null,
                Reviewers.DEFAULT.name(),
                "The word `recieve` is misspelt.",
                "+You will recieve a ticket.",
                LabelledComment.Label.FIX,
                null,
                null,
                null);
        var taskContext = new Worker.TaskContext(
                EvaluationInputFactory.pullRequest(comment, code.commit()),
                RepositorySettings.DEFAULTS,
                Rubric.of(RepositorySettings.DEFAULTS),
                RepositoryInstructions.loadAt(code.mirror(), code.commit()),
                List.of(),
                false);
        try (Worktree worktree = code.mirror().checkOut(code.commit())) {
            List<JudgeAnswer> answer = worker.triage(
                            taskContext,
                            List.of(EvaluationInputFactory.assignment(FINDING_ID, comment, taskContext)),
                            worktree)
                    .orElseThrow();
            return answer.stream().anyMatch(judgement -> judgement.findingId() == FINDING_ID)
                    ? DoctorResult.ok(NAME, "The command worker answered a trial triage task.")
                    : failure("Its answer has no decision for the finding.");
        } catch (Worker.TaskFailedException e) {
            return failure(e.reason());
        }
    }

    private static DoctorResult failure(String detail) {
        return DoctorResult.failure(
                NAME,
                "The command worker failed a trial triage task. " + detail,
                "Check reviewloop.worker.command, and that the program follows the protocol in docs/workers.md.");
    }
}
