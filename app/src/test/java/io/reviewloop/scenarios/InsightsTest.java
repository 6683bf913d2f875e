package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.insights.Insights;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SignedInMember;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class InsightsTest extends ScenarioTestBase {
    private static final String ALL_TIME = "from=2000-01-01&to=2999-01-01";

    private Insights insights(String query) {
        ServiceRestClient.Response response = rig.api().get("/api/v1/insights?" + query);
        assertThat(response.status()).as(response.text()).isEqualTo(200);
        return JsonMapper.shared().readValue(response.text(), Insights.class);
    }

    private void decide(LoopHandle loop, String words, String action) {
        String path =
                "/api/v1/findings/%d/decision".formatted(loop.finding(words).id());
        assertThat(rig.api()
                        .post(path, Map.of("action", action, "rationale", "Not here."))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aRealLoopCountsWhatWasDoneAndStaysConvergedAfterItIsClosed() {
        var pr = pullRequest();
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 3, "A wrong fare."), on("b.txt", 3, "A leak."), on("c.txt", 3, "Redesign it.")));
        pr.worker().judges("Redesign", "escalate.design", "Yours.");
        LoopHandle loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        String first = loop.reaches(LoopState.AWAITING_APPROVAL).proposalId();
        assertThat(insights("").findings())
                .as("a fix that is not pushed is open")
                .isEqualTo(new Insights.FindingOutcomes(3, 0, 0, 1, 2));

        decide(loop, "leak", "DECLINE");
        decide(loop, "Redesign", "DECLINE");
        rig.runUntilItWaits(loop);
        loop.until(view -> view.proposalId() != null && !view.proposalId().equals(first));
        rig.clock.advance(Duration.ofMinutes(15));
        loop.approve().converges();
        rig.sql("UPDATE loop SET state = 'CLOSED', proof = NULL");

        Insights insights = insights("repository=" + pr.repository().name());
        assertThat(insights.convergence().converged()).isEqualTo(1);
        assertThat(insights.convergence().medianRounds()).isEqualTo(2);
        assertThat(insights.convergence().medianSeconds()).isBetween(900.0, 1800.0);
        assertThat(insights.reviewers())
                .containsExactly(new Insights.ReviewerFindings("Copilot", new Insights.FindingOutcomes(3, 1, 2, 0, 0)));
        assertThat(insights.overruled())
                .as("answering the escalation overrules nothing")
                .isEqualTo(new Insights.Overruled(2, 1, 1, 0, 0));
        assertThat(insights.defects()).isEqualTo(new Insights.FixedDefects(1, 0));
        assertThat(insights.spend().reviewDollars())
                .isPositive()
                .isEqualTo(loop.current().spend().reviews().dollars());
    }

    @Test
    void figuresFollowTheRepositoryThePeriodAndTheReadersAccess() throws Exception {
        var mine = repository(Map.of());
        mine.makePrivate();
        rig.addLoops(mine.name(), 4);
        rig.addLoops("elsewhere/secret", 1);
        rig.addHistoryToLoops();
        rig.sql("UPDATE loop SET created_at = '2020-03-01 23:59:59+00' WHERE name = 'secret'");

        Insights insights = insights(ALL_TIME + "&repository=" + mine.name().toUpperCase(Locale.ROOT));
        assertThat(insights.convergence().medianRounds()).isEqualTo(3.5);
        assertThat(insights.convergence().byRounds())
                .map(Insights.Bucket::loops)
                .containsExactly(0, 1, 1, 2, 0, 0);
        assertThat(insights.findings()).isEqualTo(new Insights.FindingOutcomes(20, 8, 8, 4, 0));
        assertThat(insights.mostExpensive())
                .map(Insights.PullRequestSpend::number)
                .containsExactly(4, 3, 2, 1);
        assertThat(insights.spend().incomplete()).isFalse();
        assertThat(insights("from=2020-03-01&to=2020-03-01").pullRequests()).isEqualTo(1);
        assertThat(insights("from=2020-03-02&to=2020-04-01").spend().perPullRequest())
                .isNull();

        var reader = SignedInMember.of(rig, user -> user.reads(mine)).browser();
        HttpResponse<String> page = reader.open("/insights?" + ALL_TIME);
        assertThat(textAt(page, "#totals"))
                .contains("Pull requests 4 4 converged", "Defects fixed 8 4 reproduced", "$0.96 $3.84 in all", "$0.48");
        assertThat(textAt(page, "#time-to-converge")).contains("Median: 21 minutes", "10 minutes to 30 minutes 4");
        assertThat(page.body()).contains(mine.name()).doesNotContain("secret");
        assertThat(textAt(reader.open("/insights?repository=elsewhere/secret&" + ALL_TIME), "#no-insights"))
                .contains("No loop that you can see");
    }

    @Test
    void workThatIsUnfinishedUndoneOrOnlyProposedIsNotCountedAsDone() {
        rig.addLoops("harbour/ferry", 2);
        rig.addHistoryToLoops();
        rig.sql("UPDATE loop SET mode = 'DRY_RUN' WHERE number = 2");
        rig.sql("""
                UPDATE finding SET answered_at = NULL, commit_oid = NULL, reopened = false,
                    fix_complete = line <> 2, rewording = CASE line WHEN 3 THEN '{"applied": false}'::jsonb END,
                    grounds = jsonb_build_object('secondOpinionDue', line = 4)""");
        rig.sql("""
                INSERT INTO precedent (finding_id, kind, person, reason, created_at)
                SELECT id, CASE line WHEN 1 THEN 'REVERTED' ELSE 'REOPENED' END, '', '', now() FROM finding WHERE line IN (1, 5)""");
        rig.sql("UPDATE model_usage SET dollars = NULL, unpriced_tokens = 9500");

        Insights insights = insights(ALL_TIME);

        assertThat(insights.findings()).isEqualTo(new Insights.FindingOutcomes(5, 0, 1, 2, 2));
        assertThat(insights.overruled())
                .as("the revert was asked for, but not made")
                .isEqualTo(new Insights.Overruled(1, 1, 0, 0, 1));
        assertThat(insights.spend()).isEqualTo(new Insights.SpendSummary(1.5, 1.5, 0, true, 0.75, null));
    }

    @Test
    void aWrongPeriodGetsAClearError() {
        Map.of(
                        "from=yesterday", "from must be a date, such as",
                        "from=2026-02-02&to=2026-02-01", "Choose an earlier start",
                        "to=%2B999999999-12-31", "Give a year with four digits")
                .forEach((query, remedy) -> {
                    ServiceRestClient.Response response = rig.api().get("/api/v1/insights?" + query);
                    assertThat(response.status()).isEqualTo(400);
                    assertThat(response.text()).contains(remedy);
                });
    }
}
