package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** All rate limits of one credential: the hourly quotas, the secondary limits, and the limits on creating content. */
public final class FakeRateLimit {
    public record Call(String rootField, int cost) {}

    private static final Duration TIME_OUT = Duration.ofSeconds(10);

    /** This is a guess, because GitHub does not say how many points a time-out costs. */
    private static final int POINTS_PER_TIME_OUT = 100;

    private final List<Call> calls = new ArrayList<>();
    private final PrimaryRateLimit points;
    private final PrimaryRateLimit requests;
    private final SecondaryRateLimiter secondaryLimiter;
    private List<SlidingWindowLimit> contentWindows;

    FakeRateLimit(Clock clock) {
        this.points = new PrimaryRateLimit(clock, "graphql");
        this.requests = new PrimaryRateLimit(clock, "core");
        this.secondaryLimiter = new SecondaryRateLimiter(clock);
        this.contentWindows = List.of(
                new SlidingWindowLimit(clock, Duration.ofMinutes(1), 80),
                new SlidingWindowLimit(clock, Duration.ofHours(1), 500));
    }

    /**
     * For a run that packs hours of work into minutes: allows a million points and requests an hour, at any pace, with
     * any amount of content. Only the limit on concurrent calls remains.
     */
    public synchronized void lift() {
        points.setLimit(1_000_000);
        requests.setLimit(1_000_000);
        secondaryLimiter.setPerMinuteLimitsEnabled(false);
        contentWindows = List.of();
    }

    /** Starts a new hour with this many points and requests, and enables the per-minute limits. */
    public synchronized void startHour(int perHour) {
        for (PrimaryRateLimit budget : List.of(points, requests)) {
            budget.setLimit(perHour);
            budget.endHour();
        }
        secondaryLimiter.setPerMinuteLimitsEnabled(true);
    }

    /** Simulates another program with the same token that spends all remaining points. */
    public synchronized void exhaust() {
        points.exhaust();
    }

    /** Every GraphQL call that was charged, including rejected ones. */
    public synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    /** How many calls were rejected by a per-minute or concurrency limit. */
    public int throttledCalls() {
        return secondaryLimiter.rejectedCalls();
    }

    SecondaryRateLimiter secondaryLimiter() {
        return secondaryLimiter;
    }

    synchronized PrimaryRateLimit.Reading spend(Call call) {
        calls.add(call);
        return points.spend(call.cost());
    }

    synchronized PrimaryRateLimit.Reading spendRequest() {
        return requests.spend(1);
    }

    synchronized void chargeTimeOut() {
        points.spend(POINTS_PER_TIME_OUT);
        secondaryLimiter.recordServerTime(TIME_OUT);
    }

    /** Counts every write as created content, as GitHub may do. */
    synchronized boolean admitsWrite() {
        boolean room = contentWindows.stream().allMatch(window -> window.hasRoomFor(1));
        if (room) {
            contentWindows.forEach(window -> window.add(1));
        }
        return room;
    }
}
