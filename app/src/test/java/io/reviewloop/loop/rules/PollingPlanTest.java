package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.PolledLoop.Need;
import io.reviewloop.platform.ids.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PollingPlanTest {
    private static final Instant NOW = Instant.parse("2026-12-01T12:00:00Z");

    /** 60% of 5,000 points an hour, scaled to one interval. */
    private static final int POINTS_PER_INTERVAL = 12;

    private static final Duration ROUTINE = Duration.ofMinutes(10);

    private final List<PolledLoop> loops = new ArrayList<>();

    private void add(int count, Need need) {
        for (int i = 0; i < count; i++) {
            loops.add(new PolledLoop(
                    loops.size(), new NodeId("id"), "harbour", need, null, 1, null, NOW.minus(Duration.ofHours(1))));
        }
    }

    private PollingPlan plan(Instant now, Duration routineInterval) {
        List<PolledLoop> requesting =
                loops.stream().filter(loop -> loop.nextPassAt() != null).toList();
        return PollingPlan.plan(loops, requesting, POINTS_PER_INTERVAL, now, routineInterval);
    }

    /** Returns how often each loop is probed in this many intervals, grouped by its need. */
    private Map<Need, Set<Integer>> probeCountsAfter(int intervals) {
        int[] probeCounts = new int[loops.size()];
        for (int tick = 1; tick <= intervals; tick++) {
            PollingPlan pollingPlan = plan(NOW, ROUTINE);
            assertThat(pollingPlan.batches().size()
                            + pollingPlan.loopsToSnapshot().size())
                    .isLessThanOrEqualTo(POINTS_PER_INTERVAL);
            assertThat(pollingPlan.batches()).allMatch(batch -> batch.size() <= 100);
            assertThat(pollingPlan.loopsToSnapshot()).isNotEmpty();
            List<PolledLoop> probed =
                    pollingPlan.batches().stream().flatMap(List::stream).toList();
            probed.forEach(loop -> probeCounts[(int) loop.loopId()]++);
            // As in the store, those that have had their turn come last.
            loops.removeAll(Set.copyOf(probed));
            loops.addAll(probed);
        }
        return loops.stream()
                .collect(Collectors.groupingBy(
                        PolledLoop::need,
                        Collectors.mapping(loop -> probeCounts[(int) loop.loopId()], Collectors.toSet())));
    }

    @Test
    void aThousandLoopsAwaitingAReviewAreProbedEveryIntervalDespiteManyInactiveOnes() {
        add(2000, Need.RESTING);
        add(1000, Need.EXPECTS_REVIEW);

        assertThat(probeCountsAfter(20)).isEqualTo(Map.of(Need.EXPECTS_REVIEW, Set.of(20), Need.RESTING, Set.of(1)));
    }

    @Test
    void loopsBeyondTheQuotaTakeTurnsAndNoneStarves() {
        add(10_000, Need.EXPECTS_REVIEW);
        add(500, Need.RUNNING);
        add(500, Need.RESTING);

        assertThat(probeCountsAfter(10).values()).containsOnly(Set.of(1));
    }

    @Test
    void unneededQuotaIsNotSpent() {
        add(5000, Need.RESTING);
        add(30, Need.RUNNING);

        assertThat(plan(NOW, Duration.ofDays(1)))
                .satisfies(pollingPlan -> assertThat(pollingPlan.batches()).hasSize(2))
                .satisfies(
                        pollingPlan -> assertThat(pollingPlan.loopsToSnapshot()).isEmpty());
    }

    @Test
    void aFullPassGoesFirstToALoopThatIsNotAwaitingAReview() {
        add(50, Need.EXPECTS_REVIEW);
        add(1, Need.RUNNING);

        assertThat(plan(NOW, ROUTINE).loopsToSnapshot())
                .extracting(PolledLoop::need)
                .containsExactly(Need.RUNNING);
    }

    @Test
    void aBusyServiceSkipsOnlyTheRoutineSnapshots() {
        addLoopWithPassDue(1, Duration.ofSeconds(1));
        add(1, Need.RUNNING);
        PollingPlan plan = plan(NOW, ROUTINE);

        assertThat(plan.loopsToSnapshot()).isEqualTo(loops);
        assertThat(plan.withoutRoutineSnapshots()).isEqualTo(new PollingPlan(plan.batches(), loops.subList(0, 1)));
    }

    private void addLoopWithPassDue(int points, Duration ago) {
        loops.add(new PolledLoop(
                loops.size(),
                new NodeId("id"),
                "harbour",
                Need.RUNNING,
                null,
                points,
                NOW.minus(ago),
                NOW.minusSeconds(90)));
    }

    @Test
    void loopsThatWaitForChecksShareWhatTheProbeLeavesAndTheLongestWaitIsServedFirst() {
        IntStream.range(0, 60).forEach(seconds -> addLoopWithPassDue(1, Duration.ofSeconds(seconds)));

        assertThat(plan(NOW, ROUTINE).loopsToSnapshot())
                .extracting(PolledLoop::loopId)
                .containsExactly(59L, 58L, 57L, 56L, 55L, 54L, 53L, 52L, 51L, 50L, 49L);
    }

    @Test
    void aPassIsNotStartedEarlyAndALargePullRequestIsChargedInFull() {
        addLoopWithPassDue(45, Duration.ofSeconds(9));
        addLoopWithPassDue(1, Duration.ofSeconds(8));

        assertThat(plan(NOW.minusSeconds(10), ROUTINE).loopsToSnapshot()).isEmpty();
        assertThat(plan(NOW, ROUTINE).snapshotPoints()).isEqualTo(45);
    }
}
