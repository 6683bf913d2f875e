package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.LoopState;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.Listener;
import io.reviewloop.testing.Samples;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pull requests from forks, with and without leave to push. */
class ForksTest extends Scenario {
    @BeforeEach
    void skipUnlessForksCanBeBuilt() {
        needsBubblewrap();
    }

    private FakePullRequest fromFork(boolean editable) {
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openFromFork(
                        "Add the timetable",
                        Map.of("a.txt", Samples.numberedLines(40), "b.txt", Samples.numberedLines(40)),
                        editable);
        pr.copilot().submit(Script.findings(on("a.txt", 3, "Off by one."), on("b.txt", 2, "A leak.")));
        return pr;
    }

    @Test
    void fixesArePushedToAForkThatMaintainersMayEdit() {
        var pr = fromFork(true);

        assertThat(register(pr).converges().needsYou()).isZero();
        assertThat(pr.file("a.txt")).contains("line 3 (fixed)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConnectionThatItsBuildIsRefusedIsNamedOnThePullRequest(boolean usesProxy) throws IOException {
        try (var database = new Listener()) {
            var pr = github.createRepository(
                            "online/ferry-" + usesProxy,
                            Map.of(
                                    ".github/reviewloop.yml",
                                    "verify: sh -e fetch.sh",
                                    "fetch.sh",
                                    (usesProxy
                                                    ? Listener.throughProxy(database.address())
                                                    : database.directly("127.0.0.1"))
                                            + " | grep -q canary"))
                    .openFromFork("Add the timetable", Map.of("a.txt", Samples.numberedLines(40)), true);
            pr.copilot().submit(Script.findings(on("a.txt", 3, "Off by one.")));

            register(pr).reaches(LoopState.AWAITING_APPROVAL);

            assertThat(statusComment(pr))
                    .contains(
                            usesProxy
                                    ? "reviewloop.verify.hosts: " + database.address()
                                    : "its own localhost. If it needs a server outside, add that server's host:port to reviewloop.verify.hosts");
            assertThat(database.received()).isEmpty();
        }
    }

    @Test
    void onAForkThatTheyMayNotEditTheFixesAreOfferedAndEscalated() {
        var pr = fromFork(false);
        pr.worker()
                .fixes(
                        "Off by one",
                        "Counted from zero.",
                        task -> task.replace("a.txt", "line 3\n", "@Override\nline three\n"));
        pr.worker().fixes("leak", "Closed it.", task -> task.replace("b.txt", "line 30\n", "close();\n"));
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(2);
        assertThat(pr.commits()).hasSize(1);
        assertThat(theReply(pr, "Off by one")).contains("may not push", "```suggestion\n@Override\nline three\n```");
        assertThat(theReply(pr, "leak"))
                .as("beyond the commented line")
                .contains("```diff\n@@ b.txt, line 30 @@\n-line 30\n+close();\n```");
        assertThat(pr.threads()).noneMatch(FakeThread::isResolved);
        assertThat(rig.api().get(loop.path() + "/patch").text()).contains("+line three", "+close();");
    }

    @Test
    void anOfferHasAllOfItsFixAndCanBeCopied() {
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openFromFork("Add the timetable", Map.of("a.txt", Samples.numberedLines(40)), false);
        pr.copilot().submit(Script.findings(on("a.txt", 3, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            task.replace("a.txt", "line 3\n", "line three\n");
            task.write("test.txt", "@Test\n");
        });

        register(pr).converges();

        assertThat(theReply(pr, "Off by one")).contains("+line three\n", "@@ test.txt", "+@Test\n");
    }
}
