package io.reviewloop.github;

import io.reviewloop.model.Prose;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets one mutation out at a time, a gap apart, and within the caps per minute and per hour. */
public final class WritePacer {
    public record Limits(Duration gap, int perMinute, int perHour) {}

    private final Limits limits;
    private final Clock clock;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final List<Instant> lastHour = new ArrayList<>();
    private long freeAtNanos = System.nanoTime();

    public WritePacer(Limits limits, Clock clock) {
        this.limits = limits;
        this.clock = clock;
    }

    /** The gap is waited out here. A full cap is thrown, so that no thread sits through it. */
    <T> T inTurn(Supplier<T> write) {
        turn.lock();
        try {
            Instant now = clock.instant();
            lastHour.removeIf(at -> !at.plus(Duration.ofHours(1)).isAfter(now));
            checkCap(limits.perHour(), Duration.ofHours(1), "writes-per-hour", now);
            checkCap(limits.perMinute(), Duration.ofMinutes(1), "writes-per-minute", now);
            while (freeAtNanos - System.nanoTime() > 0) {
                LockSupport.parkNanos(freeAtNanos - System.nanoTime());
            }
            try {
                return write.get();
            } finally {
                lastHour.add(clock.instant());
                freeAtNanos = System.nanoTime() + limits.gap().toNanos();
            }
        } finally {
            turn.unlock();
        }
    }

    private void checkCap(int cap, Duration window, String setting, Instant now) {
        if (lastHour.size() < cap) {
            return;
        }
        Instant free = lastHour.get(lastHour.size() - cap).plus(window);
        if (free.isAfter(now)) {
            throw new GitHubException(
                    GitHubException.Kind.PACED,
                    "The %d writes that reviewloop.github.%s allows are used. Writing goes on at %s."
                            .formatted(cap, setting, Prose.time(free)),
                    free);
        }
    }
}
