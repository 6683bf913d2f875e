package io.reviewloop.loop;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Effort;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.worker.external.ExternalTask;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a loop does next. */
public sealed interface Step {
    Cause cause();

    Phase phase();

    default LoopState state() {
        return LoopState.ACTIVE;
    }

    /** Whether the snapshot may be out of date, so that nothing may be written or announced based on it. */
    default boolean isReadBack() {
        return false;
    }

    default @Nullable Proof proof() {
        return null;
    }

    default @Nullable Proposal proposal() {
        return null;
    }

    default MonitoringMode watch() {
        return state().isRunning() ? MonitoringMode.NONE : MonitoringMode.PEOPLE;
    }

    default List<Finding> findings() {
        return List.of();
    }

    /** The task that the step gives to the worker, if any. */
    default ExternalTask.@Nullable Kind workerTask() {
        return null;
    }

    /** Whether git must confirm the snapshot's head first, because GitHub can show a push late. */
    default boolean requiresCurrentHead() {
        return false;
    }

    /** Whether the step can cost money or write more to GitHub than the acknowledgement of a slash command. */
    default boolean startsWork() {
        return false;
    }

    /** Whether the loop shows the step as its status. */
    default boolean changesStatus() {
        return true;
    }

    /** Whether all of the round's replies are posted by the time of this step. */
    default boolean endsRound() {
        return false;
    }

    /** Whether a task that a worker has not answered yet is no longer needed. A pause only postpones the task. */
    default boolean cancelsWorkerTask() {
        return endsRound();
    }

    /** A step that an executor carries out, after which the pass continues. */
    sealed interface Executable extends Step {
        /** Says what the loop is doing during the step. */
        String activity();

        void accept(Visitor visitor);

        @Override
        default Cause cause() {
            return new Cause.Working(activity());
        }

        @Override
        default boolean startsWork() {
            return true;
        }
    }

    /** A step that costs nothing, and writes at most the acknowledgement of a slash command. */
    sealed interface Housekeeping extends Executable {
        @Override
        default boolean startsWork() {
            return false;
        }
    }

    /** Has one method for each executable step, so that the compiler finds a missing case. */
    interface Visitor {
        void requestReview(RequestReview step);

        void requestByComment(RequestByComment step);

        void triage(Triage step);

        void secondOpinion(GetSecondOpinion step);

        void fix(Fix step);

        void revert(Revert step);

        void recap(RunRecap step);

        void push(Push step);

        void reapply(ReapplyChange step);

        void discard(DiscardChange step);

        void offer(OfferChange step);

        void inspectFixes(InspectFixes step);

        void readChecks(ReadChecks step);

        void rerunCheck(RerunCheck step);

        void reply(Reply step);

        void answerInStatus(AnswerInStatus step);

        void resolve(Resolve step);

        void reopen(Reopen step);

        void editDescription(EditDescription step);

        void runCommand(RunCommand step);

        void acknowledgeCommand(AcknowledgeCommand step);

        void reactivate(Reactivate step);
    }

    record RequestReview(@Nullable Effort effort, double dollars, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.requestReview(this);
        }

        @Override
        public boolean endsRound() {
            return true;
        }

        @Override
        public boolean requiresCurrentHead() {
            return true;
        }

        @Override
        public Phase phase() {
            return Phase.REQUESTING;
        }
    }

    record RequestByComment(ReviewBot bot, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.requestByComment(this);
        }

        @Override
        public boolean endsRound() {
            return true;
        }

        @Override
        public boolean requiresCurrentHead() {
            return true;
        }

        @Override
        public Phase phase() {
            return Phase.REQUESTING;
        }
    }

    record Triage(List<Finding> findings, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.triage(this);
        }

        @Override
        public ExternalTask.Kind workerTask() {
            return ExternalTask.Kind.TRIAGE;
        }

        @Override
        public Phase phase() {
            return Phase.TRIAGING;
        }
    }

    /** Has a second run test the declines of claimed defects. */
    record GetSecondOpinion(List<Finding> findings, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.secondOpinion(this);
        }

        @Override
        public ExternalTask.Kind workerTask() {
            return ExternalTask.Kind.SECOND_OPINION;
        }

        @Override
        public Phase phase() {
            return Phase.TRIAGING;
        }
    }

    record Fix(List<Finding> findings, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.fix(this);
        }

        @Override
        public ExternalTask.Kind workerTask() {
            return ExternalTask.Kind.FIX;
        }

        @Override
        public Phase phase() {
            return Phase.FIXING;
        }
    }

    /** A step that deals with a prepared change. */
    sealed interface ChangeStep extends Executable {
        @Override
        default Phase phase() {
            return Phase.PUSHING;
        }
    }

    record Push(Change change, Checks.Baseline baseline, String activity) implements ChangeStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.push(this);
        }
    }

    /** Moves a prepared change onto the new head, without pushing it. */
    record ReapplyChange(Change change, String activity) implements ChangeStep, Housekeeping {
        @Override
        public void accept(Visitor visitor) {
            visitor.reapply(this);
        }

        @Override
        public boolean requiresCurrentHead() {
            return true;
        }
    }

    /** Discards a prepared change, so that the fixes that are still wanted are made again. */
    record DiscardChange(Change change, String activity) implements ChangeStep, Housekeeping {
        @Override
        public void accept(Visitor visitor) {
            visitor.discard(this);
        }
    }

    /** Turns a change that we may not push into suggestions. */
    record OfferChange(Change change, String activity) implements ChangeStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.offer(this);
        }
    }

    /** Prepares a change that reverts these changes. */
    record Revert(List<Change> changes, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.revert(this);
        }

        @Override
        public Phase phase() {
            return Phase.FIXING;
        }
    }

    /** Finds which of our fixes were present at the commit {@code since} and are missing from the head. */
    record InspectFixes(CommitId since, String activity) implements Housekeeping {
        @Override
        public void accept(Visitor visitor) {
            visitor.inspectFixes(this);
        }

        @Override
        public boolean requiresCurrentHead() {
            return true;
        }

        @Override
        public Phase phase() {
            return Phase.WAITING;
        }
    }

    /** Creates a finding for failed checks, with this decision. */
    record ReadChecks(String key, List<Checks.Check> failed, Decision decision, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.readChecks(this);
        }

        @Override
        public Phase phase() {
            return Phase.TRIAGING;
        }
    }

    /** Asks GitHub Actions to run a failed job again. */
    record RerunCheck(Change push, CheckRun job, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.rerunCheck(this);
        }

        @Override
        public Phase phase() {
            return Phase.WAITING_FOR_CHECKS;
        }
    }

    /** Makes an inactive loop active again, in the same run. */
    record Reactivate(String activity) implements Housekeeping {
        @Override
        public void accept(Visitor visitor) {
            visitor.reactivate(this);
        }

        @Override
        public Phase phase() {
            return Phase.STARTING;
        }
    }

    /** A step that handles a slash command. Only the command may change the loop's state. */
    sealed interface SlashCommandStep extends Housekeeping {

        @Override
        default boolean changesStatus() {
            return false;
        }

        @Override
        default Phase phase() {
            return Phase.IDLE;
        }
    }

    record RunCommand(SlashCommand command, String activity) implements SlashCommandStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.runCommand(this);
        }
    }

    record AcknowledgeCommand(
            SlashCommand command, @Nullable String rejection, String activity) implements SlashCommandStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.acknowledgeCommand(this);
        }
    }

    /** A step that tells people the outcome of their findings. */
    sealed interface AnswerStep extends Executable {
        @Override
        default Phase phase() {
            return Phase.REPLYING;
        }
    }

    /** A push that GitHub does not show yet may have dropped the commit or the code that such an answer cites. */
    sealed interface WrittenAnswer extends AnswerStep {
        @Override
        default boolean requiresCurrentHead() {
            return findings().stream()
                    .anyMatch(finding -> finding.commit() != null || finding.isDeclinedWithEvidence());
        }
    }

    record Reply(List<Finding> findings, String activity) implements WrittenAnswer {
        @Override
        public void accept(Visitor visitor) {
            visitor.reply(this);
        }
    }

    /** Answers findings in the status comment, because they have no thread. */
    record AnswerInStatus(List<Finding> findings, String activity) implements WrittenAnswer {
        @Override
        public void accept(Visitor visitor) {
            visitor.answerInStatus(this);
        }
    }

    record Resolve(List<Finding> findings, String activity) implements AnswerStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.resolve(this);
        }
    }

    record Reopen(List<Finding> findings, String activity) implements AnswerStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.reopen(this);
        }
    }

    /** Corrects the pull request's description. */
    record EditDescription(Finding finding, String activity) implements AnswerStep {
        @Override
        public void accept(Visitor visitor) {
            visitor.editDescription(this);
        }
    }

    /** Runs a recap. If {@code limit} is true, the loop has reached a limit and hands off whatever the verdict is. */
    record RunRecap(boolean limit, String activity) implements Executable {
        @Override
        public void accept(Visitor visitor) {
            visitor.recap(this);
        }

        @Override
        public ExternalTask.Kind workerTask() {
            return ExternalTask.Kind.RECAP;
        }

        @Override
        public Phase phase() {
            return Phase.RECAPPING;
        }
    }

    /** A step after which the pass ends. */
    sealed interface EndOfPass extends Step {
        /** When the next pass is due, or null if only an event starts one. */
        default @Nullable Instant until() {
            return null;
        }

        @Override
        default boolean endsRound() {
            return true;
        }

        @Override
        default Phase phase() {
            return Phase.IDLE;
        }
    }

    record Wait(Cause.Waiting cause, Instant until) implements EndOfPass {
        @Override
        public boolean isReadBack() {
            return cause instanceof Cause.ReadBack;
        }

        @Override
        public boolean endsRound() {
            return !isReadBack() && !(cause instanceof Cause.Queued || cause instanceof Cause.CodingAgentWorking);
        }

        @Override
        public Phase phase() {
            return cause.phase();
        }

        @Override
        public LoopState state() {
            return cause instanceof Cause.Blocking ? LoopState.BLOCKED : LoopState.ACTIVE;
        }
    }

    /** Ends the pass by showing a round's writes to a person. {@code findings} are those that would get a reply. */
    sealed interface Propose extends EndOfPass {
        @Override
        Proposal proposal();

        @Override
        default boolean endsRound() {
            return false;
        }

        @Override
        default boolean cancelsWorkerTask() {
            return true;
        }
    }

    record AwaitApproval(Proposal proposal, List<Finding> findings, Cause cause) implements Propose {
        @Override
        public LoopState state() {
            return LoopState.AWAITING_APPROVAL;
        }
    }

    record EndDryRun(Proposal proposal, List<Finding> findings, Cause cause) implements Propose {
        @Override
        public LoopState state() {
            return LoopState.STOPPED;
        }

        @Override
        public MonitoringMode watch() {
            return MonitoringMode.NONE;
        }
    }

    record Converge(Proof proof, MonitoringMode watch, Cause cause) implements EndOfPass {
        @Override
        public boolean requiresCurrentHead() {
            return true;
        }

        @Override
        public LoopState state() {
            return LoopState.CONVERGED;
        }
    }

    record Ship(Proof proof, Cause cause) implements EndOfPass {
        @Override
        public LoopState state() {
            return LoopState.SHIPPED;
        }
    }

    /** Pauses the loop because the pull request has become a draft. */
    record Pause() implements EndOfPass {
        @Override
        public Cause cause() {
            return new Cause.Draft();
        }

        @Override
        public boolean cancelsWorkerTask() {
            return false;
        }

        @Override
        public LoopState state() {
            return LoopState.PAUSED;
        }

        @Override
        public MonitoringMode watch() {
            return MonitoringMode.READY;
        }
    }

    /** Leaves an inactive loop in its current state. */
    record StayInactive(LoopState state, @Nullable Proof proof, MonitoringMode watch, Cause cause)
            implements EndOfPass {
        @Override
        public boolean cancelsWorkerTask() {
            return false;
        }
    }

    record HandOff(Cause.HandOff cause) implements EndOfPass {
        public boolean causedByChecks() {
            return cause instanceof Cause.FailedChecks;
        }

        /** The ids of the findings that are left to a person because there is no model to judge them. */
        public List<Long> unjudged() {
            return cause instanceof Cause.NoModel noModel ? noModel.findings() : List.of();
        }

        @Override
        public MonitoringMode watch() {
            return causedByChecks() ? MonitoringMode.CHECKS : MonitoringMode.PEOPLE;
        }

        @Override
        public LoopState state() {
            return LoopState.HANDED_OFF;
        }
    }

    /** A loop that had converged or shipped keeps its proof. */
    record Close(MonitoringMode watch, @Nullable Proof proof, Cause cause) implements EndOfPass {
        @Override
        public LoopState state() {
            return LoopState.CLOSED;
        }
    }
}
