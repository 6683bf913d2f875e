package io.reviewloop.github;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Allowances.Turn;
import io.reviewloop.model.Allowances.Waiter;
import io.reviewloop.model.Allowances.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Who may write when, under the default limits. */
class PacingTest {
    private static final Instant NOON = Instant.parse("2026-12-01T12:00:00Z");
    private static final Instant ONE = NOON.plusSeconds(3600);
    private static final WritePacer.Limits LIMITS = new WritePacer.Limits(Duration.ofSeconds(1), 60, 400);
    private static final Turn FREE = new Turn(null, Instant.EPOCH);

    private record Visit(Instant at, Waiter waiter) {}

    private final PriorityQueue<Visit> visits = new PriorityQueue<>(Comparator.comparing(Visit::at));
    private final List<Write> written = new ArrayList<>();
    private final List<Instant> sentAway = new ArrayList<>();

    private static Waiter waiter(String repository, int number, Instant since, boolean present) {
        return new Waiter(repository, number, since, present, Instant.MAX);
    }

    private void arrive(String repository, int pullRequests, Instant at) {
        IntStream.range(0, pullRequests).forEach(n -> visits.add(new Visit(at, waiter(repository, n, at, false))));
    }

    /** Every pull request wants to write without end, and comes back when it is told to. */
    private void playUntil(Instant end) {
        List<Waiter> waiters = new ArrayList<>();
        Turn turn = FREE;
        while (visits.element().at().isBefore(end)) {
            Visit visit = visits.remove();
            Instant now = visit.at();
            Waiter asker = visit.waiter();
            List<Write> lastHour = written.stream()
                    .filter(write -> write.at().isAfter(now.minusSeconds(3600)))
                    .toList();
            Pacing.Verdict verdict = new Pacing(LIMITS, turn, lastHour, waiters).decide(asker, now, now.plusSeconds(3));
            waiters.removeIf(asker::isFor);
            if (verdict instanceof Pacing.Soon soon) {
                waiters.add(asker.kept(true, Instant.MAX));
                visits.add(new Visit(soon.at(), asker));
            } else if (verdict instanceof Pacing.Later later) {
                sentAway.add(later.at());
                waiters.add(asker.kept(false, Instant.MAX));
                visits.add(new Visit(later.at(), asker));
            } else {
                written.add(new Write(asker.repository(), now));
                turn = new Turn(null, now.plus(LIMITS.gap()));
                visits.add(new Visit(now, waiter(asker.repository(), asker.number(), now, false)));
            }
        }
        assertNoMoreThan(1, LIMITS.gap());
        assertNoMoreThan(60, Duration.ofMinutes(1));
        assertNoMoreThan(400, Duration.ofHours(1));
    }

    private void assertNoMoreThan(int writes, Duration window) {
        for (int i = writes; i < written.size(); i++) {
            assertThat(written.get(i).at())
                    .isAfterOrEqualTo(written.get(i - writes).at().plus(window));
        }
    }

    private List<Instant> writesOf(String repository, Instant from) {
        return written.stream()
                .filter(write ->
                        write.repository().equals(repository) && !write.at().isBefore(from))
                .map(Write::at)
                .toList();
    }

    @Test
    void aLoneRepositoryUsesTheWholeAllowance() {
        arrive("busy", 5, NOON);

        playUntil(ONE);

        assertThat(written).hasSize(400);
    }

    @Test
    void aNewcomerWritesARoundAtOnceAfterAnothersBurst() {
        Instant later = NOON.plusSeconds(20 * 60);
        arrive("busy", 50, NOON);
        arrive("quiet", 1, later);

        playUntil(later.plusSeconds(30));

        assertThat(writesOf("quiet", later)).hasSizeGreaterThanOrEqualTo(20);
    }

    @Test
    void repositoriesShareEquallyHoweverManyPullRequestsTheyHave() {
        arrive("large", 100, NOON);
        arrive("small", 1, NOON.plusSeconds(1));

        playUntil(ONE);

        assertThat(writesOf("small", NOON)).hasSizeBetween(190, 210);
        assertThat(written).hasSize(400);
    }

    @Test
    void aCrowdComesBackFewAtATimeAndSeldomInVain() {
        IntStream.range(0, 6).forEach(n -> arrive("repository-" + n, 50, NOON.plusMillis(n)));

        playUntil(ONE.plusSeconds(3600));

        assertThat(written).hasSize(800);
        assertThat(sentAway.size() - 300)
                .as("returns, each of which costs a snapshot")
                .isLessThan(2 * written.size());
        assertThat(sentAway.stream()
                        .collect(Collectors.groupingBy(Instant::getEpochSecond, Collectors.counting()))
                        .values())
                .as("of the 300, those due in any one second")
                .allMatch(due -> due < 10);
    }

    @Test
    void onlyAFewThreadsWaitHoweverShortTheGap() {
        var brisk = new WritePacer.Limits(Duration.ofMillis(10), 60, 400);
        List<Waiter> four =
                IntStream.range(0, 4).mapToObj(n -> waiter("a", n, NOON, true)).toList();
        Waiter next = waiter("a", 9, NOON, true);

        assertThat(new Pacing(brisk, FREE, List.of(), four.subList(0, 3)).decide(next, NOON, ONE))
                .isEqualTo(new Pacing.Soon(NOON.plusMillis(30)));
        assertThat(new Pacing(brisk, FREE, List.of(), four).decide(next, NOON, ONE))
                .isEqualTo(new Pacing.Later(NOON.plusMillis(40), Pacing.Limit.GAP));
    }

    @Test
    void roomIsKeptForThoseWhoAreAwayButAnIdleGapIsNot() {
        List<Waiter> away = List.of(waiter("a", 1, NOON, false));
        Waiter next = waiter("a", 2, NOON, true);
        var oneAMinute = new WritePacer.Limits(Duration.ofSeconds(1), 1, 400);

        assertThat(new Pacing(LIMITS, FREE, List.of(), away).decide(next, NOON, NOON))
                .isEqualTo(new Pacing.Now());
        assertThat(new Pacing(oneAMinute, FREE, List.of(), away).decide(next, NOON, NOON))
                .isEqualTo(new Pacing.Later(NOON.plusSeconds(60), Pacing.Limit.PER_MINUTE));
    }
}
