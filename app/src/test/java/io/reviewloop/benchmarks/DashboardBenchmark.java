package io.reviewloop.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SignedInMember;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Measures the dashboard's response times. It does not run with the tests; docs/limits.md has the command. */
class DashboardBenchmark {
    private static final int LOOPS = 10_000;
    private static final int REPOSITORIES = 500;
    private static final int WARM_UP = Integer.getInteger("warm-up", 20);
    private static final int SAMPLES = Integer.getInteger("samples", 100);

    private static final Duration MAX_P95 = Duration.ofMillis(200);
    /** The period has all the loops, which is the most that the page can have to add up. */
    private static final String INSIGHTS = "/insights?from=2000-01-01&to=2999-01-01";

    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void tenThousandLoops() throws Exception {
        TestRig rig = TestRigPool.borrow();
        rig.runWith(List.of("reviewloop.poll.interval=15s"));
        rig.addLoops("harbour/ferry", LOOPS);
        rig.addHistoryToLoops();
        rig.sql("UPDATE loop SET name = 'ferry-' || number % " + REPOSITORIES);
        rig.sql("VACUUM FULL");
        rig.sql("VACUUM ANALYZE");
        DashboardClient operator = new DashboardClient(rig.api().url()).signedIn();
        DashboardClient member = memberOfHalfTheRepositories(rig).browser();
        assertThat(operator.open("/").body()).contains("10,000", "A rationale.");
        assertThat(operator.open(INSIGHTS).body()).contains("10,000", "9,000 converged");
        assertThat(member.open("/").body()).contains("5,000", "A rationale.");
        assertThat(member.open(INSIGHTS).body()).contains("5,000", "4,500 converged");

        for (String page : List.of("/", INSIGHTS)) {
            measurePage(page, () -> operator.open(page).statusCode());
            measurePage(page + " as a member", () -> member.open(page).statusCode());
        }
        for (String page : List.of("/?q=fare+99&state=CONVERGED", "/?page=400")) {
            measurePage(page, () -> operator.open(page).statusCode());
        }
        for (String call : List.of("/api/v1/loops", "/api/v1/loops?limit=500&state=HANDED_OFF")) {
            measure(call, () -> rig.api().get(call).status());
        }
        softly.assertAll();
    }

    private static SignedInMember memberOfHalfTheRepositories(TestRig rig) throws Exception {
        return SignedInMember.of(
                rig,
                user -> IntStream.range(0, REPOSITORIES / 2)
                        .forEach(number ->
                                user.writes(rig.github.createRepository("harbour/ferry-" + number, Map.of()))));
    }

    private void measurePage(String name, Callable<Integer> request) throws Exception {
        softly.assertThat(measure(name, request)).as("p95 of %s", name).isLessThan(MAX_P95);
    }

    /** Prints the times, and returns the p95. */
    private static Duration measure(String name, Callable<Integer> request) throws Exception {
        long[] nanos = new long[WARM_UP + SAMPLES];
        for (int i = 0; i < nanos.length; i++) {
            long start = System.nanoTime();
            assertThat(request.call()).isEqualTo(200);
            nanos[i] = System.nanoTime() - start;
        }
        long[] sorted = Arrays.stream(nanos).skip(WARM_UP).sorted().toArray();
        Duration p95 = Duration.ofNanos(sorted[SAMPLES * 95 / 100]);
        System.out.printf("p50 %5.1f ms  p95 %5.1f ms  %s%n", sorted[SAMPLES / 2] / 1e6, p95.toNanos() / 1e6, name);
        return p95;
    }
}
