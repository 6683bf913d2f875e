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
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Performs every write to GitHub: records the intent, sends the write, and records the events that follow. */
@Component
public record GitHubWriter(
        GitHubClientRegistry githubs, LoopDatabase database, WorkSlotLimiter slots, LeaseGate leases, Clock clock) {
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

    /**
     * Returns a wait if the loop's turn to write comes later. The intent is recorded only once it has the turn, so that
     * a pause while it waits still stops the write. {@code mutation} returns the events that follow from the write.
     */
    Optional<Step.Wait> mutate(
            Loop loop, WriteIntent.Kind kind, String subject, Function<GitHubMutations, List<LoopEvent>> mutation) {
        Consumer<GitHubMutations> write = github ->
                perform(loop, kind, subject, github.inFlightUntil(), () -> mutation.apply(github), events -> events);
        return leases.beforeWrite(loop)
                .or(() -> githubs.clientFor(loop.ref()).write(loop.ref(), write).map(turn -> waitFor(turn, loop)));
    }

    /** Each retry costs a snapshot, and a large pull request's snapshots would use up the points of all other loops. */
    private Step.Wait waitFor(WritePacingRules.RetryLater turn, Loop loop) {
        int furtherPages = database.scheduleStore().getSnapshotCost(loop.id()) - 1;
        Instant affordableAt = clock.instant()
                .plus(githubs.clientFor(loop.ref()).rateLimit().pollingDelayFor(furtherPages * WRITE_RETRY_SHARE));
        return affordableAt.isAfter(turn.at())
                ? new Step.Wait(new Cause.CostlyRetry(affordableAt), affordableAt)
                : new Step.Wait(new Cause.WriteLimit(turn.message()), turn.at());
    }

    /** A push has no {@code inFlightUntil}, because it succeeds only while the branch is where the pass saw it. */
    <T> void perform(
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
        if (leases.beforeWrite(loop).isPresent()) {
            throw new CancellationException("The run does not hold the lease");
        }
        long intent = database.callFenced(loop, () -> {
            recordStage(loop, kind, subject, Stage.SENDING);
            return database.intents().add(loop.id(), new WriteIntent(kind, clock.instant(), inFlightUntil), subject);
        });
        T result;
        try {
            result = write.get();
        } catch (GitHubException e) {
            database.runInTransaction(() -> {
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
        boolean refused = result instanceof GitRemote.PushResult && !(result instanceof GitRemote.PushResult.Accepted);
        // This is not fenced, because the write has happened, whichever pass holds the loop now.
        database.runInTransaction(() -> {
            database.recordUnfenced(loop.id(), outcome.apply(result));
            database.intents().markDone(intent);
            recordStage(loop, kind, subject, refused ? Stage.REFUSED : Stage.DONE);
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
            case COMMIT_STATUS -> "Commit status";
        };
        database.audit(
                loop.id(),
                AuditEvent.write("%s: %s.".formatted(what, stage.auditText)).with("subject", subject));
    }
}
