package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Notification;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import io.reviewloop.secrets.Digest;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Records where a loop stands. The notifications that this calls for go into the outbox in the same transaction. */
@Component
class Progress {
    private static final Logger log = LoggerFactory.getLogger(Progress.class);

    private final Store store;
    private final Views views;
    private final Clock clock;

    Progress(Store store, Views views, Clock clock) {
        this.store = store;
        this.views = views;
        this.clock = clock;
    }

    void begin(Ledger ledger, Step step) {
        if (!(step instanceof Step.Aside)) {
            store.fenced(ledger.loop(), () -> {
                if (step instanceof Step.Wake && ledger.loop().status().watch() == Watch.CHECKS) {
                    store.changes().clearChecksReported(ledger.loop().id());
                }
                show(ledger, step);
            });
        }
    }

    void succeeded(Loop loop) {
        if (loop.failures() > 0) {
            store.fenced(loop, () -> store.loops().setFailures(loop.id(), 0));
        }
    }

    void rest(Ledger ledger, Step.Rest step) {
        long id = ledger.loop().id();
        if (step instanceof Step.Wait wait && !ledger.loop().status().state().isRunning()) {
            lookAgain(ledger.loop(), wait.until(), ledger.loop().failures());
            return;
        }
        store.fenced(ledger.loop(), () -> {
            show(ledger, step);
            if (step instanceof Step.HandOff handOff && handOff.overChecks()) {
                store.changes().markChecksReported(id);
            }
            if (step instanceof Step.HandOff handOff && !handOff.unjudged().isEmpty()) {
                store.findings().markHandedOff(handOff.unjudged());
            }
            if (step instanceof Step.Remain && step.watch() == Watch.NONE) {
                // Its pull request is closed, so nothing in it needs anybody.
                store.loops().dismiss(id);
            }
            // Waiting to read back is part of a failure, and no sign that it has passed.
            store.loops().setFailures(id, step.isReadBack() ? ledger.loop().failures() : 0);
            if (step instanceof Step.Wait wait && wait.cause().polls()) {
                store.timers().askForLook(id, wait.until());
            } else {
                store.timers().setDue(id, step instanceof Step.Wait wait ? wait.until() : null);
            }
        });
    }

    /** Its failures stand, or on a busy node a step that keeps failing would never use up its tries. */
    void awaitSlot(Ledger ledger, Instant lookAgain) {
        store.fenced(ledger.loop(), () -> {
            show(ledger, new Step.Wait(Step.Cause.CAPACITY, lookAgain, "Waiting for one of the service's work slots."));
            store.timers().askForLook(ledger.loop().id(), lookAgain);
        });
    }

    /** For a loop that is not running, and stays so. With no time, only the probe brings the next look. */
    void lookAgain(Loop loop, @Nullable Instant at, int failures) {
        store.fenced(loop, () -> {
            store.loops().setFailures(loop.id(), failures);
            store.timers().setDue(loop.id(), at);
        });
    }

    void restAfterFailure(Ledger ledger, Step.Rest step, int failures) {
        long id = ledger.loop().id();
        store.fenced(ledger.loop(), () -> {
            Loop shown = record(ledger, step);
            announceEscalationsAfter(shown, ledger, step);
            // A hand-off over a failure is news even if the loop has been handed off for another reason at this point.
            announceState(shown, ledger, step, ", failure " + Digest.of(List.of(step.reason())));
            store.loops().setFailures(id, failures);
            if (step instanceof Step.Wait wait) {
                store.timers().backOff(id, wait.until());
            }
        });
    }

    /** For a loop whose ledger cannot be read. Its counts stay as they were. */
    void restWithoutLedger(Loop loop, Step.Rest step, int failures) {
        store.fenced(loop, () -> {
            Status status = loop.status().with(step.state(), step.phase(), step.reason());
            Loop shown = store.loops().show(loop.id(), status, clock.instant());
            store.loops().setFailures(loop.id(), failures);
            if (step instanceof Step.Wait wait) {
                store.timers().backOff(loop.id(), wait.until());
            } else {
                store.timers().setDue(loop.id(), null);
                send(shown, Notification.Type.HANDED_OFF, "run %d, unreadable".formatted(loop.run()));
            }
        });
    }

    /** For a loop whose own row cannot be read. */
    void handOffUnread(long loopId) {
        store.transactions().executeWithoutResult(transaction -> {
            Loop loop = store.loops()
                    .handOffUnread(
                            loopId,
                            "This loop's row in the database cannot be read; the service's log has the details. Mend it, then resume.",
                            clock.instant());
            send(loop, Notification.Type.HANDED_OFF, "run %d, row unreadable".formatted(loop.run()));
        });
    }

    /** Sends one notification for each task. The loop stays active, so that an agent can still claim the task. */
    void announceUnclaimed(Loop claimed, Step.Wait wait, long taskId) {
        store.fenced(claimed, () -> {
            Loop loop = store.current(claimed);
            Status status = loop.status().with(wait.state(), wait.phase(), wait.reason());
            send(
                    status.equals(loop.status()) ? loop : store.loops().show(loop.id(), status, clock.instant()),
                    Notification.Type.BLOCKED,
                    "task %d, unclaimed".formatted(taskId));
        });
    }

    private void show(Ledger ledger, Step step) {
        Loop shown = record(ledger, step);
        if (!(step instanceof Step.Remain)) {
            announceEscalationsAfter(shown, ledger, step);
            announceState(shown, ledger, step, "");
        }
    }

    private Loop record(Ledger ledger, Step step) {
        Loop loop = ledger.loop();
        Status status = Status.during(step, ledger);
        if (!status.equals(loop.status())) {
            loop = store.loops().show(loop.id(), status, clock.instant());
            log.info(
                    "{} [{}, round {}] {}", loop.ref(), status.state(), status.round(), Prose.oneLine(status.reason()));
        }
        return loop;
    }

    /** Waits until the round's replies are out, so that one notification covers all that it escalated. */
    private void announceEscalationsAfter(Loop loop, Ledger ledger, Step step) {
        if ((step instanceof Step.Rest && !step.isReadBack() && !(step instanceof Step.Propose))
                || step instanceof Step.RequestReview) {
            announceEscalations(loop, ledger);
        }
    }

    private void announceEscalations(Loop loop, Ledger ledger) {
        List<Long> ids =
                ledger.findings(Finding::needsYou).stream().map(Finding::id).toList();
        if (!ids.isEmpty()
                && store.findings().anyUnannounced(ids)
                && send(
                        loop,
                        Notification.Type.ESCALATED,
                        "round " + loop.status().round())) {
            store.findings().markAnnounced(ids);
        }
    }

    /** @param handOffCause tells this hand-off from others at the same point of the run */
    private void announceState(Loop loop, Ledger ledger, Step step, String handOffCause) {
        // A person's decision, a push or a review wakes a loop within its run, and how it ends then is news again.
        String run = "run %d, decision %d, round %d at %s"
                .formatted(
                        loop.run(),
                        ledger.findings().stream().mapToInt(Finding::revision).sum(),
                        loop.status().round(),
                        loop.sighting() == null ? "" : loop.sighting().head());
        if (step instanceof Step.AwaitApproval waiting) {
            send(loop, Notification.Type.AWAITING_APPROVAL, waiting.proposal().id());
        } else if (step instanceof Step.Converge) {
            send(loop, Notification.Type.CONVERGED, run);
        } else if (step instanceof Step.Ship) {
            send(loop, Notification.Type.SHIPPED, run);
        } else if (step instanceof Step.HandOff) {
            send(loop, Notification.Type.HANDED_OFF, run + handOffCause);
        } else if (step instanceof Step.Wait wait && wait.cause().blocks()) {
            // However often the loop tries again and is blocked again, it is one piece of news.
            send(
                    loop,
                    Notification.Type.BLOCKED,
                    "run %d, round %d, %s".formatted(loop.run(), loop.status().round(), wait.cause()));
        }
    }

    private boolean send(Loop loop, Notification.Type type, String occasion) {
        return store.outbox()
                .add(new Notification(UUID.randomUUID(), type.wireName(), views.of(loop)), occasion, clock.instant());
    }
}
