package io.reviewloop.github.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ratelimit.RateLimitRegistry.Waiter;
import io.reviewloop.github.ratelimit.RateLimitRegistry.Write;
import io.reviewloop.github.ratelimit.RateLimitRegistry.WriteLease;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests which pull request may write when, under the default limits. */
class WritePacingRulesTest {
    private static final Instant NOON = Instant.parse("2026-12-01T12:00:00Z");
    private static final Instant ONE = NOON.plusSeconds(3600);
    private static final WritePacer.Limits LIMITS = new WritePacer.Limits(Duration.ofSeconds(1), 60, 400);
    private static final WriteLease FREE = new WriteLease(null, Instant.EPOCH);

    private record Attempt(Instant at, Waiter waiter) {}

    private final PriorityQueue<Attempt> attempts = new PriorityQueue<>(Comparator.comparing(Attempt::at));
    private final List<Write> written = new ArrayList<>();
    private final List<Instant> deferredUntil = new ArrayList<>();

    private static Waiter waiter(String repository, int number, Instant since, boolean present) {
        return new Waiter(repository, number, since, present, Instant.MAX);
    }

    private void arrive(String repository, int pullRequests, Instant at) {
        IntStream.range(0, pullRequests).forEach(n -> attempts.add(new Attempt(at, waiter(repository, n, at, false))));
    }

    /** Simulates pull requests that write continuously, and retry at the time that they are given. */
    private void simulateUntil(Instant end) {
        List<Waiter> waiters = new ArrayList<>();
        WriteLease turn = FREE;
        while (attempts.element().at().isBefore(end)) {
            Attempt attempt = attempts.remove();
            Instant now = attempt.at();
            Waiter asker = attempt.waiter();
            List<Write> lastHour = written.stream()
                    .filter(write -> write.at().isAfter(now.minusSeconds(3600)))
                    .toList();
            WritePacingRules.Verdict verdict =
                    new WritePacingRules(LIMITS, turn, lastHour, waiters).decide(asker, now, now.plusSeconds(3));
            waiters.removeIf(asker::isSamePullRequest);
            if (verdict instanceof WritePacingRules.WaitBriefly waitBriefly) {
                waiters.add(asker.renewed(true, Instant.MAX));
                attempts.add(new Attempt(waitBriefly.at(), asker));
            } else if (verdict instanceof WritePacingRules.RetryLater later) {
                deferredUntil.add(later.at());
                waiters.add(asker.renewed(false, Instant.MAX));
                attempts.add(new Attempt(later.at(), asker));
            } else {
                written.add(new Write(asker.repository(), now));
                turn = new WriteLease(null, now.plus(LIMITS.gap()));
                attempts.add(new Attempt(now, waiter(asker.repository(), asker.number(), now, false)));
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
    void aLoneRepositoryUsesTheWholeHourlyLimit() {
        arrive("busy", 5, NOON);

        simulateUntil(ONE);

        assertThat(written).hasSize(400);
    }

    @Test
    void aQuietRepositoryWritesARoundImmediatelyAfterAnothersBurst() {
        Instant later = NOON.plusSeconds(20 * 60);
        arrive("busy", 50, NOON);
        arrive("quiet", 1, later);

        simulateUntil(later.plusSeconds(30));

        assertThat(writesOf("quiet", later)).hasSizeGreaterThanOrEqualTo(20);
    }

    @Test
    void repositoriesShareEquallyHoweverManyPullRequestsTheyHave() {
        arrive("large", 100, NOON);
        arrive("small", 1, NOON.plusSeconds(1));

        simulateUntil(ONE);

        assertThat(writesOf("small", NOON)).hasSizeBetween(190, 210);
        assertThat(written).hasSize(400);
    }

    @Test
    void manyDeferredWritersRetryAFewAtATimeAndSeldomInVain() {
        IntStream.range(0, 6).forEach(n -> arrive("repository-" + n, 50, NOON.plusMillis(n)));

        simulateUntil(ONE.plusSeconds(3600));

        assertThat(written).hasSize(800);
        assertThat(deferredUntil.size() - 300)
                .as("returns, each of which costs a snapshot")
                .isLessThan(2 * written.size());
        assertThat(deferredUntil.stream()
                        .collect(Collectors.groupingBy(Instant::getEpochSecond, Collectors.counting()))
                        .values())
                .as("of the 300, those due in any one second")
                .allMatch(due -> due < 10);
    }

    @Test
    void onlyAFewThreadsWaitHoweverShortTheGap() {
        var shortGap = new WritePacer.Limits(Duration.ofMillis(10), 60, 400);
        List<Waiter> four =
                IntStream.range(0, 4).mapToObj(n -> waiter("a", n, NOON, true)).toList();
        Waiter next = waiter("a", 9, NOON, true);

        assertThat(new WritePacingRules(shortGap, FREE, List.of(), four.subList(0, 3)).decide(next, NOON, ONE))
                .isEqualTo(new WritePacingRules.WaitBriefly(NOON.plusMillis(30)));
        assertThat(new WritePacingRules(shortGap, FREE, List.of(), four).decide(next, NOON, ONE))
                .isEqualTo(new WritePacingRules.RetryLater(NOON.plusMillis(40), WritePacingRules.Limit.WRITE_GAP));
    }

    @Test
    void quotaIsReservedForDeferredWritersButTheWriteGapIsNot() {
        List<Waiter> away = List.of(waiter("a", 1, NOON, false));
        Waiter next = waiter("a", 2, NOON, true);
        var oneAMinute = new WritePacer.Limits(Duration.ofSeconds(1), 1, 400);

        assertThat(new WritePacingRules(LIMITS, FREE, List.of(), away).decide(next, NOON, NOON))
                .isEqualTo(new WritePacingRules.WriteNow());
        assertThat(new WritePacingRules(oneAMinute, FREE, List.of(), away).decide(next, NOON, NOON))
                .isEqualTo(new WritePacingRules.RetryLater(
                        NOON.plusSeconds(60), WritePacingRules.Limit.WRITES_PER_MINUTE));
    }
}
