package io.reviewloop.scenarios;

import static io.reviewloop.testing.LoopHandle.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Mode;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.testing.DashboardClient;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what the home page lists and finds, and the mode that a restarted loop has. */
class NeedsYouAndSearchTest extends ScenarioTestBase {

    @Test
    void aDismissedLoopComesBackWhenAPersonCommentsOrPushes() throws Exception {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("27-fail-diff-limits.md"));
        var loop = register(pr);
        loop.handsOff();
        DashboardClient dashboard = dashboardClient().signedIn();
        String dismiss = "/loops/%d/dismiss".formatted(loop.id());

        dashboard.submit(dismiss, "");
        pr.comment(FakeAccount.bot("coverage"), "Coverage is 80%.");
        rig.runUntilItWaits(loop);
        assertThat(textAt(dashboard.open("/"), "h1")).isEqualTo("Nothing needs you");
        assertThat(titles(dashboard, "attention=DISMISSED")).containsExactly("Add the timetable");

        pr.comment(teammate(), "What became of this?");
        eventually(() -> assertThat(textAt(dashboard.open("/"), "h1")).isEqualTo("1 pull request needs you"));

        assertThat(textAt(dashboard.submit(dismiss, ""), "h1")).isEqualTo("Nothing needs you");
        pr.push(Map.of("d.txt", "new\n"));
        eventually(() -> assertThat(textAt(dashboard.open("/"), "h1")).isEqualTo("1 pull request needs you"));
    }

    @Test
    void aHandOffThatIsTooOldToBePolledNeedsNobodyOnceItsPullRequestIsMerged() throws Exception {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("27-fail-diff-limits.md"));
        var loop = register(pr);
        loop.handsOff();
        rig.runUntilItWaits(loop);
        rig.sql("UPDATE loop SET updated_at = updated_at - interval '15 days'");
        rig.closeLoopsOfClosedPullRequests();
        DashboardClient dashboard = dashboardClient().signedIn();
        assertThat(textAt(dashboard.open("/"), "h1")).isEqualTo("1 pull request needs you");

        pr.merge();
        try (var unused = rig.leavePollingToQuartz()) {
            eventually(() -> assertThat(loop.current().cause()).isEqualTo("merged"));
        }

        assertThat(textAt(dashboard.open("/"), "h1")).isEqualTo("Nothing needs you");
    }

    @Test
    void onlyWhatAPersonHasToClearNeedsThem() throws Exception {
        rig.addLoops("blocked/loops", 2);
        rig.sql("""
                UPDATE loop SET state = 'BLOCKED', cause = CASE number
                    WHEN 1 THEN '{"type": "merge_conflict", "baseBranch": "main"}'
                    ELSE '{"type": "rate_limit", "detail": "Wait."}' END::jsonb""");
        DashboardClient dashboard = dashboardClient().signedIn();

        assertThat(titles(dashboard, "attention=NEEDS_YOU")).containsExactly("Change fare 1");
        String page = Jsoup.parse(dashboard.open("/").body())
                .select("#needs-you h2 a")
                .attr("href");
        assertThat(textAt(dashboard.open(page), "#controls")).isEqualTo("Pause Stop");

        rig.webhook.failOnce(404, Map.of(), "");
        dashboard.submit("/notifications/test", "");
        eventually(() -> assertThat(textAt(dashboard.open("/"), "#needs-you"))
                .contains("1 pull request and the service need you", "do not reach webhook", "HTTP 404"));
        dashboard.submit("/notifications/test", "");
        eventually(() -> assertThat(textAt(dashboard.open("/"), "h1")).isEqualTo("1 pull request needs you"));
    }

    @Test
    void searchIgnoresCaseInAnyScriptAndPutsTheNamedPullRequestFirst() throws Exception {
        rig.addLoops("found/here", 12);
        rig.sql("UPDATE loop SET title = 'Éviter (a+b)', author = 'Ann' WHERE number = 2");
        rig.sql("UPDATE loop SET title = 'Исправить HTTP', author = 'Own-Account' WHERE number = 3");
        rig.sql("UPDATE loop SET updated_at = updated_at - interval '1 day' WHERE number = 1");
        rig.sql("INSERT INTO own_account (login) VALUES ('own-account')");
        DashboardClient dashboard = dashboardClient().signedIn();

        for (String text : List.of("Éviter", "éVITER", "E\u0301viter", "(a+b)", "@ann")) {
            assertThat(search(dashboard, text)).as(text).containsExactly("Éviter (a+b)");
        }
        for (String text : List.of("Исправить", "исправить", "http")) {
            assertThat(search(dashboard, text)).as(text).containsExactly("Исправить HTTP");
        }
        assertThat(search(dashboard, "Found/here#1")).hasSize(4).startsWith("Change fare 1");
        assertThat(search(dashboard, "https://example.invalid/found/here")).hasSize(12);
        assertThat(search(dashboard, ".* \\ \0 " + "é".repeat(400))).isEmpty();
        assertThat(titles(dashboard, "mine=true")).containsExactly("Исправить HTTP");
    }

    @Test
    void theGuardsRecordPagesBothWays() throws Exception {
        IntStream.range(0, 26)
                .forEach(each -> rig.api().post("/api/v1/tokens", Map.of("name", "t" + each, "scope", "READ")));
        DashboardClient dashboard = dashboardClient().signedIn();
        eventually(
                () -> assertThat(textAt(dashboard.open("/guard"), "#record li")).contains("\"t25\""));

        String next = Jsoup.parse(dashboard.open("/guard").body())
                .select("#record [rel=next]")
                .attr("href");
        var second = dashboard.open(next);

        assertThat(textAt(second, "#record")).contains("\"t0\"", "Page 2").doesNotContain("\"t1\"");
        String previous =
                Jsoup.parse(second.body()).select("#record [rel=prev]").attr("href");
        assertThat(previous).endsWith("#record");
        assertThat(textAt(dashboard.open(previous), "#record")).contains("\"t25\"", "Page 1");
        assertThat(dashboard.open("/guard?before=1,,x").statusCode()).isEqualTo(400);
    }

    @Test
    void aRestartKeepsTheModeUnlessAnotherIsChosen(@TempDir Path folder) {
        var pr = pullRequestWithSilentCopilot();
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.awaitsReview(0);
        loop.act("stop");

        var restarted =
                rig.api().post("/api/v1/loops", Map.of("pullRequest", pr.url())).json();
        assertThat(restarted.path("mode").asString()).isEqualTo("APPROVE");
        assertThat(restarted.at("/warnings/0").asString()).contains("stays in approval mode", "`mode`");

        loop.act("stop");
        assertThat(terminalIn(folder).run("add", pr.url()).exits(0).out()).contains("stays in approval mode", "--mode");

        loop.act("stop");
        assertThat(terminalIn(folder)
                        .run("add", pr.url(), "--mode=auto")
                        .exits(0)
                        .out())
                .doesNotContain("stays in");
        assertThat(loop.current().mode()).isEqualTo(Mode.AUTO);
    }

    private static List<String> search(DashboardClient dashboard, String text) throws Exception {
        return titles(dashboard, "q=" + URLEncoder.encode(text, UTF_8));
    }

    private static List<String> titles(DashboardClient dashboard, String query) throws Exception {
        var page = dashboard.open("/?" + query);
        assertThat(page.statusCode()).isEqualTo(200);
        return Jsoup.parse(page.body()).select("#all li a").eachText();
    }
}
