package io.reviewloop.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SignedInMember;
import io.reviewloop.testing.TestRig;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Measures the dashboard's response times. It does not run with the tests; docs/limits.md has the command. */
class DashboardBenchmark {
    private static final int LOOPS = 10_000;
    private static final int REPOSITORIES = 500;
    private static final int WARM_UP = 100;
    private static final int SAMPLES = 300;

    @Test
    void tenThousandLoops() throws Exception {
        TestRig rig = TestRig.shared();
        rig.runWith(List.of("reviewloop.poll.interval=15s"));
        rig.addLoops("harbour/ferry", LOOPS);
        rig.sql("ANALYZE");
        DashboardClient dashboardClient = new DashboardClient(rig.api().url()).signedIn();
        assertThat(dashboardClient.open("/").body()).contains("10,000", "Why it is yours");

        for (String page : List.of("/", "/?q=fare+99&state=CONVERGED", "/?page=400")) {
            measure(page, () -> dashboardClient.open(page).statusCode());
        }
        for (String call :
                List.of("/api/v1/loops", "/api/v1/loops?limit=500&state=HANDED_OFF&repository=harbour/ferry")) {
            measure(call, () -> rig.api().get(call).status());
        }
        asAMemberOfHalfTheRepositories(rig);
    }

    private static void asAMemberOfHalfTheRepositories(TestRig rig) throws Exception {
        rig.sql("UPDATE loop SET name = 'ferry-' || number % " + REPOSITORIES);
        rig.sql("VACUUM ANALYZE loop");
        SignedInMember member = SignedInMember.of(
                rig,
                user -> IntStream.range(0, REPOSITORIES / 2)
                        .forEach(number ->
                                user.writes(rig.github.createRepository("harbour/ferry-" + number, Map.of()))));
        assertThat(member.browser().open("/").body()).contains("5,000", "Why it is yours");
        measure("/ as a member", () -> member.browser().open("/").statusCode());
    }

    private static void measure(String name, Callable<Integer> request) throws Exception {
        long[] nanos = new long[WARM_UP + SAMPLES];
        for (int i = 0; i < nanos.length; i++) {
            long start = System.nanoTime();
            assertThat(request.call()).isEqualTo(200);
            nanos[i] = System.nanoTime() - start;
        }
        long[] sorted = Arrays.stream(nanos).skip(WARM_UP).sorted().toArray();
        System.out.printf(
                "p50 %5.1f ms  p95 %5.1f ms  %s%n", sorted[SAMPLES / 2] / 1e6, sorted[SAMPLES * 95 / 100] / 1e6, name);
    }
}
