package io.reviewloop.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class FairLimiterTest {
    private final TestClock clock = new TestClock();
    private final List<Long> woken = new CopyOnWriteArrayList<>();
    private final FairLimiter slots = new FairLimiter(new FairShare(2, 0), clock, woken::add);
    private final List<String> started = new CopyOnWriteArrayList<>();

    /**
     * A fake fixer that runs until the test finishes it. The constructor returns once the fixer is running or waiting
     * for a slot.
     */
    private final class Fixer {
        final CompletableFuture<Void> finish = new CompletableFuture<>();
        final FutureTask<Void> task;
        final Thread thread;

        Fixer(long loop, String name) {
            task = new FutureTask<>(() -> slots.runWhenFree("loop " + loop, () -> {
                started.add(name);
                return finish.join();
            }));
            thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            LoopHandle.eventually(() -> assertThat(thread.getState()).isEqualTo(Thread.State.WAITING));
        }
    }

    @Test
    void aFreeSlotGoesToTheLoopThatHoldsTheFewest() {
        var first = new Fixer(1, "first");
        var second = new Fixer(1, "second");
        var third = new Fixer(1, "third");
        var late = new Fixer(2, "late");
        assertThat(started).containsExactly("first", "second");

        first.finish.complete(null);
        LoopHandle.eventually(() -> assertThat(started).containsExactly("first", "second", "late"));

        second.finish.completeExceptionally(new IllegalStateException("A fixer that fails gives its slot back too"));
        LoopHandle.eventually(() -> assertThat(started).endsWith("third"));
        List.of(third, late).forEach(fixer -> fixer.finish.complete(null));
    }

    @Test
    void aWaitThatIsCancelledTakesNoSlot() {
        var first = new Fixer(1, "first");
        var second = new Fixer(1, "second");
        var cancelled = new Fixer(2, "cancelled");
        var next = new Fixer(3, "next");

        cancelled.thread.interrupt();
        assertThatThrownBy(cancelled.task::get).hasCauseInstanceOf(CancellationException.class);
        first.finish.complete(null);

        LoopHandle.eventually(() -> assertThat(started).containsExactly("first", "second", "next"));
        List.of(second, next).forEach(fixer -> fixer.finish.complete(null));
    }

    @Test
    void aSlotIsKeptForAWokenWaiterAndPassedOnIfThatDoesNotCome() {
        var first = new Fixer(1, "first");
        assertThat(slots.tryAcquire(10, "ferry")).isTrue();
        var second =
                CompletableFuture.supplyAsync(() -> List.of(slots.tryAcquire(20, "tram"), slots.tryAcquire(30, "bus")));
        assertThat(second.join()).containsOnly(false);

        slots.release();
        assertThat(woken).containsExactly(20L);
        assertThat(slots.tryAcquire(10, "ferry")).isFalse();

        clock.advance(Duration.ofSeconds(4));
        slots.assignFreeSlots();
        assertThat(woken).containsExactly(20L, 30L);
        assertThat(slots.waiters()).containsExactly(10L);
        first.finish.complete(null);
    }
}
