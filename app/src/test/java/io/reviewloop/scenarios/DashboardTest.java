package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.LoopState;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Rig;
import io.reviewloop.testing.Visitor;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;

/** The dashboard over plain HTTP, as it works with no script. */
class DashboardTest extends Scenario {

    @Test
    void theLinkWorksOnce() throws Exception {
        String link = rig.signInLink().substring(rig.api().url().length());

        assertThat(visitor().open("/sign-in?code=guess").statusCode()).isEqualTo(401);
        assertThat(visitor().open(link).uri().getPath()).isEqualTo("/");
        assertThat(shown(visitor().open(link), "[role=alert]")).contains("has been used");
    }

    @Test
    void aLinkToALoopLeadsThereByWayOfSigningIn() throws Exception {
        String page = "/loops/" + register(pullRequest()).id();
        Visitor visitor = visitor();

        assertThat(visitor.open(page).uri().getPath()).isEqualTo("/sign-in");
        assertThat(visitor.submit("/sign-in", "token=wrong").statusCode()).isEqualTo(401);
        HttpResponse<String> loop = visitor.submit("/sign-in", "token=" + Rig.API_TOKEN);

        assertThat(loop.uri().getPath()).isEqualTo(page);
        assertThat(loop.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "script-src 'self'")
                .doesNotContain("unsafe");
        assertThat(visitor.open("/api/v1/loops").statusCode())
                .as("a session is no API token")
                .isEqualTo(401);
        visitor.open("/");
        visitor.submit("/sign-out", "");
        assertThat(visitor.open(page).uri().getPath()).isEqualTo("/sign-in");
    }

    @Test
    void aFormWithoutItsTokenDoesNothing() throws Exception {
        var pr = unanswered();
        var loop = register(pr);
        Visitor visitor = visitor().signedIn();

        HttpResponse<String> forged = visitor.post("/loops/" + loop.id() + "/stop", "");

        assertThat(forged.statusCode()).isEqualTo(403);
        assertThat(shown(forged, "main")).contains("nothing was done");
        assertThat(loop.now().state()).isEqualTo(LoopState.ACTIVE);
        visitor.open("/loops/" + loop.id());
        assertThat(shown(visitor.submit("/loops/" + loop.id() + "/pause", ""), "#standing"))
                .contains("Paused");
        assertThat(shown(visitor.submit("/loops/" + loop.id() + "/resume", ""), "#flash"))
                .isEqualTo("Resumed.");
        assertThat(shown(visitor.submit("/loops/" + loop.id() + "/stop", ""), "#standing"))
                .contains("Stopped");
    }

    @Test
    void aRecapIsSettledFromTheHomePageAndAHandOffCanBeDismissed() throws Exception {
        var pr = pullRequest();
        IntStream.range(0, 10).forEach(round -> pr.copilot().submit(Script.clean()));
        pr.push(Map.of("d.txt", "new\n"));
        pr.worker().recaps("HAND_OFF", "Only nits.");
        pr.copilot().will(sample("27-fail-diff-limits.md"));
        var loop = register(pr);
        loop.handsOff();
        String card = "#attention-" + loop.id();
        Visitor visitor = visitor().signedIn();

        assertThat(shown(visitor.open("/"), card)).contains("Only nits.", "Continue to the next gate");
        visitor.submit("/loops/" + loop.id() + "/recap", "verdict=CONTINUE");
        loop.handsOff();

        assertThat(shown(visitor.open("/loops/" + loop.id()), "aside"))
                .contains("Next gate 20", "an estimate $15.00", "by a person");
        assertThat(shown(visitor.open("/"), card)).contains("too large", "Resume");
        assertThat(shown(visitor.submit("/loops/" + loop.id() + "/dismiss", ""), card))
                .isEmpty();
    }

    @Test
    void aFormGoesBackToItsPageAtAnAddressThatNoRefreshShares() throws Exception {
        Visitor visitor = visitor().signedIn();
        visitor.open("/?q=a%2Fb");

        String next =
                visitor.submit("/loops", "pullRequest=nonsense&mode=AUTO").uri().getRawQuery();

        assertThat(next).matches("q=a%2Fb&after=[-0-9a-f]{36}");
    }

    @Test
    void aProofSaysWhenTheHeadHasMovedPastIt() throws Exception {
        var pr = pullRequest();
        var loop = register(pr);
        loop.converges();
        String head = pr.push(Map.of("d.txt", "new\n"));

        assertThat(shown(visitor().signedIn().open("/loops/" + loop.id()), "#proof"))
                .contains("The head has moved to " + head.substring(0, 7));
    }

    @Test
    void aLoopThatHasEndedCanBeStoppedIfItCouldWake() throws Exception {
        rig.addLoops("waking/repository", 1);
        String id = rig.api()
                .get("/api/v1/loops?repository=waking/repository")
                .json()
                .at("/items/0/id")
                .asString();
        Visitor visitor = visitor().signedIn();
        assertThat(shown(visitor.open("/loops/" + id), "#stop")).isEmpty();

        rig.sql("UPDATE loop SET state = 'HANDED_OFF', follow = true, dismissed = true WHERE id = " + id);

        assertThat(shown(visitor.open("/loops/" + id), "#stop")).isEqualTo("Stop");
    }

    @Test
    void loopsAreSearchedFilteredAndPaged() throws Exception {
        rig.addLoops("paged/repository", 30);
        anotherRepositoryHasALoopThatIs(LoopState.HANDED_OFF);
        Visitor visitor = visitor().signedIn();

        HttpResponse<String> first = visitor.open("/?q=PAGED%2F&state=");
        String next = Jsoup.parse(first.body()).select("#all a[rel=next]").attr("href");

        assertThat(Jsoup.parse(visitor.open(next).body()).select("#all li")).hasSize(5);
        assertThat(shown(visitor.open("/?q=paged&state=HANDED_OFF"), "#all-title"))
                .isEqualTo("All loops 3");
        assertThat(shown(visitor.open("/?q=%25"), "#all .empty")).contains("No loop matches");
        assertThat(shown(visitor.open("/?q=29+fare+paged&page=9"), "#all li a")).isEqualTo("Change fare 29");
        assertThat(shown(visitor.open("/?q=https://example.invalid/paged/repository/pull/2/files"), "#all li a"))
                .isEqualTo("Change fare 2");
        assertThat(shown(first, "footer")).contains("GitHub API budget");
    }

    @Test
    void mistakesGetAPageOrAMessageThatHelps() throws Exception {
        Visitor visitor = visitor().signedIn();

        assertThat(shown(visitor.submit("/loops", "pullRequest=nonsense&mode=AUTO"), "#flash .failure"))
                .contains("owner/repo#12");
        var running = unanswered();
        String restart = "/loops/%d/restart".formatted(register(running).id());
        assertThat(shown(visitor.submit("/loops", "mode=DRY_RUN&pullRequest=" + running.url()), "#flash .failure"))
                .contains("goes on in AUTO mode");
        assertThat(shown(visitor.submit(restart, "mode=DRY_RUN"), "#flash .failure"))
                .contains("goes on in AUTO mode");
        assertThat(shown(
                        visitor.submit("/loops", "mode=AUTO&follow=true&pullRequest=" + running.url()),
                        "#flash .failure"))
                .contains("does not follow");
        assertThat(visitor.post("/sign-in", "token=x&_csrf=stale").uri().getPath())
                .isEqualTo("/");
        assertThat(shown(visitor.open("/loops/999999"), "main")).contains("no such loop");
        assertThat(shown(visitor.open("/loops/999999/patch"), "main")).contains("no such fixes");
        assertThat(shown(visitor.open("/nowhere"), "main")).contains("no page at this address");
        assertThat(shown(visitor.open("/?state=DONE"), "main")).contains("\"state\"");
    }

    @Test
    void aTestMessageShowsInTheDeliveryLog() throws Exception {
        Visitor visitor = visitor().signedIn();
        visitor.open("/notifications");

        visitor.submit("/notifications/test", "");

        LoopHandle.eventually(() ->
                assertThat(shown(visitor.open("/notifications"), "#log li")).contains("test to webhook Delivered"));
    }
}
