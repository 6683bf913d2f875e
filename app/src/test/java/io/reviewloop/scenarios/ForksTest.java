package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.testing.RecordingServer;
import io.reviewloop.testing.SampleData;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests pull requests from forks, with and without permission to push. */
class ForksTest extends ScenarioTestBase {
    @BeforeEach
    void skipUnlessForksCanBeBuilt() {
        needsBubblewrap();
    }

    @Test
    void aConnectionRefusedToAForksBuildIsNamedOnThePullRequest() throws IOException {
        try (var database = new RecordingServer()) {
            String fetch = "%s || true\n%s | grep -q canary"
                    .formatted(
                            database.directRequestCommand("127.0.0.1"),
                            RecordingServer.proxyRequestCommand(database.address()));
            var pr = github.createRepository(
                            "online/ferry",
                            Map.of(".github/reviewloop.yml", "verify: sh -e fetch.sh", "fetch.sh", fetch))
                    .openFromFork("Add the timetable", Map.of("a.txt", SampleData.numberedLines(40)), true);
            pr.copilot().submit(CopilotScript.findings(on("a.txt", 3, "Off by one.")));

            register(pr).reaches(LoopState.AWAITING_APPROVAL);

            assertThat(statusComment(pr))
                    .contains(
                            "reviewloop.verify.hosts: " + database.address(),
                            "its own localhost. If it needs a server outside, add that server's host:port to reviewloop.verify.hosts");
            assertThat(database.received()).isEmpty();
        }
    }

    @Test
    void onAForkThatMaintainersMayNotEditFixesAreSuggestedAndEscalated() {
        String lines = SampleData.numberedLines(40);
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openFromFork("Add the timetable", Map.of("a.txt", lines, "b.txt", lines), false);
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 3, "Off by one."), on("b.txt", 2, "A leak.")));
        pr.worker()
                .fixes(
                        "Off by one",
                        "Counted from zero.",
                        task -> task.replace("a.txt", "line 3\n", "@Override\nline three\n"));
        pr.worker().fixes("leak", "Closed it.", task -> task.replace("b.txt", "line 30\n", "close();\n"));
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(2);
        assertThat(pr.commits()).hasSize(1);
        assertThat(onlyReplyTo(pr, "Off by one")).contains("may not push", "```suggestion\n@Override\nline three\n```");
        assertThat(onlyReplyTo(pr, "leak"))
                .as("beyond the commented line")
                .contains("```diff\n@@ b.txt, line 30 @@\n-line 30\n+close();\n```");
        assertThat(pr.threads()).noneMatch(FakeThread::isResolved);
        assertThat(rig.api().get(loop.path() + "/patch").text()).contains("+line three", "+close();");
    }

    @Test
    void aSuggestedFixIncludesEveryChangedFile() {
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openFromFork("Add the timetable", Map.of("a.txt", SampleData.numberedLines(40)), false);
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 3, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            task.replace("a.txt", "line 3\n", "line three\n");
            task.write("test.txt", "@Test\n");
        });

        register(singleIteration(pr)).converges();

        assertThat(onlyReplyTo(pr, "Off by one")).contains("+line three\n", "@@ test.txt", "+@Test\n");
    }
}
