package io.reviewloop.loop.service;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.RunLease;
import io.reviewloop.loop.steps.RunSession;
import io.reviewloop.loop.steps.StatusCommentUpdater;
import io.reviewloop.loop.store.LoopDatabase;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The loop of a {@code reviewloop run}. Whoever follows it must call {@link #keepAlive} often, and {@link #end} last. */
public record ForegroundRun(
        long loopId,
        @Nullable RunSession session,
        LoopDatabase database,
        LoopLifecycle lifecycle,
        StatusCommentUpdater statusComment) {

    /** Renews the lease if that is due. Returns why the run must end, if it has lost the lease. */
    public Optional<String> keepAlive() {
        if (session == null) {
            return Optional.empty();
        }
        session.lease().renewIfDue();
        return session.lease().findLoss();
    }

    /** Whether an ended loop has a write left to make, such as its commit status or the reaction to a command. */
    public boolean isFinishing() {
        return database.scheduleStore().hasPassAhead(loopId);
    }

    /** The loop's status, with remedies that need no dashboard. */
    public String reason() {
        return CauseText.forOperatorOfRun(lifecycle.find(loopId).status());
    }

    /** Stops the loop, and releases the lease. Returns false if the lease is left to expire. */
    public boolean end() {
        Loop loop = database.inTransaction(() -> {
            Loop locked = lifecycle.lock(loopId);
            return locked.status().state().isRunning()
                    ? lifecycle.changeState(locked, LoopState.STOPPED, new Cause.RunEnded())
                    : locked;
        });
        if (session == null) {
            return true;
        }
        RunLease lease = session.lease();
        StoredLoop stored = database.load(loop);
        // A closed pull request keeps its text, as in a service.
        boolean keepsText = loop.status().state() == LoopState.CLOSED;
        return lease.release(
                keepsText ? null : statusComment.renderLast(loop.status(), lease.lastSnapshot(), stored),
                session.lastState(loop.status(), stored));
    }
}
