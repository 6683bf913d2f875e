package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests what a loop does when other repositories have used up the hourly write limit. */
class WriteRateLimitScenarioTest extends ScenarioTestBase {
    /**
     * Uses up the test service's 10,000 writes an hour for the next two minutes, which is longer than a pass's lease.
     */
    private void exhaustHourlyWriteLimit() {
        rig.sql(
                "INSERT INTO credential_write SELECT name, 'elsewhere/busy', '%s' FROM credential, generate_series(1, 10000)"
                        .formatted(rig.clock.instant().minus(Duration.ofMinutes(58))));
    }

    @Test
    void aHandOffDuringTheWriteLimitReachesTheStatusCommentLater() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        github.faults().before("resolveReviewThread", this::exhaustHourlyWriteLimit);
        github.faults().once("resolveReviewThread", FaultInjector.Fault.FORBIDDEN);
        var loop = register(pr);
        assertThat(loop.handsOff()).contains("rejected the call for this token");
        assertThat(pr.comments()).isEmpty();
        rig.awaitPasses(loop);
        assertThat(rig.count("loop WHERE due_at = (SELECT min(begun_at) FROM credential_write) + interval '1 hour'"))
                .as("it comes back at its turn, and no sooner")
                .isOne();

        // Dating the last pass in the future prevents the routine pass, which would also write the comment.

        rig.sql("UPDATE loop SET passed_at = '2998-01-01' WHERE id = " + loop.id());
        rig.clock.advance(Duration.ofMinutes(2));

        eventually(() -> assertThat(statusComment(pr)).contains("refused the token"));
    }

    @Test
    void aHandOffWhoseCauseFailsEveryPassStillReachesTheStatusCommentLater() {
        var pr = pullRequest();
        register(pr).converges();
        rig.awaitRunningJobs();
        pr.repository().pushToMain(Map.of(".github/reviewloop.yml", "verify: true\nprotected_path: db/\n"));
        exhaustHourlyWriteLimit();

        assertThat(register(pr).handsOff()).contains("line 2");
        assertThat(statusComment(pr)).doesNotContain("line 2");

        rig.awaitRunningJobs();
        rig.clock.advance(Duration.ofMinutes(2));
        eventually(() -> assertThat(statusComment(pr)).contains("line 2"));
    }

    @Test
    void aPullRequestThatIsCostlyToReadRetriesItsWriteLessOften() {
        // With this quota, polling may spend one point every ten seconds.
        github.app().install("tugs").rateLimit().startHour(600);
        rig.clock.advance(Duration.ofMinutes(1));
        var pr = github.createRepository("tugs/tug", Map.of()).openPullRequest("Edit", Map.of("a.txt", "a\n"));
        IntStream.range(0, 301).forEach(number -> pr.comment(teammate(), "Comment " + number));
        github.faults().before("node", this::exhaustHourlyWriteLimit);
        Instant start = rig.clock.instant();

        var loop = register(pr);

        assertThat(loop.until(view -> view.reason().contains("turn to write")).reason())
                .contains("costly to read");
        assertThat(rig.count("loop WHERE not_before BETWEEN '%s' AND '%s'"
                        .formatted(start.plusSeconds(180), rig.clock.instant().plusSeconds(180))))
                .as("a minute for each of three further pages, though its turn comes in two")
                .isOne();
        rig.clock.advance(Duration.ofMinutes(3));
        eventually(() -> assertThat(pr.copilot().requests()).isOne());
    }
}
