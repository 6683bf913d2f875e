package io.reviewloop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.NodeId;
import io.reviewloop.model.Watched;
import io.reviewloop.model.Watched.Need;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SweepTest {
    private static final Instant NOW = Instant.parse("2026-12-01T12:00:00Z");
    private static final Duration INTERVAL = Duration.ofSeconds(15);

    /** What 60% of 5,000 points an hour come to in that interval. */
    private static final int ALLOWANCE = 12;

    private static final Duration ROUTINE = Duration.ofMinutes(10);

    private final List<Watched> loops = new ArrayList<>();

    private void add(int count, Need need) {
        for (int i = 0; i < count; i++) {
            loops.add(new Watched(
                    loops.size(),
                    new NodeId("id"),
                    "harbour",
                    need,
                    null,
                    1,
                    null,
                    NOW.minus(Duration.ofHours(1)),
                    NOW));
        }
    }

    /** How often each loop is probed in so many sweeps, by its need. */
    private Map<Need, Set<Integer>> looksIn(int sweeps) {
        int[] looks = new int[loops.size()];
        for (int tick = 1; tick <= sweeps; tick++) {
            Sweep sweep = Sweep.plan(loops, ALLOWANCE, NOW, ROUTINE);
            assertThat(sweep.batches().size() + sweep.fullLooks().size()).isLessThanOrEqualTo(ALLOWANCE);
            assertThat(sweep.batches()).allMatch(batch -> batch.size() <= 100);
            assertThat(sweep.fullLooks()).isNotEmpty();
            for (Watched loop : sweep.batches().stream().flatMap(List::stream).toList()) {
                int id = (int) loop.loopId();
                looks[id]++;
                loops.set(
                        id,
                        new Watched(
                                id,
                                new NodeId("id"),
                                "harbour",
                                loop.need(),
                                null,
                                1,
                                null,
                                loop.passedAt(),
                                NOW.plus(INTERVAL.multipliedBy(tick))));
            }
        }
        return loops.stream()
                .collect(Collectors.groupingBy(
                        Watched::need, Collectors.mapping(loop -> looks[(int) loop.loopId()], Collectors.toSet())));
    }

    @Test
    void aThousandThatExpectAReviewAreSeenEveryTimeHoweverManyOnlyFollow() {
        add(2000, Need.RESTING);
        add(1000, Need.EXPECTS_REVIEW);

        assertThat(looksIn(20)).isEqualTo(Map.of(Need.EXPECTS_REVIEW, Set.of(20), Need.RESTING, Set.of(1)));
    }

    @Test
    void moreThanTheBudgetCoversTakeTurnsAndStarveNobody() {
        add(10_000, Need.EXPECTS_REVIEW);
        add(500, Need.RUNNING);
        add(500, Need.RESTING);

        assertThat(looksIn(10).values()).containsOnly(Set.of(1));
    }

    @Test
    void whatIsNotNeededIsNotSpent() {
        add(5000, Need.RESTING);
        add(30, Need.RUNNING);

        assertThat(Sweep.plan(loops, ALLOWANCE, NOW, Duration.ofDays(1)))
                .satisfies(sweep -> assertThat(sweep.batches()).hasSize(2))
                .satisfies(sweep -> assertThat(sweep.fullLooks()).isEmpty());
    }

    @Test
    void aFullLookGoesFirstToALoopThatNoReviewWillWake() {
        add(50, Need.EXPECTS_REVIEW);
        add(1, Need.RUNNING);

        assertThat(Sweep.plan(loops, ALLOWANCE, NOW, ROUTINE).fullLooks())
                .extracting(Watched::need)
                .containsExactly(Need.RUNNING);
    }

    private void addAskingForALook(int points, Duration ago) {
        loops.add(new Watched(
                loops.size(),
                new NodeId("id"),
                "harbour",
                Need.RUNNING,
                null,
                points,
                NOW.minus(ago),
                NOW.minusSeconds(90),
                NOW));
    }

    @Test
    void loopsThatWaitForChecksShareWhatTheProbeLeavesAndTheLongestWaitIsServedFirst() {
        IntStream.range(0, 60).forEach(seconds -> addAskingForALook(1, Duration.ofSeconds(seconds)));

        assertThat(Sweep.plan(loops, ALLOWANCE, NOW, ROUTINE).fullLooks())
                .extracting(Watched::loopId)
                .containsExactly(59L, 58L, 57L, 56L, 55L, 54L, 53L, 52L, 51L, 50L, 49L);
    }

    @Test
    void aLookIsNotMadeEarlyAndALargePullRequestsIsChargedInFull() {
        addAskingForALook(45, Duration.ofSeconds(9));
        addAskingForALook(1, Duration.ofSeconds(8));

        assertThat(Sweep.plan(loops, ALLOWANCE, NOW.minusSeconds(10), ROUTINE).fullLooks())
                .isEmpty();
        assertThat(Sweep.plan(loops, ALLOWANCE, NOW, ROUTINE).pointsForLooks()).isEqualTo(45);
    }
}
