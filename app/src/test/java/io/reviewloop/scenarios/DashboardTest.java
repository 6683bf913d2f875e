package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestRig;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;

/** Tests the dashboard over plain HTTP, as it works without JavaScript. */
class DashboardTest extends ScenarioTestBase {

    @Test
    void theSignInLinkWorksOnce() throws Exception {
        String link = rig.signInLink().substring(rig.api().url().length());

        assertThat(dashboardClient().open("/sign-in?code=guess").statusCode()).isEqualTo(401);
        assertThat(dashboardClient().open(link).uri().getPath())
                .as("a service with no loops")
                .isEqualTo("/setup");
        assertThat(textAt(dashboardClient().open(link), "[role=alert]")).contains("has been used");
    }

    @Test
    void aLinkToALoopOpensItAfterSigningIn() throws Exception {
        String page = "/loops/" + register(pullRequest()).id();
        DashboardClient dashboardClient = dashboardClient();

        assertThat(dashboardClient.open(page).uri().getPath()).isEqualTo("/sign-in");
        assertThat(dashboardClient.submit("/sign-in", "token=wrong").statusCode())
                .isEqualTo(401);
        HttpResponse<String> loop = dashboardClient.submit("/sign-in", "token=" + TestRig.API_TOKEN);

        assertThat(loop.uri().getPath()).isEqualTo(page);
        assertThat(loop.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "script-src 'self'")
                .doesNotContain("unsafe");
        assertThat(dashboardClient.open("/api/v1/loops").statusCode())
                .as("a session is no API token")
                .isEqualTo(401);
        dashboardClient.open("/");
        dashboardClient.submit("/sign-out", "");
        assertThat(dashboardClient.open(page).uri().getPath()).isEqualTo("/sign-in");
    }

    @Test
    void aFormWithoutItsCsrfTokenDoesNothing() throws Exception {
        var pr = pullRequestWithSilentCopilot();
        var loop = register(pr);
        DashboardClient dashboardClient = dashboardClient().signedIn();

        HttpResponse<String> forged = dashboardClient.post("/loops/" + loop.id() + "/stop", "");

        assertThat(forged.statusCode()).isEqualTo(403);
        assertThat(textAt(forged, "main")).contains("nothing was done");
        assertThat(loop.current().state()).isEqualTo(LoopState.ACTIVE);
        dashboardClient.open("/loops/" + loop.id());
        assertThat(textAt(dashboardClient.submit("/loops/" + loop.id() + "/pause", ""), "#standing"))
                .contains("Paused");
        assertThat(textAt(dashboardClient.submit("/loops/" + loop.id() + "/resume", ""), "#flash"))
                .isEqualTo("Resumed.");
        assertThat(textAt(dashboardClient.submit("/loops/" + loop.id() + "/stop", ""), "#standing"))
                .contains("Stopped");
    }

    @Test
    void aRecapVerdictIsGivenFromTheHomePageAndAHandOffCanBeDismissed() throws Exception {
        var pr = pullRequest();
        IntStream.range(0, 10).forEach(round -> pr.copilot().submit(CopilotScript.clean()));
        pr.push(Map.of("d.txt", "new\n"));
        pr.worker().recaps("HAND_OFF", "Only nits.");
        pr.copilot().will(sampleReview("27-fail-diff-limits.md"));
        var loop = register(pr);
        loop.handsOff();
        String card = "#attention-" + loop.id();
        DashboardClient dashboardClient = dashboardClient().signedIn();

        assertThat(textAt(dashboardClient.open("/"), card)).contains("Only nits.", "Resume until the next recap");
        dashboardClient.submit("/loops/" + loop.id() + "/recap", "verdict=CONTINUE");
        loop.handsOff();

        assertThat(textAt(dashboardClient.open("/loops/" + loop.id()), "aside"))
                .contains("Next recap 20", "an estimate $15.00", "by a person");
        assertThat(textAt(dashboardClient.open("/"), card)).contains("too large", "Resume");
        assertThat(textAt(dashboardClient.submit("/loops/" + loop.id() + "/dismiss", ""), card))
                .isEmpty();
    }

    @Test
    void aFormRedirectsBackToItsPageWithAUniqueUrl() throws Exception {
        DashboardClient dashboardClient = dashboardClient().signedIn();
        dashboardClient.open("/?q=a%2Fb");

        String next = dashboardClient
                .submit("/loops", "pullRequest=nonsense&mode=AUTO")
                .uri()
                .getRawQuery();

        assertThat(next).matches("q=a%2Fb&after=[-0-9a-f]{36}");
    }

    @Test
    void aProofSaysWhenTheHeadHasMovedPastIt() throws Exception {
        var pr = pullRequest();
        var loop = register(pr);
        loop.converges();
        String head = pr.push(Map.of("d.txt", "new\n"));

        assertThat(textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), "#proof"))
                .contains("The head has moved to " + head.substring(0, 7));
    }

    @Test
    void anEndedLoopCanBeStoppedIfItCouldStillRestart() throws Exception {
        rig.addLoops("waking/repository", 1);
        String id = rig.api()
                .get("/api/v1/loops?repository=waking/repository")
                .json()
                .at("/items/0/id")
                .asString();
        DashboardClient dashboardClient = dashboardClient().signedIn();
        assertThat(textAt(dashboardClient.open("/loops/" + id), "#stop")).isEmpty();

        rig.sql("UPDATE loop SET state = 'HANDED_OFF', follow = true, dismissed = true WHERE id = " + id);

        assertThat(textAt(dashboardClient.open("/loops/" + id), "#stop")).isEqualTo("Stop");
    }

    @Test
    void loopsAreSearchedFilteredAndPaged() throws Exception {
        rig.addLoops("paged/repository", 30);
        addLoopInAnotherRepository(LoopState.HANDED_OFF);
        DashboardClient dashboardClient = dashboardClient().signedIn();

        HttpResponse<String> first = dashboardClient.open("/?q=PAGED%2F&state=");
        String next = Jsoup.parse(first.body()).select("#all a[rel=next]").attr("href");

        assertThat(Jsoup.parse(dashboardClient.open(next).body()).select("#all li"))
                .hasSize(5);
        assertThat(textAt(dashboardClient.open("/?q=paged&state=HANDED_OFF"), "#all-title"))
                .isEqualTo("All loops 3");
        assertThat(textAt(dashboardClient.open("/?q=%25"), "#all .empty")).contains("No loop matches");
        assertThat(textAt(dashboardClient.open("/?q=29+fare+paged&page=9"), "#all li a"))
                .isEqualTo("Change fare 29");
        assertThat(textAt(
                        dashboardClient.open("/?q=https://example.invalid/paged/repository/pull/2/files"), "#all li a"))
                .isEqualTo("Change fare 2");
        assertThat(textAt(first, "footer")).contains("GitHub API quota");
    }

    @Test
    void userMistakesGetAHelpfulPageOrMessage() throws Exception {
        DashboardClient dashboardClient = dashboardClient().signedIn();

        assertThat(textAt(dashboardClient.submit("/loops", "pullRequest=nonsense&mode=AUTO"), "#flash .failure"))
                .contains("owner/repo#12");
        var running = pullRequestWithSilentCopilot();
        String restart = "/loops/%d/restart".formatted(register(running).id());
        assertThat(textAt(
                        dashboardClient.submit("/loops", "mode=DRY_RUN&pullRequest=" + running.url()),
                        "#flash .failure"))
                .contains("continues in automatic mode");
        assertThat(textAt(dashboardClient.submit(restart, "mode=DRY_RUN"), "#flash .failure"))
                .contains("continues in automatic mode");
        assertThat(textAt(
                        dashboardClient.submit("/loops", "mode=AUTO&follow=true&pullRequest=" + running.url()),
                        "#flash .failure"))
                .contains("does not follow");
        assertThat(dashboardClient.post("/sign-in", "token=x&_csrf=stale").uri().getPath())
                .isEqualTo("/");
        assertThat(textAt(dashboardClient.open("/loops/999999"), "main")).contains("no such loop");
        assertThat(textAt(dashboardClient.open("/loops/999999/patch"), "main")).contains("no such fixes");
        assertThat(textAt(dashboardClient.open("/nowhere"), "main")).contains("no page at this address");
        assertThat(textAt(dashboardClient.open("/?state=DONE"), "main")).contains("\"state\"");
    }

    @Test
    void aTestMessageShowsInTheDeliveryLog() throws Exception {
        DashboardClient dashboardClient = dashboardClient().signedIn();
        dashboardClient.open("/notifications");

        dashboardClient.submit("/notifications/test", "");

        LoopHandle.eventually(() -> assertThat(textAt(dashboardClient.open("/notifications"), "#log li"))
                .contains("Test message to webhook Delivered"));
    }
}
