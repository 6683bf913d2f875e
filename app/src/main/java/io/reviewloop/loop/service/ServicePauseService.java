package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.ServicePauseStore;
import java.time.Clock;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.stereotype.Service;

/**
 * Pauses and resumes all loops. The pause is stored first, and then each loop is changed in a transaction of its own,
 * so repeating a call finishes one that was interrupted.
 */
@Service
public record ServicePauseService(
        ServicePauseStore pauses,
        LoopDatabase database,
        LoopLifecycle lifecycle,
        PassScheduler scheduler,
        Clock clock) {
    /** {@code loops} is the number of loops that this call paused or resumed. */
    public record ServicePause(boolean allPaused, int loops) {}

    public ServicePause pauseAll(Requester requester) {
        requester.requireOperator(Permission.WRITE);
        database.runInTransaction(() -> {
            if (pauses.start(requester.actor(), clock.instant())) {
                database.audit(null, requester.auditEvent("Paused all loops."));
            }
        });
        return changeEach(
                pauses.findLoopsToPause(),
                loop -> !lifecycle.pauseIfAllPaused(loop).equals(loop));
    }

    public ServicePause resumeAll(Requester requester) {
        requester.requireOperator(Permission.WRITE);
        database.runInTransaction(() -> {
            if (pauses.end(clock.instant())) {
                database.audit(null, requester.auditEvent("Resumed all loops."));
            }
        });
        return changeEach(pauses.findLoopsToResume(), loop -> lifecycle.resumeWithAll(loop, requester.asActor()));
    }

    private ServicePause changeEach(List<Long> loopIds, Predicate<Loop> change) {
        int changed = 0;
        for (long id : loopIds) {
            changed += database.inTransaction(() -> change.test(lifecycle.lock(id))) ? 1 : 0;
        }
        scheduler.wakeDue();
        return new ServicePause(pauses.isPaused(), changed);
    }

    /** Everyone may know this, because it explains why their loops do not run. */
    public boolean areAllPaused(Requester requester) {
        return pauses.isPaused();
    }
}
