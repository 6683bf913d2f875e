package io.reviewloop.mcp;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.LoopService;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Holds a call until a loop changes. It reads the database, since the change may happen on another node. */
@Component
class Waiting {
    /** Each holds one of the web server's two hundred threads. */
    private static final int MOST_WAITERS = 32;

    private static final long POLL_MILLIS = 250;

    record Outcome(boolean changed, LoopView loop) {}

    private final LoopService loops;
    private final Semaphore places = new Semaphore(MOST_WAITERS);
    private final CountDownLatch stopping = new CountDownLatch(1);

    Waiting(LoopService loops) {
        this.loops = loops;
    }

    Outcome forChange(Requester who, long loopId, @Nullable Instant since, Duration timeout) {
        LoopView loop = loops.get(who, loopId);
        Instant seen = requireNonNullElse(since, loop.updatedAt());
        if (!places.tryAcquire()) {
            throw Problem.conflict(
                    "%d calls are waiting already. Use get_loop, or try again in a minute.".formatted(MOST_WAITERS));
        }
        try {
            long start = System.nanoTime();
            while (loop.updatedAt().equals(seen)
                    && System.nanoTime() - start < timeout.toNanos()
                    && !stopping.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                loop = loops.get(who, loopId);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            places.release();
        }
        return new Outcome(!loop.updatedAt().equals(seen), loop);
    }

    /** Or the web server would wait for these calls before it stops. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping.countDown();
    }
}
