package io.reviewloop.ui.mcp;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Blocks a call until a loop changes. It polls the database, because the change may happen on another node. */
@Component
class LoopChangeWaiter {
    /** Each waiting call occupies one of the web server's two hundred threads. */
    private static final int MAX_WAITERS = 32;

    private static final long POLL_MILLIS = 250;

    record Outcome(boolean changed, LoopView loop) {}

    private final LoopService loops;
    private final Semaphore permits = new Semaphore(MAX_WAITERS);
    private final CountDownLatch stopping = new CountDownLatch(1);

    LoopChangeWaiter(LoopService loops) {
        this.loops = loops;
    }

    Outcome awaitChange(Requester requester, long loopId, @Nullable Instant since, Duration timeout) {
        LoopView loop = loops.get(requester, loopId);
        Instant lastSeen = requireNonNullElse(since, loop.updatedAt());
        if (!permits.tryAcquire()) {
            throw Problem.conflict(
                    "%d calls are waiting already. Use get_loop, or try again in a minute.".formatted(MAX_WAITERS));
        }
        try {
            long start = System.nanoTime();
            while (loop.updatedAt().equals(lastSeen)
                    && System.nanoTime() - start < timeout.toNanos()
                    && !stopping.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                loop = loops.get(requester, loopId);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            permits.release();
        }
        return new Outcome(!loop.updatedAt().equals(lastSeen), loop);
    }

    /** Releases the waiting calls, which would otherwise delay the web server's shutdown. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping.countDown();
    }
}
