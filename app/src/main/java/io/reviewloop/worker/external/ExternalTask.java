package io.reviewloop.worker.external;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.Patch;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task that a loop gives to an external agent. A loop has at most one open task. */
public record ExternalTask(
        long id,
        long loopId,
        Question question,
        String step,
        State state,
        @Nullable Claim claim,
        Instant createdAt) {
    public enum Kind {
        TRIAGE,
        FIX,
        RECAP,
        SECOND_OPINION;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public enum State {
        OPEN,
        ANSWERED,
        /** The task's step is done, so asking the same question again would create a new task. */
        USED,
        WITHDRAWN
    }

    /**
     * What the worker needs to know.
     *
     * @param key identifies the question, also after a restart and on any node
     * @param input the JSON that the {@code command} worker would read
     */
    public record Question(Kind kind, String key, CommitId head, String input) {}

    /** {@code patch} is empty unless the task was a fix. */
    public record Answer(String json, Patch patch) {}

    public record Claim(String token, Instant until) {}

    public Optional<Claim> activeClaimAt(Instant now) {
        return Optional.ofNullable(claim).filter(held -> held.until().isAfter(now));
    }

    /** Returns why the holder of this claim token may not answer or release the task, or empty if they may. */
    public Optional<String> rejectionFor(String token, Instant now) {
        if (state == State.WITHDRAWN) {
            return Optional.of(
                    "Task %d was withdrawn, as the pull request or its findings have changed. Claim the loop's next task."
                            .formatted(id));
        }
        if (state != State.OPEN) {
            return Optional.of(
                    "Task %d has been answered already, and the first answer stands. Claim the loop's next task."
                            .formatted(id));
        }
        if (claim == null || !claim.token().equals(token)) {
            return Optional.of(
                    "That is not the claim on task %d: yours was released, or expired and was replaced. Claim a task again, and send the new claim."
                            .formatted(id));
        }
        return activeClaimAt(now).isPresent()
                ? Optional.empty()
                : Optional.of(
                        "The claim on task %d expired at %s. Claim again; if you get the same task, send the same answer with the new claim."
                                .formatted(id, TextFormat.time(claim.until())));
    }
}
