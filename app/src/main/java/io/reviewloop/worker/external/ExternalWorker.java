package io.reviewloop.worker.external;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.LoopStep;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.PendingTask.Awaited;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.WorkerTaskInput;
import io.reviewloop.workspace.git.Worktree;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A worker that publishes its tasks for an external agent. A task is pending until the agent's answer is stored. */
public record ExternalWorker(ExternalTaskStore tasks, Clock clock) implements Worker {
    /** An answer wakes the loop. This interval only covers a wake-up that was lost in a crash. */
    private static final Duration RECHECK_INTERVAL = Duration.ofMinutes(10);

    /** A running agent claims a task sooner than this. */
    private static final Duration CLAIM_OVERDUE_AFTER = Duration.ofMinutes(10);

    /** Returns the key of a task on a commit. The key changes whenever an earlier answer would be stale. */
    private static String key(ExternalTask.Kind kind, PullRequest pullRequest, List<Finding> findings) {
        List<String> asked = findings.stream()
                .sorted(Comparator.comparingLong(Finding::id))
                .map(finding -> finding.revision() + " "
                        + WorkerTaskInput.FindingItem.of(new Assignment(finding, null))
                                .identity())
                .toList();
        return digest(kind + " " + pullRequest.id() + " " + pullRequest.head().oid() + " " + asked);
    }

    @Override
    public String name() {
        return "external";
    }

    @Override
    public List<String> warnings() {
        return List.of("Findings are judged and fixed by an external agent. Until one claims a task, the loop waits.");
    }

    /** With one task for the round, every fix starts from the head, which is the only tree that the agent can fetch. */
    @Override
    public boolean takesWholeRound() {
        return true;
    }

    @Override
    public Optional<PendingTask> beforeStep(LoopStep step) {
        ExternalTask open = tasks.findOpenByLoop(step.loopId()).orElse(null);
        if (open == null) {
            return Optional.empty();
        }
        if (step.task() != null && open.step().equals(key(step.task(), step.pullRequest(), step.findings()))) {
            return Optional.of(pending(open));
        }
        if (step.cancelsTasks()
                || !open.question().head().equals(step.pullRequest().headOid())) {
            step.fence().accept(() -> tasks.withdraw(step.loopId()));
        }
        return Optional.empty();
    }

    @Override
    public void afterStep(LoopStep step) {
        ExternalTask.Kind kind = step.task();
        if (kind != null) {
            step.fence().accept(() -> tasks.markAnswersUsed(step.loopId(), kind));
        }
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return ask(
                        ExternalTask.Kind.TRIAGE,
                        taskContext,
                        assignments,
                        "",
                        WorkerTaskInput.triage(taskContext, assignments))
                .map(answer -> WorkerAnswerParser.parseDecisions(read(answer)));
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        // The key excludes the build log, which differs between runs.
        String keySuffix = failed == null ? "" : failed.patch().text() + failed.keySuffix();
        WorkerTaskInput input = WorkerTaskInput.fix(taskContext, assignments, failed);
        return ask(ExternalTask.Kind.FIX, taskContext, assignments, keySuffix, input)
                .map(answer -> {
                    if (!answer.patch().isEmpty()
                            && worktree.apply(worktree.captureTree(), answer.patch())
                                    .isEmpty()) {
                        throw new TaskFailedException("The external agent's patch cannot be applied.");
                    }
                    return WorkerAnswerParser.results(read(answer));
                });
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return ask(
                        ExternalTask.Kind.SECOND_OPINION,
                        taskContext,
                        assignments,
                        "",
                        WorkerTaskInput.secondOpinion(taskContext, assignments))
                .map(answer -> WorkerAnswerParser.parseSecondOpinions(read(answer)));
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        WorkerTaskInput input = WorkerTaskInput.recap(taskContext, rounds, signals);
        return ask(ExternalTask.Kind.RECAP, taskContext, List.of(), rounds.size() + " rounds", input)
                .map(answer -> WorkerAnswerParser.parseRecapAdvice(read(answer)));
    }

    private WorkerResult<ExternalTask.Answer> ask(
            ExternalTask.Kind kind,
            TaskContext taskContext,
            List<Assignment> assignments,
            String keySuffix,
            WorkerTaskInput input) {
        LoopStep step = requireNonNull(taskContext.step());
        PullRequest pullRequest = step.pullRequest();
        String key = digest(key(
                        kind,
                        pullRequest,
                        assignments.stream().map(Assignment::finding).toList())
                + keySuffix
                + (taskContext.retryReason() == null ? "" : " again"));
        var question = new ExternalTask.Question(
                kind, key, pullRequest.headOid(), JsonMapper.shared().writeValueAsString(input));
        // An answer that has been paid for is used even if it has reached a cap.
        Optional<String> reasonToStop =
                tasks.findAnswer(key).isEmpty() ? taskContext.spend().reasonToStop() : Optional.empty();
        if (reasonToStop.isPresent()) {
            return new WorkerResult.Failed<>(
                    new WorkerFailure(WorkerFailure.Kind.NOT_REPEATABLE, reasonToStop.get(), ""));
        }
        step.fence().accept(() -> {
            if (tasks.findAnswer(key).isEmpty()) {
                tasks.publish(step.loopId(), question, key(kind, pullRequest, step.findings()), clock.instant());
            }
        });
        return tasks.findOpenByLoop(step.loopId())
                .filter(open -> open.question().key().equals(key))
                .<WorkerResult<ExternalTask.Answer>>map(open -> new WorkerResult.Pending<>(pending(open)))
                .orElseGet(() ->
                        new WorkerResult.Answered<>(tasks.findAnswer(key).orElseThrow()).attributedTo(name(), null));
    }

    private PendingTask pending(ExternalTask task) {
        Instant now = clock.instant();
        Instant overdueAt = task.createdAt().plus(CLAIM_OVERDUE_AFTER);
        ExternalTask.Kind kind = task.question().kind();
        return task.activeClaimAt(now)
                .map(claim -> new PendingTask(Awaited.CLAIMED_ANSWER, kind, task.id(), claim.until()))
                .orElseGet(() -> now.isBefore(overdueAt)
                        ? new PendingTask(Awaited.CLAIM, kind, task.id(), overdueAt)
                        : new PendingTask(Awaited.OVERDUE_CLAIM, kind, task.id(), now.plus(RECHECK_INTERVAL)));
    }

    /** Throws if an answer breaks the protocol. Called on submission, while the agent can still correct the answer. */
    public static void validateAnswer(ExternalTask.Question question, JsonNode answer) throws TaskFailedException {
        switch (question.kind()) {
            case TRIAGE ->
                requireEntryForEachFinding(
                        question,
                        WorkerAnswerParser.parseDecisions(answer).stream().map(JudgeAnswer::findingId));
            case FIX ->
                requireEntryForEachFinding(
                        question, WorkerAnswerParser.results(answer).stream().map(FindingFixResult::findingId));
            case SECOND_OPINION ->
                requireEntryForEachFinding(
                        question,
                        WorkerAnswerParser.parseSecondOpinions(answer).stream().map(SecondOpinion.Answer::findingId));
            case RECAP -> WorkerAnswerParser.parseRecapAdvice(answer);
        }
    }

    private static void requireEntryForEachFinding(ExternalTask.Question question, Stream<Long> ids)
            throws TaskFailedException {
        List<Long> asked = JsonMapper.shared()
                .readTree(question.input())
                .path("findings")
                .valueStream()
                .map(finding -> finding.path("id").asLong())
                .sorted()
                .toList();
        List<Long> answered = ids.sorted().toList();
        if (!answered.equals(asked)) {
            throw new TaskFailedException(
                    "The answer needs exactly one entry for each of the findings %s, and has entries for %s."
                            .formatted(asked, TextFormat.truncate(answered.toString(), 300)));
        }
    }

    private static JsonNode read(ExternalTask.Answer answer) throws TaskFailedException {
        return WorkerAnswerParser.parseSingleObject(answer.json());
    }

    private static String digest(String text) {
        return DigestUtils.md5DigestAsHex(text.getBytes(UTF_8));
    }
}
