package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.PolledLoop.Need;
import io.reviewloop.platform.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The loops that one credential polls in this cycle. Loops that expect a review come first, and a sixth of the points
 * is reserved for the others, so that none starves. Within each group, loops take turns.
 *
 * @param batches each batch is one query and costs one point
 * @param loopsToSnapshot loops that are due for a full snapshot, to detect what the probe cannot
 */
public record PollingPlan(List<List<PolledLoop>> batches, List<PolledLoop> loopsToSnapshot) {
    /** The most ids that GitHub accepts in one query. */
    public static final int BATCH_SIZE = 100;

    private static final int MIN_POINTS = 3;

    /** Inactive loops are probed in rotation, so that they cost one point per cycle however many there are. */
    private static final int MAX_INACTIVE = BATCH_SIZE;

    /** Returns how many loops with this need one cycle can probe at most. */
    public static int capacity(Need need, int availablePoints) {
        int points = Math.max(MIN_POINTS, availablePoints);
        return switch (need) {
            case EXPECTS_REVIEW -> (points - Math.max(2, points / 6)) * BATCH_SIZE;
            // The last point is reserved for a full snapshot.
            case RUNNING -> (points - 1) * BATCH_SIZE;
            case RESTING -> MAX_INACTIVE;
        };
    }

    /** Returns how many full snapshots one cycle can start at most. */
    public static int snapshotCapacity(int availablePoints) {
        return Math.max(MIN_POINTS, availablePoints);
    }

    /**
     * Spends the points of one cycle.
     *
     * @param inTurn the loops whose turn comes next. Of each need, the plan takes the first ones. One that has had no
     *     snapshot for {@code routineInterval} is due for one
     * @param requesting loops that have asked for a snapshot
     */
    public static PollingPlan plan(
            List<PolledLoop> inTurn,
            List<PolledLoop> requesting,
            int availablePoints,
            Instant now,
            Duration routineInterval) {
        int points = Math.max(MIN_POINTS, availablePoints);
        List<PolledLoop> expecting = first(inTurn, Need.EXPECTS_REVIEW, capacity(Need.EXPECTS_REVIEW, points));
        int room = capacity(Need.RUNNING, points) - expecting.size();
        int keptForInactive =
                first(inTurn, Need.RESTING, Math.min(MAX_INACTIVE, room / 2)).size();
        List<PolledLoop> running = first(inTurn, Need.RUNNING, room - keptForInactive);
        List<PolledLoop> inactive = first(inTurn, Need.RESTING, Math.min(MAX_INACTIVE, room - running.size()));
        List<List<PolledLoop>> batches = Lists.batches(
                Stream.of(expecting, running, inactive).flatMap(List::stream).toList(), BATCH_SIZE);
        List<PolledLoop> due = dueForSnapshot(inTurn, requesting, now, routineInterval, batches.size());
        return new PollingPlan(batches, affordable(due, points - batches.size()));
    }

    /** Allows one routine snapshot for each probe query. Loops that expect a review get one anyway, so go last. */
    private static List<PolledLoop> dueForSnapshot(
            List<PolledLoop> inTurn,
            List<PolledLoop> requesting,
            Instant now,
            Duration routineInterval,
            int maxRoutine) {
        Function<PolledLoop, Instant> dueSince =
                loop -> requireNonNullElse(loop.nextPassAt(), loop.lastPassAt().plus(routineInterval));
        Comparator<PolledLoop> order = Comparator.comparing((PolledLoop loop) -> loop.need() == Need.EXPECTS_REVIEW)
                .thenComparing(dueSince);
        Predicate<PolledLoop> isDue = loop -> !dueSince.apply(loop).isAfter(now);
        Stream<PolledLoop> requested = requesting.stream().filter(isDue);
        Stream<PolledLoop> routineOnes = inTurn.stream()
                .filter(loop -> loop.nextPassAt() == null)
                .filter(isDue)
                .sorted(order)
                .limit(maxRoutine);
        // Loops that asked for a snapshot come first, or many routine snapshots would delay every wait for checks.
        return Stream.concat(requested.sorted(order), routineOnes).toList();
    }

    /** The first snapshot is taken whatever it costs, and the next cycle is delayed to make up for those points. */
    private static List<PolledLoop> affordable(List<PolledLoop> candidates, int points) {
        List<PolledLoop> selected = new ArrayList<>();
        int left = points;
        for (PolledLoop loop : candidates) {
            left -= loop.points();
            if (left < 0 && !selected.isEmpty()) {
                break;
            }
            selected.add(loop);
        }
        return selected;
    }

    /** Keeps only the snapshots that loops have asked for. */
    public PollingPlan withoutRoutineSnapshots() {
        return new PollingPlan(
                batches,
                loopsToSnapshot.stream()
                        .filter(loop -> loop.nextPassAt() != null)
                        .toList());
    }

    public int snapshotPoints() {
        return loopsToSnapshot.stream().mapToInt(PolledLoop::points).sum();
    }

    private static List<PolledLoop> first(List<PolledLoop> loops, Need need, int most) {
        return loops.stream().filter(loop -> loop.need() == need).limit(most).toList();
    }
}
