package io.reviewloop.loop.service;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.rules.LeaseRules;
import io.reviewloop.loop.steps.CommitStatusPublisher;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.RunLease;
import io.reviewloop.loop.steps.RunSession;
import io.reviewloop.loop.steps.StatusCommentUpdater;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The loop of a {@code reviewloop run}. Whoever follows it must call {@link #keepAlive} often, and {@link #end} last. */
public record ForegroundRun(
        long loopId,
        @Nullable RunSession session,
        LoopDatabase database,
        LoopLifecycle lifecycle,
        StatusCommentUpdater statusComment,
        CommitStatusPublisher commitStatus) {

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

    /** Stops the loop, releases the lease and publishes the last commit status. Returns a warning for what failed. */
    public List<String> end() {
        Loop loop = database.inTransaction(() -> {
            Loop locked = lifecycle.lock(loopId);
            return locked.status().state().isRunning()
                    ? lifecycle.changeState(locked, LoopState.STOPPED, new Cause.RunEnded())
                    : locked;
        });
        if (session == null) {
            return List.of();
        }
        RunLease lease = session.lease();
        StoredLoop stored = database.load(loop);
        // A closed pull request keeps its text, as in a service.
        boolean keepsText = loop.status().state() == LoopState.CLOSED;
        boolean wasHeld = lease.isHeld();
        List<String> warnings = new ArrayList<>();
        if (!lease.release(
                keepsText ? null : statusComment.renderLast(loop.status(), lease.lastSnapshot(), stored),
                session.lastState(loop.status(), stored))) {
            warnings.add("The lease could not be released. It expires within %s."
                    .formatted(TextFormat.duration(LeaseRules.LEASE)));
        }
        // This comes after the release, so that no pass can overwrite it. A next run first waits for its claim to
        // settle.
        if (wasHeld
                && lease.findLoss().isEmpty()
                && !commitStatus.tryToPublishAtEndOfRun(lease.lastSnapshot(), database.load(lifecycle.find(loopId)))) {
            warnings.add("The commit status reviewloop is out of date. Run it again to update the status.");
        }
        return warnings;
    }
}
