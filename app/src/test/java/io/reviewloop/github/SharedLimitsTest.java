package io.reviewloop.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.github.GitHubException.Kind;
import io.reviewloop.model.Allowances;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.testing.Rig;
import io.reviewloop.testing.TestClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpHeaders;

/** Two nodes with one credential, on the real database. */
class SharedLimitsTest {
    private static final PullRequestRef FERRY = new PullRequestRef("harbour", "ferry", 1);
    private static final PullRequestRef TRAM = new PullRequestRef("harbour", "tram", 1);

    private final TestClock clock = new TestClock();
    private final String credential = "test-" + UUID.randomUUID();
    private Allowances allowances;

    @BeforeEach
    void findTheDatabase() throws IOException {
        Rig rig = Rig.shared();
        rig.use(List.of());
        allowances = rig.bean(Allowances.class);
    }

    /** A new one knows only what the database does, like another node, or this one after a restart. */
    private WritePacer pacer(Duration gap, int perMinute, int perHour) {
        return new WritePacer(credential, new WritePacer.Limits(gap, perMinute, perHour), allowances, clock);
    }

    private Budget budget() {
        return new Budget(credential, allowances, clock);
    }

    private static GitHubException refused(WritePacer pacer, PullRequestRef ref) {
        GitHubException failure = assertThrows(GitHubException.class, () -> pacer.inTurn(ref, () -> "written"));
        assertThat(failure.kind()).isEqualTo(Kind.PACED);
        return failure;
    }

    private HttpHeaders points(int remaining) {
        var headers = new HttpHeaders();
        headers.set("x-ratelimit-limit", "12500");
        headers.set("x-ratelimit-remaining", String.valueOf(remaining));
        headers.set("x-ratelimit-reset", String.valueOf(clock.instant().getEpochSecond() + 3600));
        return headers;
    }

    @Test
    void aHoldReachesEveryNode() {
        Budget other = budget();
        other.check();

        budget().limited(new HttpHeaders());
        budget().answered(points(7));

        assertThatThrownBy(budget()::check).hasMessageContaining("rate limit");
        clock.advance(Duration.ofSeconds(1));
        assertThatThrownBy(other::check).hasMessageContaining("rate limit");
        clock.advance(Duration.ofMinutes(1));
        other.check();
    }

    @Test
    void callsThatMeetOneLimitTogetherDoNotLengthenTheHold() {
        Budget budget = budget();
        IntStream.range(0, 5).forEach(call -> budget.limited(new HttpHeaders()));
        clock.advance(Duration.ofMinutes(1));
        budget.check();

        assertThat(budget.limited(new HttpHeaders()).until().orElseThrow())
                .isBetween(clock.instant().plusSeconds(90), clock.instant().plusSeconds(120));
    }

    @Test
    void theBudgetIsSharedButNotAtEveryCall() {
        Budget busy = budget();
        busy.answered(points(900));
        busy.answered(points(899));
        assertThat(busy.reading().orElseThrow().remaining()).isEqualTo(899);
        assertThat(budget().reading().orElseThrow().remaining()).isEqualTo(900);

        clock.advance(Duration.ofSeconds(10));
        busy.answered(points(898));
        assertThat(budget().reading().orElseThrow().remaining()).isEqualTo(898);
        assertThat(budget().timeToEarn(7500)).isEqualTo(Duration.ofHours(1));
    }

    @Test
    void theCapsCountEveryNodesWritesAndTheQuietRepositoryGoesFirst() {
        pacer(Duration.ZERO, 1, 400).inTurn(FERRY, () -> "written");
        assertThat(refused(pacer(Duration.ZERO, 1, 400), FERRY)).hasMessageContaining("writes-per-minute");
        refused(pacer(Duration.ZERO, 1, 400), TRAM);

        clock.advance(Duration.ofMinutes(1));

        refused(pacer(Duration.ZERO, 1, 400), FERRY);
        assertThat(pacer(Duration.ZERO, 1, 400).inTurn(TRAM, () -> "written")).isEqualTo("written");
    }

    @Test
    void aPlaceIsNotKeptForOneWhoNeverComesBack() {
        WritePacer pacer = pacer(Duration.ZERO, 1, 400);
        pacer.inTurn(FERRY, () -> "written");
        refused(pacer, TRAM);

        clock.advance(Duration.ofSeconds(90));

        assertThat(pacer.inTurn(FERRY, () -> "written")).isEqualTo("written");
    }

    @Test
    void writesFromSeveralNodesAreAGapApart() {
        Duration gap = Duration.ofMillis(50);
        List<Instant> times = Collections.synchronizedList(new ArrayList<>());

        Stream.of(1, 2, 3)
                .map(number -> CompletableFuture.runAsync(
                        () -> pacer(gap, 60, 400)
                                .inTurn(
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
        Supplier<Allowances.Turn> turn = () -> allowances.atDesk(credential, Allowances.Desk::turn);

        Allowances.Turn afterTheOther = pacer(gap, 60, 400).inTurn(FERRY, () -> {
            assertThat(refused(pacer(gap, 60, 400), TRAM)).hasMessageContaining("write-gap");
            clock.advance(Duration.ofSeconds(15));
            pacer(gap, 60, 400).inTurn(TRAM, () -> "written");
            return turn.get();
        });

        assertThat(turn.get()).isEqualTo(afterTheOther);
    }

    @Test
    void withNoGapWritesOverlapButStillCount() {
        WritePacer pacer = pacer(Duration.ZERO, 2, 400);

        GitHubException third = pacer.inTurn(FERRY, () -> pacer.inTurn(TRAM, () -> refused(pacer, FERRY)));

        assertThat(third).hasMessageContaining("writes-per-minute");
    }
}
