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

    record RequestReview(@Nullable Effort effort, String reason) implements Step {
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

    record Push(Change change, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.PUSHING;
        }
    }

    /** Moves a prepared change onto the new head, and pushes nothing. */
    record Reapply(Change change, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.PUSHING;
        }
    }

    /** Drops a prepared change, so that the fixes that are still ours are made again. */
    record Withdraw(Change change, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.PUSHING;
        }
    }

    record Reply(List<Finding> findings, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.REPLYING;
        }
    }

    /** Body-only findings have no thread, so the status comment answers them. */
    record AnswerInStatus(List<Finding> findings, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.REPLYING;
        }
    }

    record Resolve(List<Finding> findings, String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.REPLYING;
        }
    }

    record RunRecap(String reason) implements Step {
        @Override
        public Phase phase() {
            return Phase.RECAPPING;
        }
    }

    /** A step after which the pass ends. */
    sealed interface Rest extends Step {
        @Override
        default Phase phase() {
            return Phase.IDLE;
        }
    }

    record Wait(Cause cause, Instant until, String reason) implements Rest {
        @Override
        public Phase phase() {
            return cause == Cause.REVIEW ? Phase.WAITING_FOR_REVIEW : Phase.WAITING;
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
    }

    record Converge(Proof proof, String reason) implements Rest {
        @Override
        public LoopState state() {
            return LoopState.CONVERGED;
        }
    }

    record HandOff(String reason) implements Rest {
        @Override
        public LoopState state() {
            return LoopState.HANDED_OFF;
        }
    }

    record Close(String reason) implements Rest {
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
        QUOTA(true),
        RATE_LIMIT(true),
        OUTAGE(true),
        CREDENTIAL(true);

        private final boolean blocks;

        Cause(boolean blocks) {
            this.blocks = blocks;
        }

        /** Whether the loop shows as BLOCKED meanwhile, and people are told. */
        public boolean blocks() {
            return blocks;
        }
    }
}
