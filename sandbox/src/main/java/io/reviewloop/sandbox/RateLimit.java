package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** All that limits one credential: its hourly budgets, its bursts, and the content that it creates. */
public final class RateLimit {
    public record Call(String rootField, int cost) {}

    private static final Duration TIME_OUT = Duration.ofSeconds(10);

    /** GitHub does not say how many. */
    private static final int POINTS_OF_A_TIME_OUT = 100;

    private final List<Call> calls = new ArrayList<>();
    private final HourlyBudget points;
    private final HourlyBudget requests;
    private final Bursts bursts;
    private List<Window> content;

    RateLimit(Clock clock) {
        this.points = new HourlyBudget(clock, "graphql");
        this.requests = new HourlyBudget(clock, "core");
        this.bursts = new Bursts(clock);
        this.content =
                List.of(new Window(clock, Duration.ofMinutes(1), 80), new Window(clock, Duration.ofHours(1), 500));
    }

    /**
     * For a run that packs hours of work into minutes: a million points and requests an hour, at any pace, with any
     * amount of content. Only the limit on calls at once remains.
     */
    public synchronized void lift() {
        points.setLimit(1_000_000);
        requests.setLimit(1_000_000);
        bursts.countPace(false);
        content = List.of();
    }

    /** A fresh hour begins, with this many points and requests, and the limits on bursts in force. */
    public synchronized void startHour(int perHour) {
        for (HourlyBudget budget : List.of(points, requests)) {
            budget.setLimit(perHour);
            budget.endHour();
        }
        bursts.countPace(true);
    }

    /** Another program with the same token spends all the points that are left. */
    public synchronized void exhaust() {
        points.exhaust();
    }

    /** Every GraphQL call that was charged for, refused ones too. */
    public synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    /** How many calls have met a limit on bursts. */
    public int throttled() {
        return bursts.refusals();
    }

    Bursts bursts() {
        return bursts;
    }

    synchronized HourlyBudget.Reading spend(Call call) {
        calls.add(call);
        return points.spend(call.cost());
    }

    synchronized HourlyBudget.Reading spendRequest() {
        return requests.spend(1);
    }

    synchronized void timedOut() {
        points.spend(POINTS_OF_A_TIME_OUT);
        bursts.worked(TIME_OUT);
    }

    /** Every mutation may count as a piece of content. */
    synchronized boolean admitsWrite() {
        boolean room = content.stream().allMatch(window -> window.hasRoomFor(1));
        if (room) {
            content.forEach(window -> window.add(1));
        }
        return room;
    }
}
