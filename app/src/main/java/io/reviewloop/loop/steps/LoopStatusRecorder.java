package io.reviewloop.loop.steps;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Notification;
import io.reviewloop.loop.NotificationQueue;
import io.reviewloop.loop.Status;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.StepOutcomes;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.secrets.Sha256Digest;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Records a loop's status. Any resulting notifications go into the outbox in the same transaction. */
@Component
public class LoopStatusRecorder {
    private static final Logger log = LoggerFactory.getLogger(LoopStatusRecorder.class);

    private final LoopDatabase database;
    private final LoopViewFactory views;
    private final NotificationQueue notifications;
    private final Clock clock;

    LoopStatusRecorder(LoopDatabase database, LoopViewFactory views, NotificationQueue notifications, Clock clock) {
        this.notifications = notifications;
        this.database = database;
        this.views = views;
        this.clock = clock;
    }

    public void recordStepStarted(StoredLoop stored, Step step) {
        if (step.changesStatus()) {
            database.runFenced(stored.loop(), () -> storeAndAnnounce(stored, step));
        }
    }

    public void recordStepSucceeded(Loop loop) {
        if (loop.failures() > 0) {
            database.runFenced(loop, () -> database.loops().setFailures(loop.id(), 0));
        }
    }

    public void recordEndOfPass(StoredLoop stored, Step.EndOfPass step) {
        long id = stored.loop().id();
        if (step instanceof Step.Wait wait && !stored.loop().status().state().isRunning()) {
            scheduleNextPass(stored.loop(), wait.until(), stored.loop().failures());
            return;
        }
        database.runFenced(stored.loop(), () -> {
            storeAndAnnounce(stored, step);

            if (step instanceof Step.StayInactive && step.watch() == MonitoringMode.NONE) {
                // The pull request is closed, so nothing in it needs a person.
                database.loops().dismiss(id);
            }
            // Waiting to read a write back is part of handling a failure, so it does not reset the failure count.
            database.loops().setFailures(id, step.isReadBack() ? stored.loop().failures() : 0);
            if (step instanceof Step.Wait wait && wait.cause().needsPolling()) {
                database.loopScheduleStore().requestPassAt(id, wait.until());
            } else {
                database.loopScheduleStore().setDue(id, step.until());
            }
        });
    }

    /** Keeps the failure count. Otherwise, on a busy node, a step that keeps failing would never use up its tries. */
    public void awaitSlot(StoredLoop stored, Instant lookAgain) {
        database.runFenced(stored.loop(), () -> {
            storeAndAnnounce(
                    stored,
                    new Step.Wait(Step.Cause.CAPACITY, lookAgain, "Waiting for one of the service's work slots."));
            database.loopScheduleStore().requestPassAt(stored.loop().id(), lookAgain);
        });
    }

    /**
     * Schedules the next pass of a loop that stays inactive. If {@code at} is null, only the probe triggers that pass.
     */
    public void scheduleNextPass(Loop loop, @Nullable Instant at, int failures) {
        database.runFenced(loop, () -> {
            database.loops().setFailures(loop.id(), failures);
            database.loopScheduleStore().setDue(loop.id(), at);
        });
    }

    public void recordFailedPass(StoredLoop stored, Step.EndOfPass step, int failures) {
        long id = stored.loop().id();
        database.runFenced(stored.loop(), () -> {
            Loop shown = storeStatus(stored, step);
            announceEscalationsAfter(shown, stored, step);
            // A hand-off caused by a failure is announced even if the loop was already handed off for another reason at
            // this point.
            announceState(shown, stored, step, ", failure " + Sha256Digest.of(List.of(step.reason())));
            database.loops().setFailures(id, failures);
            if (step instanceof Step.Wait wait) {
                database.loopScheduleStore().backOff(id, wait.until());
            }
        });
    }

    /** Records the status of a loop whose stored data cannot be read. Its counts stay unchanged. */
    public void recordUnreadableLoop(Loop loop, Step.EndOfPass step, int failures) {
        database.runFenced(loop, () -> {
            Status status = loop.status().with(step.state(), step.phase(), step.reason());
            Loop shown = database.loops().updateStatus(loop.id(), status, clock.instant());
            database.loops().setFailures(loop.id(), failures);
            if (step instanceof Step.Wait wait) {
                database.loopScheduleStore().backOff(loop.id(), wait.until());
            } else {
                database.loopScheduleStore().setDue(loop.id(), null);
                send(shown, Notification.Type.HANDED_OFF, "run %d, unreadable".formatted(loop.run()));
            }
        });
    }

    /** Hands off a loop whose own row cannot be read. */
    public void handOffUnreadableRow(long loopId) {
        database.transactions().executeWithoutResult(transaction -> {
            Loop loop = database.loops()
                    .handOffUnreadable(
                            loopId,
                            "This loop's row in the database cannot be read; the service's log has the details. Mend it, then resume.",
                            clock.instant());
            send(loop, Notification.Type.HANDED_OFF, "run %d, row unreadable".formatted(loop.run()));
        });
    }

    /** Sends one notification for each task. The loop stays active, so that an agent can still claim the task. */
    void announceUnclaimed(Loop claimed, Step.Wait wait, long taskId) {
        database.runFenced(claimed, () -> {
            Loop loop = database.reloadLoopRow(claimed);
            Status status = loop.status().with(wait.state(), wait.phase(), wait.reason());
            send(
                    status.equals(loop.status())
                            ? loop
                            : database.loops().updateStatus(loop.id(), status, clock.instant()),
                    Notification.Type.BLOCKED,
                    "task %d, unclaimed".formatted(taskId));
        });
    }

    private void storeAndAnnounce(StoredLoop stored, Step step) {
        database.record(stored.loop(), StepOutcomes.ofStatus(step, stored));
        Loop shown = storeStatus(stored, step);
        if (!(step instanceof Step.StayInactive)) {
            announceEscalationsAfter(shown, stored, step);
            announceState(shown, stored, step, "");
        }
    }

    private Loop storeStatus(StoredLoop stored, Step step) {
        Loop loop = stored.loop();
        Status status = Status.during(step, stored);
        if (!status.equals(loop.status())) {
            loop = database.loops().updateStatus(loop.id(), status, clock.instant());
            log.info(
                    "{} [{}, round {}] {}",
                    loop.ref(),
                    status.state(),
                    status.round(),
                    TextFormat.oneLine(status.reason()));
        }
        return loop;
    }

    /** Waits until the round's replies are posted, so that one notification covers all of the round's escalations. */
    private void announceEscalationsAfter(Loop loop, StoredLoop stored, Step step) {
        if (step.endsRound()) {
            announceEscalations(loop, stored);
        }
    }

    private void announceEscalations(Loop loop, StoredLoop stored) {
        List<Long> ids =
                stored.findings(Finding::needsYou).stream().map(Finding::id).toList();
        if (!ids.isEmpty()
                && database.findings().anyUnannounced(ids)
                && send(
                        loop,
                        Notification.Type.ESCALATED,
                        "round " + loop.status().round())) {
            database.findings().markAnnounced(ids);
        }
    }

    /**
     * @param handOffCause distinguishes this hand-off from others at the same point of the run
     */
    private void announceState(Loop loop, StoredLoop stored, Step step, String handOffCause) {
        // A manual decision, a push or a review reactivates a loop within the same run, and its next ending must be
        // announced again.
        String run = "run %d, decision %d, round %d at %s"
                .formatted(
                        loop.run(),
                        stored.findings().stream().mapToInt(Finding::revision).sum(),
                        loop.status().round(),
                        loop.tracking() == null ? "" : loop.tracking().head());
        if (step instanceof Step.AwaitApproval waiting) {
            send(loop, Notification.Type.AWAITING_APPROVAL, waiting.proposal().id());
        } else if (step instanceof Step.Converge) {
            send(loop, Notification.Type.CONVERGED, run);
        } else if (step instanceof Step.Ship) {
            send(loop, Notification.Type.SHIPPED, run);
        } else if (step instanceof Step.HandOff) {
            send(loop, Notification.Type.HANDED_OFF, run + handOffCause);
        } else if (step instanceof Step.Wait wait && wait.cause().blocks()) {
            // Only one notification is sent, however often the loop retries and is blocked again.
            send(
                    loop,
                    Notification.Type.BLOCKED,
                    "run %d, round %d, %s".formatted(loop.run(), loop.status().round(), wait.cause()));
        }
    }

    private boolean send(Loop loop, Notification.Type type, String deduplicationKey) {
        return notifications.add(
                new Notification(UUID.randomUUID(), type.wireName(), views.of(loop)),
                deduplicationKey,
                clock.instant());
    }
}
