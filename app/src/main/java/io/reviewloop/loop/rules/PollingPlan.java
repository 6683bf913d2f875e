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
import java.util.stream.Stream;

/**
 * The loops that one credential polls in this cycle. Loops that expect a review come first, and a sixth of the points
 * is reserved for the others, so that none starves. Within each group, the loop probed longest ago comes first.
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

    /** A loop is due for a full snapshot when it has asked for one, or has had none for {@code routineInterval}. */
    public static PollingPlan plan(List<PolledLoop> loops, int availablePoints, Instant now, Duration routineInterval) {
        int points = Math.max(MIN_POINTS, availablePoints);
        int forOthers = Math.max(2, points / 6);
        List<PolledLoop> chosen =
                new ArrayList<>(oldest(ofNeed(loops, Need.EXPECTS_REVIEW), (points - forOthers) * BATCH_SIZE)
                        .toList());
        Stream<PolledLoop> others =
                Stream.concat(ofNeed(loops, Need.RUNNING), oldest(ofNeed(loops, Need.RESTING), MAX_INACTIVE));
        // The last point is reserved for a full snapshot.
        chosen.addAll(oldest(others, (points - 1) * BATCH_SIZE - chosen.size()).toList());

        List<List<PolledLoop>> batches = Lists.batches(chosen, BATCH_SIZE);
        return new PollingPlan(
                batches,
                affordable(dueForSnapshot(loops, now, routineInterval, batches.size()), points - batches.size()));
    }

    /** Allows one routine snapshot for each probe query. Loops that expect a review get one anyway, so go last. */
    private static List<PolledLoop> dueForSnapshot(
            List<PolledLoop> loops, Instant now, Duration routineInterval, int maxRoutine) {
        Function<PolledLoop, Instant> dueSince =
                loop -> requireNonNullElse(loop.nextPassAt(), loop.lastPassAt().plus(routineInterval));
        Comparator<PolledLoop> order = Comparator.comparing((PolledLoop loop) -> loop.need() == Need.EXPECTS_REVIEW)
                .thenComparing(dueSince);
        List<PolledLoop> due = loops.stream()
                .filter(loop -> !dueSince.apply(loop).isAfter(now))
                .toList();
        Stream<PolledLoop> requested = due.stream().filter(loop -> loop.nextPassAt() != null);
        Stream<PolledLoop> routineOnes = due.stream()
                .filter(loop -> loop.nextPassAt() == null)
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

    public int snapshotPoints() {
        return loopsToSnapshot.stream().mapToInt(PolledLoop::points).sum();
    }

    private static Stream<PolledLoop> ofNeed(List<PolledLoop> loops, Need need) {
        return loops.stream().filter(loop -> loop.need() == need);
    }

    private static Stream<PolledLoop> oldest(Stream<PolledLoop> loops, int most) {
        return loops.sorted(Comparator.comparing(PolledLoop::probedAt)).limit(most);
    }
}
