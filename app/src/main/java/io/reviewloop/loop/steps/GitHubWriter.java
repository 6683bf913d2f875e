package io.reviewloop.loop.steps;

import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubMutations;
import io.reviewloop.github.ratelimit.WritePacingRules;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopMetrics;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitRemote;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Performs every write to GitHub: records the intent, sends the write, and records the events that follow from its result. */
@Component
public class GitHubWriter {
    /** A loop that keeps retrying for a turn to write may use one part in this many of the points for polling. */
    private static final int WRITE_RETRY_SHARE = 6;

    public enum Stage {
        SENDING("sending"),
        DONE("done"),
        REFUSED("refused"),
        LATE("not sent, as its deadline had passed"),
        UNANSWERED("no answer; it may have taken effect");

        private final String auditText;

        Stage(String auditText) {
            this.auditText = auditText;
        }
    }

    private final GitHubClientRegistry githubs;
    private final LoopDatabase database;
    private final WorkSlotLimiter slots;
    private final Clock clock;

    GitHubWriter(GitHubClientRegistry githubs, LoopDatabase database, WorkSlotLimiter slots, Clock clock) {
        this.slots = slots;
        this.githubs = githubs;
        this.database = database;
        this.clock = clock;
    }

    /**
     * Returns a wait if the loop's turn to write comes later. The intent is recorded only once it has the turn, so that a
     * pause while it waits still stops the write.
     */
    <T> Optional<Step.Wait> mutate(
            Loop loop,
            WriteIntent.Kind kind,
            String subject,
            Function<GitHubMutations, T> mutation,
            Function<T, List<LoopEvent>> outcome) {
        return mutate(loop, kind, subject, mutation, outcome, result -> {});
    }

    /** {@code check} runs after the outcome is stored, so it may throw. */
    <T> Optional<Step.Wait> mutate(
            Loop loop,
            WriteIntent.Kind kind,
            String subject,
            Function<GitHubMutations, T> mutation,
            Function<T, List<LoopEvent>> outcome,
            Consumer<T> check) {
        return githubs.clientFor(loop.ref())
                .write(
                        loop.ref(),
                        mutations -> check.accept(perform(
                                loop,
                                kind,
                                subject,
                                mutations.inFlightUntil(),
                                () -> mutation.apply(mutations),
                                outcome)))
                .map(turn -> waitFor(turn, loop));
    }

    /** Each retry costs a snapshot, and a large pull request's snapshots would use up the points of all other loops. */
    private Step.Wait waitFor(WritePacingRules.RetryLater turn, Loop loop) {
        int furtherPages = database.scheduleStore().getSnapshotCost(loop.id()) - 1;
        Instant affordableAt =
                clock.instant().plus(githubs.clientFor(loop.ref()).pollingDelayFor(furtherPages * WRITE_RETRY_SHARE));
        return affordableAt.isAfter(turn.at())
                ? new Step.Wait(new Cause.CostlyRetry(affordableAt), affordableAt)
                : new Step.Wait(new Cause.WriteLimit(turn.message()), turn.at());
    }

    /**
     * Performs a push. It needs no deadline, because it succeeds only while the branch is still at the commit that the
     * pass saw.
     */
    <T> T perform(
            Loop loop, WriteIntent.Kind kind, String subject, Supplier<T> write, Function<T, List<LoopEvent>> outcome) {
        return perform(loop, kind, subject, null, write, outcome);
    }

    private <T> T perform(
            Loop loop,
            WriteIntent.Kind kind,
            String subject,
            @Nullable Instant inFlightUntil,
            Supplier<T> write,
            Function<T, List<LoopEvent>> outcome) {
        if (loop.options().mode() == Mode.DRY_RUN) {
            throw new IllegalStateException("A dry run was about to write: " + kind);
        }
        slots.checkNotStopping();
        long intent = database.callFenced(loop, () -> {
            recordStage(loop, kind, subject, Stage.SENDING);
            return database.intents().add(loop.id(), new WriteIntent(kind, clock.instant(), inFlightUntil), subject);
        });
        T result;
        try {
            result = write.get();
        } catch (GitHubException e) {
            database.transactions().executeWithoutResult(transaction -> {
                if (e.mayHaveTakenEffect()) {
                    database.intents().markUnanswered(intent);
                    recordStage(loop, kind, subject, Stage.UNANSWERED);
                } else {
                    database.intents().markNotApplied(intent);
                    recordStage(
                            loop, kind, subject, e.kind() == GitHubException.Kind.PACED ? Stage.LATE : Stage.REFUSED);
                }
            });
            throw e;
        } catch (GitException e) {
            recordStage(
                    loop, kind, subject, e.kind() == GitException.Kind.UNAUTHORIZED ? Stage.REFUSED : Stage.UNANSWERED);
            throw e;
        }
        // This is not fenced, because the write has happened, whichever pass holds the loop now.
        return database.inTransaction(() -> {
            database.recordUnfenced(loop.id(), outcome.apply(result));
            database.intents().markDone(intent);
            recordStage(
                    loop,
                    kind,
                    subject,
                    result instanceof GitRemote.PushResult && !(result instanceof GitRemote.PushResult.Accepted)
                            ? Stage.REFUSED
                            : Stage.DONE);
            return result;
        });
    }

    private void recordStage(Loop loop, WriteIntent.Kind kind, String subject, Stage stage) {
        LoopMetrics.countWrite(kind, stage);
        String what = switch (kind) {
            case REQUEST -> "Review request";
            case PUSH -> "Push";
            case REPLY -> "Reply";
            case RESOLVE -> "Resolving a thread";
            case STATUS -> "Status comment";
            case REOPEN -> "Reopening a thread";
            case REWORD -> "Edit of the description";
            case REACT -> "Reaction to a command";
            case REFUSE -> "Refusal of a command";
            case RERUN -> "Re-run of a check";
        };
        database.auditRecords()
                .add(
                        loop.id(),
                        AuditEvent.write("%s: %s.".formatted(what, stage.auditText))
                                .with("subject", subject));
    }
}
