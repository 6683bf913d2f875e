package io.reviewloop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.OAuthSignInEndpoint;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.ServiceNode;
import io.reviewloop.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests sign-in, named tokens, webhooks and watch rules on two nodes, where a load balancer may send each request to
 * either.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("cluster")
class TeamOnTwoNodesIT {
    private Sandbox github;
    private TestDatabase database;
    private ServiceNode one;
    private ServiceNode other;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        github.rateLimit().lift();
        database = TestDatabase.start();
        List<String> settings = new ArrayList<>(database.settings());
        settings.addAll(List.of(
                "reviewloop.github.url=" + github.url(),
                "reviewloop.github.write-gap=0s",
                "reviewloop.github.webhook-secret=" + FakeWebhookSender.SECRET,
                "reviewloop.poll.interval=500ms",
                "reviewloop.quiet-period=0s",
                "reviewloop.worker.kind=rules",
                "reviewloop.sign-in.client-id=" + OAuthSignInEndpoint.CLIENT_ID,
                "reviewloop.sign-in.client-secret=" + OAuthSignInEndpoint.CLIENT_SECRET,
                "reviewloop.sign-in.organisations=crew",
                "reviewloop.watch.all.repositories=quay/*"));
        one = ServiceNode.start(folder.resolve("one"), List.of(), settings);
        other = ServiceNode.start(folder.resolve("other"), List.of(), settings);
        one.process().awaitReady();
        other.process().awaitReady();
    }

    @AfterAll
    void stop() throws Exception {
        one.close();
        other.close();
        github.close();
        database.server().close();
    }

    @Test
    void aSignInThatOneNodeBeganEndsOnTheOtherAndSoDoesATokensLife() throws Exception {
        github.people().named("member").joins("crew");
        var browser = new DashboardClient(one.api().url());
        URI atGitHub = URI.create(browser.open("/sign-in/github").uri() + "&login=member");
        String callback = one.api()
                .send(HttpRequest.newBuilder(atGitHub))
                .headers()
                .firstValue("Location")
                .orElseThrow();

        HttpResponse<String> home =
                browser.open(callback.replace(one.api().url(), other.api().url()));

        assertThat(home.uri()).hasPort(URI.create(other.api().url()).getPort());
        assertThat(Jsoup.parse(home.body()).select("#who").text()).isEqualTo("@member");

        String secret = Jsoup.parse(
                        browser.submit("/tokens", "name=laptop&scope=FULL").body())
                .select("#secret")
                .text();
        var atOne = new ServiceRestClient(one.api().url(), secret);
        var atOther = new ServiceRestClient(other.api().url(), secret);
        long id = atOne.get("/api/v1/tokens").json().at("/items/0/id").asLong();
        assertThat(atOther.post("/api/v1/tokens/%d/revoke".formatted(id), "").status())
                .isEqualTo(200);
        assertThat(atOne.get("/api/v1/tokens").status()).isEqualTo(401);
    }

    @Test
    void webhooksToBothNodesAndTheSearchEnrolEachPullRequestOnce() {
        FakeRepository repository = github.createRepository("quay/crane", Map.of("README.md", "# Crane\n"));
        github.webhooks().duplicate(1);
        List<FakePullRequest> opened = new ArrayList<>();
        for (ServiceNode node : List.of(one, other, one, other)) {
            github.webhooks().sendTo(node.api().url());
            opened.addAll(repository.openPullRequests(2, Map.of("a.txt", "jib\n")));
        }

        LoopHandle.eventually(
                () -> assertThat(other.api().get("/api/v1/loops").json().path("items"))
                        .hasSameSizeAs(opened)
                        .allMatch(loop -> loop.path("state").asString().equals("CONVERGED")));

        assertThat(opened).allMatch(pr -> pr.copilot().requests() == 1);
        assertThat(database.client()
                        .sql("SELECT run FROM loop")
                        .query(Integer.class)
                        .list())
                .containsOnly(1);
        assertThat(github.webhooks().deliveries())
                .filteredOn(delivery -> delivery.event().equals("pull_request.opened"))
                .extracting(FakeWebhookSender.Delivery::outcome)
                .contains("scheduled", "duplicate");
    }
}
