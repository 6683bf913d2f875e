package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.LoopHandle;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class SetUpPageTest extends ScenarioTestBase {
    private static HttpResponse<String> finishedChecks(DashboardClient operator) {
        return LoopHandle.awaitWithTimeout()
                .until(
                        () -> operator.open("/setup"),
                        page -> !textAt(page, "#check-summary").contains("running"));
    }

    private static String checkAgain(DashboardClient operator, String fields) throws Exception {
        finishedChecks(operator);
        assertThat(textAt(operator.submit("/setup", fields), "#flash")).isEqualTo("The checks have started.");
        return textAt(finishedChecks(operator), "#checks");
    }

    @Test
    void anEmptyServiceLeadsToTheChecksWhichTryTheWorkerOnlyWhenAsked() throws Exception {
        DashboardClient operator = dashboardClient().signedIn();
        assertThat(textAt(operator.open("/"), "#first-run a[href=/setup]")).isNotEmpty();

        assertThat(checkAgain(operator, "pullRequest=harbour/none%231"))
                .contains("1 check failed", "Passed Credential", "Failed Pull request", "What to do:", "Warning Worker")
                .doesNotContain("Passed Worker");
        assertThat(checkAgain(
                        operator, "tryWorker=true&pullRequest=" + pullRequest().url()))
                .contains("No check failed", "Passed Permissions", "Passed Worker");

        rig.addLoops("harbour/ferry", 1);
        assertThat(textAt(operator.open("/?q=nothing"), "#first-run")).isEmpty();
    }
}
