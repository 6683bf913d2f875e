package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.OutsideTask;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Recap;
import io.reviewloop.workspace.Worktree;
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
 * Leaves the work to an outside agent, and never waits for it. A question that has no answer yet ends the step, and
 * the step is taken again once it has one.
 *
 * @param answers gives the stored answer for a question's key
 */
public record ExternalWorker(Function<String, Optional<OutsideTask.Answer>> answers) implements Worker {
    /** No failure: the loop is to put the question, and wait. */
    public static final class Unanswered extends RuntimeException {
        private final transient OutsideTask.Question question;

        Unanswered(OutsideTask.Question question) {
            super(null, null, false, false);
            this.question = question;
        }

        public OutsideTask.Question question() {
            return question;
        }
    }

    /** Names some work on a commit. It changes with whatever would make an answer stale. */
    public static String key(OutsideTask.Kind kind, PullRequest pullRequest, List<Finding> findings) {
        List<String> asked = findings.stream()
                .sorted(Comparator.comparingLong(Finding::id))
                .map(finding -> finding.revision() + " "
                        + Task.Item.of(new Assignment(finding, null)).identity())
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

    /** Every fix then starts from the head, which is the one tree that the agent can fetch. */
    @Override
    public boolean takesWholeRound() {
        return true;
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return AnswerReader.decisions(
                read(obtain(OutsideTask.Kind.TRIAGE, brief, assignments, "", Task.triage(brief, assignments))));
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        // A build's log is no part of the key, since that differs from one run to the next.
        OutsideTask.Answer answer = obtain(
                OutsideTask.Kind.FIX,
                brief,
                assignments,
                failed == null ? "" : failed.patch().text(),
                Task.fix(brief, assignments, failed));
        if (!answer.patch().isEmpty()
                && worktree.apply(worktree.capture(), answer.patch()).isEmpty()) {
            throw new Failure("The outside agent's patch cannot be applied.");
        }
        return AnswerReader.results(read(answer));
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return AnswerReader.advice(read(obtain(
                OutsideTask.Kind.RECAP,
                brief,
                List.of(),
                rounds.size() + " rounds",
                Task.recap(brief, rounds, signals))));
    }

    private OutsideTask.Answer obtain(
            OutsideTask.Kind kind, Brief brief, List<Assignment> assignments, String after, Task task) {
        String key = digest(key(
                        kind,
                        brief.pullRequest(),
                        assignments.stream().map(Assignment::finding).toList())
                + after
                + (brief.retryReason() == null ? "" : " again"));
        return answers.apply(key)
                .orElseThrow(() -> new Unanswered(new OutsideTask.Question(
                        kind,
                        key,
                        brief.pullRequest().head().oid(),
                        JsonMapper.shared().writeValueAsString(task))));
    }

    /** Fails for an answer outside the protocol, while the agent is still there to correct it. */
    public static void check(OutsideTask.Question question, JsonNode answer) throws Failure {
        switch (question.kind()) {
            case TRIAGE ->
                checkCovers(question, AnswerReader.decisions(answer).stream().map(Judgement::findingId));
            case FIX ->
                checkCovers(question, AnswerReader.results(answer).stream().map(FixResult::findingId));
            case RECAP -> AnswerReader.advice(answer);
        }
    }

    private static void checkCovers(OutsideTask.Question question, Stream<Long> ids) throws Failure {
        List<Long> asked = JsonMapper.shared()
                .readTree(question.input())
                .path("findings")
                .valueStream()
                .map(finding -> finding.path("id").asLong())
                .sorted()
                .toList();
        List<Long> answered = ids.sorted().toList();
        if (!answered.equals(asked)) {
            throw new Failure("The answer needs exactly one entry for each of the findings %s, and has entries for %s."
                    .formatted(asked, Prose.clip(answered.toString(), 300)));
        }
    }

    private static JsonNode read(OutsideTask.Answer answer) throws Failure {
        return AnswerReader.onlyObjectIn(answer.json());
    }

    private static String digest(String text) {
        return DigestUtils.md5DigestAsHex(text.getBytes(UTF_8));
    }
}
