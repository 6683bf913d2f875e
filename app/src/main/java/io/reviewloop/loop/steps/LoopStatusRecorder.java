package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Notification;
import io.reviewloop.loop.NotificationQueue;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.StepOutcomes;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Records a loop's status. Any resulting notifications go into the outbox in the same transaction. */
@Component
public record LoopStatusRecorder(
        LoopDatabase database,
        LoopViewFactory views,
        NotificationQueue notifications,
        StatusCommentUpdater statusComment,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(LoopStatusRecorder.class);

    public void recordStepStarted(StoredLoop stored, Step step) {
        if (step.changesStatus()) {
            database.runFenced(stored.loop(), () -> storeAndAnnounce(step, stored.loop(), stored));
        }
    }

    public void recordStepSucceeded(Loop loop) {
        if (loop.failures() > 0) {
            database.runFenced(loop, () -> database.loops().setFailures(loop.id(), 0));
        }
    }

    /**
     * Shows a hand-off in the status comment, stores it and notifies people, whether the rules or a failure caused it.
     *
     * @param stored null if the loop's data cannot be read, in which case the status comment stays as it is
     * @param snapshot null if the pass failed. GitHub may be failing too, so the hand-off then does not depend on the edit
     * @return a wait if the edit has no turn to write, in which case nothing is stored
     */
    public Optional<Step.Wait> handOff(
            Step.HandOff step, Loop loop, @Nullable StoredLoop stored, @Nullable Snapshot snapshot) {
        Optional<Step.Wait> wait =
                stored != null && snapshot != null ? statusComment.update(snapshot, stored, step) : Optional.empty();
        if (wait.isPresent()) {
            return wait;
        }
        Optional<Instant> showLater =
                stored != null && snapshot == null ? statusComment.tryToUpdate(stored, step) : Optional.empty();
        database.runFenced(loop, () -> {
            storeAndAnnounce(step, loop, stored);
            database.loops().setFailures(loop.id(), snapshot == null ? loop.failures() + 1 : 0);
            // After a failure one more pass stays due, which retries the edit.
            if (snapshot != null || showLater.isPresent()) {
                database.scheduleStore().setDue(loop.id(), showLater.orElse(null));
            }
        });
        return Optional.empty();
    }

    /** Hands off a loop whose own row cannot be read, so that no pass could claim it. */
    public void handOffUnreadableRow(long loopId) {
        var step = new Step.HandOff(new Cause.UnreadableRow());
        database.runInTransaction(() ->
                announceState(step, database.loops().handOffUnreadable(loopId, step.cause(), clock.instant()), null));
    }

    /** Records any end of a pass other than a hand-off or a failure. */
    public void recordEndOfPass(StoredLoop stored, Step.EndOfPass step) {
        Loop loop = stored.loop();
        Instant until = step.until();
        if (until != null && !loop.status().state().isRunning()) {
            scheduleNextPass(loop, until, loop.failures());
            return;
        }
        database.runFenced(loop, () -> {
            storeAndAnnounce(step, loop, stored);
            if (step instanceof Step.StayInactive && step.watch() == MonitoringMode.NONE) {
                // The pull request is closed, so nothing in it needs a person.
                database.loops().dismiss(loop.id());
            }
            // These waits do not show that a step has succeeded. If they reset the count, a step that keeps failing
            // would never use up its tries.
            boolean queued = step.cause() instanceof Cause.Queued;
            database.loops().setFailures(loop.id(), queued || step.isReadBack() ? loop.failures() : 0);
            if (until != null && step.cause() instanceof Cause.Polled) {
                database.scheduleStore().requestPassAt(loop.id(), until);
            } else if (until != null && queued) {
                database.scheduleStore().backOff(loop.id(), until);
            } else {
                database.scheduleStore().setDue(loop.id(), until);
            }
        });
    }

    /** Schedules the next pass of a loop that stays inactive. If {@code at} is null, only the probe starts it. */
    public void scheduleNextPass(Loop loop, @Nullable Instant at, int failures) {
        database.runFenced(loop, () -> {
            database.loops().setFailures(loop.id(), failures);
            database.scheduleStore().setDue(loop.id(), at);
        });
    }

    /** Records the wait after a failed pass. {@code stored} is null if the loop's data cannot be read. */
    public void backOff(Step.Wait wait, Loop loop, @Nullable StoredLoop stored, int failures) {
        database.runFenced(loop, () -> {
            storeAndAnnounce(wait, loop, stored);
            database.loops().setFailures(loop.id(), failures);
            database.scheduleStore().backOff(loop.id(), wait.until());
        });
    }

    /** Sends one notification for each task. The loop stays active, so that an agent can still claim the task. */
    void announceUnclaimed(Loop claimed, Step.Wait wait, long taskId) {
        database.runFenced(claimed, () -> {
            Loop shown = storeStatus(wait, database.reloadLoopRow(claimed), null);
            send(shown, Notification.Type.BLOCKED, "task %d, unclaimed".formatted(taskId));
        });
    }

    private void storeAndAnnounce(Step step, Loop loop, @Nullable StoredLoop stored) {
        List<LoopEvent> events = stored == null ? List.of() : StepOutcomes.ofStatus(step, stored);
        if (!events.isEmpty()) {
            database.record(loop, events);
        }
        Loop shown = storeStatus(step, loop, stored);
        if (step instanceof Step.StayInactive) {
            return;
        }
        // One notification covers all of a round's escalations.
        if (stored != null && step.endsRound()) {
            announceEscalations(shown, stored);
        }
        announceState(step, shown, stored);
    }

    /** Without the stored loop, the status keeps its counts. */
    private Loop storeStatus(Step step, Loop loop, @Nullable StoredLoop stored) {
        LoopStatus status = stored == null
                ? loop.status().with(step.state(), step.phase(), step.cause())
                : LoopStatus.during(step, stored);
        if (status.equals(loop.status())) {
            return loop;
        }
        log.info(
                "{} [{}, round {}] {}",
                loop.ref(),
                status.state(),
                status.round(),
                TextFormat.oneLine(CauseText.forOperator(loop.id(), status)));
        return database.loops().updateStatus(loop.id(), status, clock.instant());
    }

    private void announceEscalations(Loop loop, StoredLoop stored) {
        long[] ids = stored.findings(Finding::needsYou).stream()
                .mapToLong(Finding::id)
                .toArray();
        if (ids.length > 0
                && database.findings().anyUnannounced(ids)
                && send(
                        loop,
                        Notification.Type.ESCALATED,
                        "round " + loop.status().round())) {
            database.findings().markAnnounced(ids);
        }
    }

    private void announceState(Step step, Loop loop, @Nullable StoredLoop stored) {
        // A manual decision, a push or a review reactivates a loop within the same run, and its next ending must be
        // announced again.
        int decisions = stored == null
                ? 0
                : stored.findings().stream().mapToInt(Finding::revision).sum();
        int round = loop.status().round();
        String ending = "run %d, decision %d, round %d at %s"
                .formatted(
                        loop.run(),
                        decisions,
                        round,
                        loop.tracking() == null ? "" : loop.tracking().head());
        String cause = step.cause().wireName();
        switch (step.state()) {
            case AWAITING_APPROVAL ->
                send(
                        loop,
                        Notification.Type.AWAITING_APPROVAL,
                        requireNonNull(step.proposal()).id());
            case CONVERGED -> send(loop, Notification.Type.CONVERGED, ending);
            case SHIPPED -> send(loop, Notification.Type.SHIPPED, ending);
            case HANDED_OFF -> send(loop, Notification.Type.HANDED_OFF, ending + ", " + cause);
            // Only one notification is sent, however often the loop retries and is blocked again.
            case BLOCKED ->
                send(loop, Notification.Type.BLOCKED, "run %d, round %d, %s".formatted(loop.run(), round, cause));
            case ACTIVE, PAUSED, STOPPED, CLOSED -> {}
        }
    }

    private boolean send(Loop loop, Notification.Type type, String deduplicationKey) {
        return notifications.add(
                new Notification(UUID.randomUUID(), type.wireName(), views.of(loop)),
                deduplicationKey,
                clock.instant());
    }
}
