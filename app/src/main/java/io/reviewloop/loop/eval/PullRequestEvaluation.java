package io.reviewloop.loop.eval;

import io.reviewloop.loop.eval.EvaluationScore.Outcome;
import io.reviewloop.loop.rules.DeclineRules;
import io.reviewloop.loop.rules.QuoteChecker;
import io.reviewloop.loop.steps.WorkerTaskRunner;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Decision;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import io.reviewloop.workspace.git.Worktree;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the comments of one pull request triaged, and its declined defects tested, by the same rules as in a loop. */
final class PullRequestEvaluation {
    private static final Logger log = LoggerFactory.getLogger(PullRequestEvaluation.class);

    private final Worker worker;
    private final Worker.TaskContext taskContext;
    private final LocalRepositoryCopy code;
    private final DeclineRules rules;
    private int runs;

    PullRequestEvaluation(Judge judge, Worker.TaskContext taskContext, LocalRepositoryCopy code) {
        this.worker = judge.worker();
        this.taskContext = taskContext;
        this.code = code;
        this.rules = new DeclineRules(
                taskContext.withCode() ? judge.checks() : judge.checks().withoutCode(),
                QuoteChecker.forHeadOf(
                        taskContext.pullRequest(),
                        (path, maxBytes) -> code.mirror().textAt(code.commit(), path, maxBytes)),
                new DiffCheck(List::of)::withoutSecrets);
    }

    /** How often the worker was run, including retries. */
    int runs() {
        return runs;
    }

    /** Returns the outcomes in the order of the comments. {@code triaged} is told the size of each finished batch. */
    List<Outcome> judge(List<LabelledComment> comments, IntConsumer triaged) {
        List<Outcome> outcomes = new ArrayList<>();
        try (Worktree worktree = code.mirror().checkOut(code.commit())) {
            for (List<LabelledComment> batch : Lists.batches(comments, Worker.FINDINGS_PER_TASK)) {
                outcomes.addAll(triage(batch, worktree));
                triaged.accept(batch.size());
            }
        }
        List<Integer> due = IntStream.range(0, outcomes.size())
                .filter(i -> outcomes.get(i).decision().grounds().secondOpinionDue())
                .boxed()
                .toList();
        for (List<Integer> batch : Lists.batches(due, Worker.FINDINGS_PER_TASK)) {
            Iterator<Outcome> tested =
                    secondOpinion(batch.stream().map(outcomes::get).toList()).iterator();
            batch.forEach(i -> outcomes.set(i, tested.next()));
        }
        return outcomes;
    }

    private List<Outcome> triage(List<LabelledComment> batch, Worktree worktree) {
        List<Worker.Assignment> assignments = IntStream.range(0, batch.size())
                .mapToObj(i -> EvaluationInputFactory.assignment(i + 1, batch.get(i), taskContext))
                .toList();
        return decide(
                "The judge",
                batch,
                attempt -> worker.triage(attempt, assignments, worktree)
                        .map(answers -> usable(assignments, answers, JudgeAnswer::findingId)),
                (i, answers) -> rules.decide(assignments.get(i).finding(), answers, taskContext.rubric()));
    }

    private List<Outcome> secondOpinion(List<Outcome> batch) {
        List<Worker.Assignment> assignments = IntStream.range(0, batch.size())
                .mapToObj(i -> {
                    Worker.Assignment first = EvaluationInputFactory.assignment(
                            i + 1, batch.get(i).comment(), taskContext);
                    return new Worker.Assignment(
                            first.finding().withDecision(batch.get(i).decision()), first.anchor());
                })
                .toList();
        try (Worktree worktree = code.mirror().checkOut(code.commit())) {
            return decide(
                    "The second opinion",
                    batch.stream().map(Outcome::comment).toList(),
                    attempt -> worker.secondOpinion(attempt, assignments, worktree)
                            .map(answers -> usable(assignments, answers, SecondOpinion.Answer::findingId)),
                    (i, answers) -> rules.afterSecondOpinion(assignments.get(i).finding(), answers));
        }
    }

    private static <T> List<T> usable(List<Worker.Assignment> asked, List<T> answers, Function<T, Long> findingId)
            throws Worker.TaskFailedException {
        WorkerTaskRunner.requireAnyAnswered(
                asked.stream().map(Worker.Assignment::finding).toList(),
                answers.stream().map(findingId));
        return answers;
    }

    private <T> List<Outcome> decide(
            String roleName,
            List<LabelledComment> batch,
            Function<Worker.TaskContext, WorkerResult<T>> task,
            BiFunction<Integer, T, Decision> decision) {
        try {
            T answers = run(task);
            return IntStream.range(0, batch.size())
                    .mapToObj(i -> new Outcome(batch.get(i), taskContext.withCode(), decision.apply(i, answers), false))
                    .toList();
        } catch (Worker.TaskFailedException e) {
            log.warn(
                    "{} failed. {} {}",
                    roleName,
                    e.reason(),
                    TextFormat.truncateStart(e.details().output(), 2000));
            return batch.stream()
                    .map(comment -> new Outcome(
                            comment,
                            taskContext.withCode(),
                            Decision.unsure(roleName + " failed. " + e.reason()),
                            true))
                    .toList();
        }
    }

    /** An unusable answer is retried once, as in a loop, but this does not wait for an unavailable worker. */
    private <T> T run(Function<Worker.TaskContext, WorkerResult<T>> task) throws Worker.TaskFailedException {
        try {
            runs++;
            return task.apply(taskContext).orElseThrow();
        } catch (Worker.TaskFailedException e) {
            if (e.details().kind() != WorkerFailure.Kind.UNUSABLE) {
                throw e;
            }
            runs++;
            return task.apply(taskContext.forRetry(e.reason())).orElseThrow();
        }
    }
}
