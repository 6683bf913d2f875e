package io.reviewloop.github.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpHeaders;

/** Tests two nodes that share one credential, on the real database. */
class SharedRateLimitsTest {
    private static final PullRequestRef FERRY = new PullRequestRef("harbour", "ferry", 1);
    private static final PullRequestRef TRAM = new PullRequestRef("harbour", "tram", 1);

    private final TestClock clock = new TestClock();
    private final String credential = "test-" + UUID.randomUUID();
    private RateLimitRegistry rateLimits;

    @BeforeEach
    void findTheDatabase() throws IOException {
        TestRig rig = TestRigPool.borrow();
        rig.runWith(List.of());
        rateLimits = rig.bean(RateLimitRegistry.class);
    }

    /** A new pacer knows only what the database holds, like another node or this node after a restart. */
    private WritePacer pacer(Duration gap, int perMinute, int perHour) {
        return new WritePacer(credential, new WritePacer.Limits(gap, perMinute, perHour), rateLimits, clock);
    }

    private RateLimitTracker rateLimit() {
        return new RateLimitTracker(credential, rateLimits, clock);
    }

    private static String refused(WritePacer pacer, PullRequestRef ref) {
        return pacer.runPaced(ref, () -> fail("The write had no turn"))
                .orElseThrow()
                .message();
    }

    private static void write(WritePacer pacer, PullRequestRef ref) {
        var written = new AtomicBoolean();
        assertThat(pacer.runPaced(ref, () -> written.set(true))).isEmpty();
        assertThat(written).isTrue();
    }

    private HttpHeaders points(int remaining) {
        var headers = new HttpHeaders();
        headers.set("x-ratelimit-limit", "12500");
        headers.set("x-ratelimit-remaining", String.valueOf(remaining));
        headers.set("x-ratelimit-reset", String.valueOf(clock.instant().getEpochSecond() + 3600));
        return headers;
    }

    @Test
    void aRateLimitBlocksEveryNode() {
        RateLimitTracker other = rateLimit();
        other.requireNotLimited();

        rateLimit().recordLimit(new HttpHeaders());
        rateLimit().recordResponse(points(7));

        assertThatThrownBy(rateLimit()::requireNotLimited).hasMessageContaining("rate limit");
        clock.advance(Duration.ofSeconds(1));
        assertThatThrownBy(other::requireNotLimited).hasMessageContaining("rate limit");
        clock.advance(Duration.ofMinutes(1));
        other.requireNotLimited();
    }

    @Test
    void concurrentCallsThatHitOneLimitDoNotLengthenTheWait() {
        RateLimitTracker rateLimit = rateLimit();
        IntStream.range(0, 5).forEach(call -> rateLimit.recordLimit(new HttpHeaders()));
        clock.advance(Duration.ofMinutes(1));
        rateLimit.requireNotLimited();

        assertThat(rateLimit.recordLimit(new HttpHeaders()).until().orElseThrow())
                .isBetween(clock.instant().plusSeconds(90), clock.instant().plusSeconds(120));
    }

    @Test
    void theRemainingQuotaIsSharedButNotAfterEveryCall() {
        RateLimitTracker busy = rateLimit();
        busy.recordResponse(points(900));
        busy.recordResponse(points(899));
        assertThat(busy.currentQuota().orElseThrow().remaining()).isEqualTo(899);
        assertThat(rateLimit().currentQuota().orElseThrow().remaining()).isEqualTo(900);

        clock.advance(Duration.ofSeconds(10));
        busy.recordResponse(points(898));
        assertThat(rateLimit().currentQuota().orElseThrow().remaining()).isEqualTo(898);
        assertThat(rateLimit().pollingDelayFor(7500)).isEqualTo(Duration.ofHours(1));
    }

    @Test
    void theCapsCountEveryNodesWritesAndTheQuietRepositoryGoesFirst() {
        write(pacer(Duration.ZERO, 1, 400), FERRY);
        assertThat(refused(pacer(Duration.ZERO, 1, 400), FERRY)).contains("writes-per-minute");
        refused(pacer(Duration.ZERO, 1, 400), TRAM);

        clock.advance(Duration.ofMinutes(1));

        refused(pacer(Duration.ZERO, 1, 400), FERRY);
        write(pacer(Duration.ZERO, 1, 400), TRAM);
    }

    @Test
    void aQueuePositionExpiresIfItsWriterNeverRetries() {
        WritePacer pacer = pacer(Duration.ZERO, 1, 400);
        write(pacer, FERRY);
        refused(pacer, TRAM);

        clock.advance(Duration.ofSeconds(90));

        write(pacer, FERRY);
    }

    @Test
    void writesFromSeveralNodesAreAGapApart() {
        Duration gap = Duration.ofMillis(50);
        List<Instant> times = Collections.synchronizedList(new ArrayList<>());

        Stream.of(1, 2, 3)
                .map(number -> CompletableFuture.runAsync(
                        () -> pacer(gap, 60, 400)
                                .runPaced(
                                        new PullRequestRef("harbour", "ferry", number),
                                        () -> times.add(clock.instant())),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(times.get(1)).isAfterOrEqualTo(times.get(0).plus(gap));
        assertThat(times.get(2)).isAfterOrEqualTo(times.get(1).plus(gap));
    }

    @Test
    void aFrozenNodeLosesItsTurnAndCannotEndTheNextOne() {
        Duration gap = Duration.ofSeconds(10);
        Supplier<RateLimitRegistry.WriteLease> turn =
                () -> rateLimits.withLockedWriteQueue(credential, RateLimitRegistry.WriteQueue::writeLease);

        var afterTheOther = new AtomicReference<RateLimitRegistry.WriteLease>();
        pacer(gap, 60, 400).runPaced(FERRY, () -> {
            assertThat(refused(pacer(gap, 60, 400), TRAM)).contains("write-gap");
            clock.advance(Duration.ofSeconds(15));
            write(pacer(gap, 60, 400), TRAM);
            afterTheOther.set(turn.get());
        });

        assertThat(turn.get()).isEqualTo(afterTheOther.get());
    }

    @Test
    void withNoGapWritesOverlapButStillCount() {
        WritePacer pacer = pacer(Duration.ZERO, 2, 400);

        var third = new AtomicReference<String>();
        pacer.runPaced(FERRY, () -> pacer.runPaced(TRAM, () -> third.set(refused(pacer, FERRY))));

        assertThat(third.get()).contains("writes-per-minute");
    }
}
