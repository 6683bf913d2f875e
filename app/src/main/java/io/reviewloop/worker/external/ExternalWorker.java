package io.reviewloop.worker.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerTaskInput;
import io.reviewloop.workspace.git.Worktree;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A worker that leaves tasks to an external agent and never blocks. A question without an answer ends the step, and the
 * step runs again once the answer is stored.
 *
 * @param answers returns the stored answer for a question's key
 */
public record ExternalWorker(Function<String, Optional<ExternalTask.Answer>> answers) implements Worker {
    /** Signals that the loop must publish the question and wait. This is not a failure. */
    public static final class AnswerPendingException extends RuntimeException {
        private final transient ExternalTask.Question question;

        AnswerPendingException(ExternalTask.Question question) {
            super(null, null, false, false);
            this.question = question;
        }

        public ExternalTask.Question question() {
            return question;
        }
    }

    /** Returns the key of a task on a commit. The key changes whenever an earlier answer would be stale. */
    public static String key(ExternalTask.Kind kind, PullRequest pullRequest, List<Finding> findings) {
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
        return List.of("Findings are judged and fixed by an outside agent. Until one claims a task, the loop waits.");
    }

    /**
     * With one task for the round, every fix starts from the head commit, which is the only tree that the agent can
     * fetch.
     */
    @Override
    public boolean takesWholeRound() {
        return true;
    }

    @Override
    public List<JudgeAnswer> triage(TaskContext taskContext, List<Assignment> assignments, Worktree worktree)
            throws TaskFailedException {
        return WorkerAnswerParser.parseDecisions(read(requireAnswer(
                ExternalTask.Kind.TRIAGE,
                taskContext,
                assignments,
                "",
                WorkerTaskInput.triage(taskContext, assignments))));
    }

    @Override
    public List<FindingFixResult> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws TaskFailedException {
        // The key excludes the build log, which differs between runs.
        ExternalTask.Answer answer = requireAnswer(
                ExternalTask.Kind.FIX,
                taskContext,
                assignments,
                failed == null ? "" : failed.patch().text(),
                WorkerTaskInput.fix(taskContext, assignments, failed));
        if (!answer.patch().isEmpty()
                && worktree.apply(worktree.captureTree(), answer.patch()).isEmpty()) {
            throw new TaskFailedException("The outside agent's patch cannot be applied.");
        }
        return WorkerAnswerParser.results(read(answer));
    }

    @Override
    public Recap.Advice recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws TaskFailedException {
        return WorkerAnswerParser.parseRecapAdvice(read(requireAnswer(
                ExternalTask.Kind.RECAP,
                taskContext,
                List.of(),
                rounds.size() + " rounds",
                WorkerTaskInput.recap(taskContext, rounds, signals))));
    }

    private ExternalTask.Answer requireAnswer(
            ExternalTask.Kind kind,
            TaskContext taskContext,
            List<Assignment> assignments,
            String keySuffix,
            WorkerTaskInput task) {
        String key = digest(key(
                        kind,
                        taskContext.pullRequest(),
                        assignments.stream().map(Assignment::finding).toList())
                + keySuffix
                + (taskContext.retryReason() == null ? "" : " again"));
        return answers.apply(key)
                .orElseThrow(() -> new AnswerPendingException(new ExternalTask.Question(
                        kind,
                        key,
                        taskContext.pullRequest().head().oid(),
                        JsonMapper.shared().writeValueAsString(task))));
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
