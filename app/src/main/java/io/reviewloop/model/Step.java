package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a loop does next. The reason is a sentence that people see as it is. */
public sealed interface Step {
    String reason();

    Phase phase();

    default LoopState state() {
        return LoopState.ACTIVE;
    }

    /** What the snapshot shows may be out of date, so nothing is to be written or announced on its word. */
    default boolean isReadBack() {
        return this instanceof Wait wait && wait.cause() == Cause.READ_BACK;
    }

    record RequestReview(@Nullable Effort effort, double dollars, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.REQUESTING;
        }
    }

    record Triage(List<Finding> findings, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.TRIAGING;
        }
    }

    record Fix(List<Finding> findings, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.FIXING;
        }
    }

    /** A step that deals with a prepared change. */
    sealed interface OnChange extends Step {
        @Override
        default Phase phase() {
            return Phase.PUSHING;
        }
    }

    record Push(Change change, Checks.Baseline baseline, String reason) implements OnChange {}

    /** Moves a prepared change onto the new head, and pushes nothing. */
    record Reapply(Change change, String reason) implements OnChange {}

    /** Drops a prepared change, so that the fixes that are still ours are made again. */
    record Withdraw(Change change, String reason) implements OnChange {}

    /** Turns a change that we may not push into suggestions. */
    record Offer(Change change, String reason) implements OnChange {}

    /** Prepares a change that takes these back. */
    record Revert(List<Change> changes, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.FIXING;
        }
    }

    /** Finds out which of our fixes are gone from the head, and were there at {@code since}. */
    record Inspect(CommitId since, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.WAITING;
        }
    }

    /** Makes a finding of the checks that our push broke. */
    record ReadChecks(String key, List<Checks.Check> failed, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.TRIAGING;
        }
    }

    /** Has GitHub Actions run a failed job again. */
    record RerunCheck(Change push, CheckRun job, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.WAITING_FOR_CHECKS;
        }
    }

    /** Sets a loop that is not running going again, in the same run. */
    record Wake(String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.STARTING;
        }
    }

    /** A step that leaves the loop's state to the command. */
    sealed interface Aside extends Step {
        @Override
        default Phase phase() {
            return Phase.IDLE;
        }
    }

    record Obey(Command command, String reason) implements Aside {}

    record Acknowledge(Command command, @Nullable String refusal, String reason) implements Aside {}

    /** A step that tells people what became of their findings. */
    sealed interface Answering extends Step {
        @Override
        default Phase phase() {
            return Phase.REPLYING;
        }
    }

    record Reply(List<Finding> findings, String reason) implements Answering {}

    /** Body-only findings have no thread, so the status comment answers them. */
    record AnswerInStatus(List<Finding> findings, String reason) implements Answering {}

    record Resolve(List<Finding> findings, String reason) implements Answering {}

    record Reopen(List<Finding> findings, String reason) implements Answering {}

    /** Corrects the description. */
    record Reword(Finding finding, String reason) implements Answering {}

    /** At a {@code limit} the loop hands off whatever the verdict. */
    record RunRecap(boolean limit, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.RECAPPING;
        }
    }

    /** A step after which the pass ends. */
    sealed interface Rest extends Step {
        default @Nullable Proof proof() {
            return null;
        }

        default Watch watch() {
            return state().isRunning() ? Watch.NONE : Watch.PEOPLE;
        }

        @Override
        default Phase phase() {
            return Phase.IDLE;
        }
    }

    record Wait(Cause cause, Instant until, String reason) implements Rest {
        @Override
        public Phase phase() {
            return switch (cause) {
                case REVIEW -> Phase.WAITING_FOR_REVIEW;
                case CHECKS -> Phase.WAITING_FOR_CHECKS;
                default -> Phase.WAITING;
            };
        }

        @Override
        public LoopState state() {
            return cause.blocks() ? LoopState.BLOCKED : LoopState.ACTIVE;
        }
    }

    /** An ending that puts a round's writes before a person. {@code findings} are those that would get a reply. */
    sealed interface Propose extends Rest {
        Proposal proposal();

        List<Finding> findings();
    }

    record AwaitApproval(Proposal proposal, List<Finding> findings, String reason) implements Propose {
        @Override
        public LoopState state() {
            return LoopState.AWAITING_APPROVAL;
        }
    }

    record EndDryRun(Proposal proposal, List<Finding> findings, String reason) implements Propose {
        @Override
        public LoopState state() {
            return LoopState.STOPPED;
        }

        @Override
        public Watch watch() {
            return Watch.NONE;
        }
    }

    record Converge(Proof proof, Watch watch, String reason) implements Rest {
        @Override
        public LoopState state() {
            return LoopState.CONVERGED;
        }
    }

    record Ship(Proof proof, String reason) implements Rest {
        @Override
        public LoopState state() {
            return LoopState.SHIPPED;
        }
    }

    /** The pull request has become a draft. */
    record Pause(String reason) implements Rest {
        @Override
        public LoopState state() {
            return LoopState.PAUSED;
        }

        @Override
        public Watch watch() {
            return Watch.READY;
        }
    }

    /** A loop that is not running stays as it is. */
    record Remain(LoopState state, @Nullable Proof proof, Watch watch, String reason) implements Rest {}

    /**
     * Resuming after one that is {@code overChecks} goes on without them.
     *
     * @param unjudged the ids of the findings that it leaves to a person because there is no model to judge them
     */
    record HandOff(String reason, boolean overChecks, List<Long> unjudged) implements Rest {
        public HandOff(String reason) {
            this(reason, false, List.of());
        }

        @Override
        public Watch watch() {
            return overChecks ? Watch.CHECKS : Watch.PEOPLE;
        }

        @Override
        public LoopState state() {
            return LoopState.HANDED_OFF;
        }
    }

    record Close(Watch watch, String reason) implements Rest {
        @Override
        public LoopState state() {
            return LoopState.CLOSED;
        }
    }

    enum Cause {
        REVIEW(false),
        RETRY(false),
        READ_BACK(false),
        CAPACITY(false),
        AGENT(false),
        QUIET(false),
        CHECKS(false),
        CONFLICT(true),
        SPEND(true),
        QUOTA(true),
        RATE_LIMIT(true),
        OUTAGE(true),
        CREDENTIAL(true),
        DISK(true);

        private final boolean blocks;

        Cause(boolean blocks) {
            this.blocks = blocks;
        }

        /** Whether only another look can tell that the wait is over. Such looks are made as the budget allows. */
        public boolean polls() {
            return this == CHECKS || this == CONFLICT || this == AGENT;
        }

        /** Whether the loop shows as BLOCKED meanwhile, and people are told. */
        public boolean blocks() {
            return blocks;
        }
    }
}
