package io.reviewloop.worker;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Precedent;
import io.reviewloop.review.Severity;
import io.reviewloop.worker.Worker.Assignment;
import io.reviewloop.worker.Worker.PastRound;
import io.reviewloop.worker.Worker.TaskContext;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JSON input of the {@code command} worker. The member names are part of a public protocol. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WorkerTaskInput(
        String task,
        PullRequestInfo pullRequest,
        String prompt,
        @Nullable List<FindingItem> findings,
        @Nullable String failure,
        @Nullable List<RoundItem> rounds,
        @Nullable List<Recap.Signal> signals) {

    public record PullRequestInfo(String url, String title, String body) {
        static PullRequestInfo of(TaskContext taskContext) {
            return new PullRequestInfo(
                    taskContext.pullRequest().url(),
                    taskContext.pullRequest().title(),
                    taskContext.pullRequest().body());
        }
    }

    /**
     * A finding to judge or fix. The members after {@code body} are omitted when they are empty or false.
     *
     * @param instruction the instruction of a person who asked for the fix
     * @param history what was tried before
     * @param code the lines that the finding is about
     * @param summary whether this is the opening text of a review that lists no findings
     * @param earlier the findings that {@code repeatOf} may refer to
     * @param precedents the precedents that a decision may rely on
     * @param decline the decision that a second opinion is to test
     */
    public record FindingItem(
            long id,
            String path,
            @Nullable Integer line,
            String body,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String instruction,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String history,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String code,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean summary,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PastFindingItem> earlier,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PrecedentItem> precedents,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Severity severity,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            DeclineItem decline) {
        public static FindingItem of(Assignment assignment) {
            Finding finding = assignment.finding();
            return new FindingItem(
                    finding.id(),
                    finding.remark().path(),
                    assignment.line(),
                    assignment.discussion(),
                    assignment.instruction(),
                    finding.priorState().note(),
                    finding.remark().code(),
                    assignment.isSummary(),
                    assignment.candidates().stream()
                            .map(earlier -> PastFindingItem.of(earlier, PromptRenderer.candidateText(earlier)))
                            .toList(),
                    assignment.precedents().stream().map(PrecedentItem::of).toList(),
                    finding.remark().severity(),
                    finding.declineAwaitingSecondOpinion().map(DeclineItem::of).orElse(null));
        }

        /**
         * Returns the values whose change makes an external agent's answer stale. Stored keys are digests of this text,
         * so its format must not change.
         */
        public String identity() {
            return "Item[id=%s, path=%s, line=%s, body=%s, instruction=%s, history=%s]"
                    .formatted(id, path, line, body, instruction, history);
        }
    }

    record PrecedentItem(long id, Precedent.Kind kind, String path, String body, String reason) {
        private static final int MAX_TEXT_LENGTH = 600;

        static PrecedentItem of(Precedent precedent) {
            return new PrecedentItem(
                    precedent.id(),
                    precedent.kind(),
                    precedent.path(),
                    shorten(precedent.comment()),
                    shorten(precedent.reason()));
        }

        private static String shorten(String text) {
            return TextFormat.truncate(TextFormat.oneLine(text), MAX_TEXT_LENGTH);
        }
    }

    record DeclineItem(String rule, String rationale, List<Evidence> evidence) {
        static DeclineItem of(Decision decline) {
            return new DeclineItem(decline.rule(), decline.rationale(), decline.evidence());
        }
    }

    record RoundItem(int round, @Nullable String commit, List<String> files, List<PastFindingItem> findings) {
        static RoundItem of(PastRound past) {
            return new RoundItem(
                    past.round(),
                    Objects.toString(past.commit(), null),
                    past.files(),
                    past.findings().stream()
                            .map(finding -> PastFindingItem.of(finding, PastRound.abbreviate(finding)))
                            .toList());
        }
    }

    record PastFindingItem(
            long id,
            String path,
            @Nullable Integer line,
            String body,
            @Nullable Action action) {
        static PastFindingItem of(Finding finding, String body) {
            Finding.Remark remark = finding.remark();
            return new PastFindingItem(
                    finding.id(),
                    remark.path(),
                    remark.line(),
                    body,
                    finding.effectiveDecision().map(Decision::action).orElse(null));
        }
    }

    public static WorkerTaskInput triage(TaskContext taskContext, List<Assignment> assignments) {
        return new WorkerTaskInput(
                "triage",
                PullRequestInfo.of(taskContext),
                PromptRenderer.triage(taskContext, assignments),
                assignments.stream().map(FindingItem::of).toList(),
                null,
                null,
                null);
    }

    public static WorkerTaskInput secondOpinion(TaskContext taskContext, List<Assignment> assignments) {
        return new WorkerTaskInput(
                "second-opinion",
                PullRequestInfo.of(taskContext),
                PromptRenderer.secondOpinion(taskContext, assignments),
                assignments.stream().map(FindingItem::of).toList(),
                null,
                null,
                null);
    }

    public static WorkerTaskInput fix(
            TaskContext taskContext, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return new WorkerTaskInput(
                "fix",
                PullRequestInfo.of(taskContext),
                PromptRenderer.fix(taskContext, assignments, failed),
                assignments.stream().map(FindingItem::of).toList(),
                failed == null ? null : failed.log(),
                null,
                null);
    }

    public static WorkerTaskInput recap(TaskContext taskContext, List<PastRound> history, List<Recap.Signal> signals) {
        List<RoundItem> rounds = history.stream().map(RoundItem::of).toList();
        return new WorkerTaskInput(
                "recap",
                PullRequestInfo.of(taskContext),
                PromptRenderer.recap(taskContext, history, signals),
                null,
                null,
                rounds,
                signals);
    }
}
