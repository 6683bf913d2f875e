package io.reviewloop.loop.rules;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.StatusCommentSource;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.Recap;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides who may work on a pull request: one {@code reviewloop run} at a time, or a service. */
public final class LeaseRules {

    public static final Duration LEASE = Duration.ofMinutes(5);

    /** A service renews no lease. None of its ordinary waits is this long, so after it the service is taken to be gone. */
    static final Duration SERVICE_SILENCE = Duration.ofHours(2);

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /** A new push does not lift these hand-offs. */
    private static final List<String> AT_LIMIT = Stream.of(
                    Cause.RoundLimit.class,
                    Cause.LoopSpendCap.class,
                    Cause.ModelSpendCap.class,
                    Cause.ModelTokenCap.class,
                    Cause.RecapVerdict.class,
                    Cause.NoRecapAtLimit.class)
            .map(Cause::wireNameOf)
            .toList();

    private static final List<String> BY_PERSON =
            List.of(Cause.wireNameOf(Cause.Stopped.class), Cause.wireNameOf(Cause.Paused.class));

    /** Why a run does not start. */
    public record Refusal(Kind kind, String message) {
        public enum Kind {
            TAKEN,
            HANDED_OFF,
            STOPPED
        }
    }

    private LeaseRules() {}

    /** Returns when the lease expires, unless it has. GitHub's time of the edit limits what a wrong clock can claim. */
    public static Optional<Instant> leasedUntil(StatusCommentSource comment, Instant now) {
        Instant latest = comment.updatedAt().plus(LEASE).plus(CLOCK_SKEW);
        return Optional.ofNullable(comment.trailer().lease())
                .map(lease -> Collections.min(List.of(lease.until(), latest)))
                .filter(now::isBefore);
    }

    /**
     * Returns why a run must stay out.
     *
     * @param earlier null if the comment has no state that counts
     * @param deadHolders runs on this machine that are known to have been killed
     */
    public static Optional<Refusal> findOtherWorker(
            StatusCommentSource comment, @Nullable CarriedState earlier, Set<String> deadHolders, Instant now) {
        Instant serviceGoneAt = comment.updatedAt().plus(SERVICE_SILENCE);
        if (earlier != null && !earlier.byRun() && earlier.state().isRunning() && now.isBefore(serviceGoneAt)) {
            return refuse(
                    Refusal.Kind.TAKEN,
                    "A ReviewLoop service is working on this pull request. Stop its loop with `reviewloop stop` or the comment `/reviewloop stop`, and run again with --renew. If that service is gone, run again after %s."
                            .formatted(TextFormat.time(serviceGoneAt)));
        }
        return leasedUntil(comment, now)
                .filter(until -> deadHolders.stream().noneMatch(comment.trailer()::isLeasedTo))
                .flatMap(until -> refuse(
                        Refusal.Kind.TAKEN,
                        "Another run is working on this pull request. If it was killed, its lease expires at %s."
                                .formatted(TextFormat.time(until))));
    }

    /** Returns why only {@code --renew} can start a run. */
    public static Optional<Refusal> findEarlierStop(
            StatusCommentSource comment, @Nullable CarriedState earlier, CommitId head, List<SlashCommand> commands) {
        String remedy = " To go on, run again with --renew, which also renews the limits.";
        if (comment.editedBy() != null) {
            return refuse(
                    Refusal.Kind.HANDED_OFF,
                    "The status comment was edited by %s, so the rounds and the spend in it do not count.%s"
                            .formatted(comment.editedBy(), remedy));
        }
        if (earlier == null) {
            return comment.trailer().state() == null
                    ? Optional.empty()
                    : refuse(
                            Refusal.Kind.HANDED_OFF,
                            "The rounds and the spend in the status comment cannot be read." + remedy);
        }
        if (BY_PERSON.contains(earlier.cause()) || earlier.state() == LoopState.SHIPPED) {
            return refuse(
                    Refusal.Kind.STOPPED,
                    "The loop was %s.%s".formatted(earlier.state().words(), remedy));
        }
        // The rules hand off again if the doubt is still open, for example because the author may not accept it.
        boolean accepted = earlier.cause().equals(Cause.wireNameOf(Cause.OpenDoubt.class))
                && commands.stream()
                        .anyMatch(command -> command.verb() == SlashCommand.Verb.ACCEPT
                                && !command.at().isBefore(earlier.seenUntil()));
        boolean handedOff = earlier.state() == LoopState.HANDED_OFF
                && !accepted
                && (earlier.head().equals(head) || AT_LIMIT.contains(earlier.cause()));
        if (handedOff || !earlier.recaps().stream().allMatch(Recap::letsLoopGoOn)) {
            String cause = handedOff ? earlier.cause() : Cause.wireNameOf(Cause.RecapVerdict.class);
            return refuse(
                    Refusal.Kind.HANDED_OFF,
                    "The loop was handed off (%s), and the status comment says why.%s".formatted(cause, remedy));
        }
        return Optional.empty();
    }

    private static Optional<Refusal> refuse(Refusal.Kind kind, String message) {
        return Optional.of(new Refusal(kind, message));
    }
}
