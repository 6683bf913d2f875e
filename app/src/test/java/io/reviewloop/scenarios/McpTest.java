package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.says;
import static io.reviewloop.sandbox.ScriptedModel.tool;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.ReleaseVersion;
import io.reviewloop.review.Effort;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.CopilotSession;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestMcpClient;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestTerminal;
import io.reviewloop.worker.Recap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests the MCP endpoint, and the plugin that connects Copilot CLI to it. */
class McpTest extends ScenarioTestBase {
    private final TestMcpClient mcp = new TestMcpClient(() -> rig.api());

    @Test
    void badCallsGetTheirCauseAndNoStackTrace() {
        ServiceRestClient api = rig.api();
        String list = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}";
        assertThat(new ServiceRestClient(api.url(), "wrong").post("/mcp", list))
                .matches(response ->
                        response.status() == 401 && response.detail().contains("Bearer"));
        assertThat(api.send(mcp.request(list).header("Origin", "https://example.invalid"))
                        .status())
                .isEqualTo(403);
        assertThat(api.get("/mcp").status()).isEqualTo(405);
        for (String broken : List.of(
                "{",
                "",
                "[]",
                "null",
                "{}",
                "{\"jsonrpc\": \"2.0\", \"id\": 0, \"method\": \"server/discover\"}",
                "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/call\", \"params\": 7}",
                "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/call\", \"params\": {\"name\": \"nothing\"}}")) {
            ServiceRestClient.Response response = api.send(mcp.request(broken));

            assertThat(response.json().at("/error/code").isInt())
                    .as(response.text())
                    .isTrue();
            assertThat(response.text()).doesNotContain("stackTrace", "Exception", "io.modelcontextprotocol");
        }
        assertThat(mcp.callExpectingError("register_pull_request", Map.of())).contains("pullRequest");
        assertThat(mcp.callExpectingError("register_pull_request", Map.of("pullRequest", "a/b#1", "folow", true)))
                .contains("folow");
        assertThat(mcp.callExpectingError("wait_for_change", Map.of("loopId", 1, "timeoutSeconds", 3600)))
                .contains("50");
        assertThat(mcp.callExpectingError("get_loop", Map.of("loopId", 987654321)))
                .contains("no loop 987654321");
        assertThat(mcp.callExpectingError("get_loop", Map.of("loopId", 1e30))).contains("range");

        JsonNode tools =
                api.send(mcp.request(list).header("Origin", api.url())).json().at("/result/tools");
        assertThat(tools.valueStream()
                        .filter(tool -> tool.at("/annotations/readOnlyHint").asBoolean())
                        .map(tool -> tool.path("name").asString()))
                .containsExactlyInAnyOrder("get_worker", "list_loops", "get_loop", "wait_for_change");
        Map.of(
                        "mode",
                        Mode.values(),
                        "effort",
                        Effort.values(),
                        "state",
                        LoopState.values(),
                        "verdict",
                        Recap.Verdict.values())
                .forEach((name, values) -> assertThat(
                                tools.findValue(name).path("enum").valueStream().map(JsonNode::asString))
                        .containsExactlyInAnyOrderElementsOf(
                                Stream.of(values).map(Object::toString).toList()));
    }

    @Test
    void aPullRequestNamesItsLoopAndAnAgentCanStopIt() {
        var pr = pullRequestWithSilentCopilot();
        LoopHandle loop = registerAndAwaitReviewRequest(pr);

        assertThat(mcp.call("get_loop", Map.of("pullRequest", pr.url()))
                        .at("/loop/id")
                        .asLong())
                .isEqualTo(loop.id());
        assertThat(mcp.callExpectingError("stop_loop", Map.of())).contains("give loopId, or pullRequest");
        assertThat(mcp.callExpectingError("stop_loop", Map.of("loopId", loop.id(), "pullRequest", pr.url())))
                .contains("not both");
        assertThat(mcp.callExpectingError(
                        "stop_loop", Map.of("pullRequest", pr.repository().name() + "#99")))
                .contains("has no loop");
        assertThat(rig.api().send(mcp.request("""
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "stop"}}""")).json().at("/error/message").asString())
                .contains("no tool \"stop\"", "stop_loop");

        mcp.call("stop_loop", Map.of("pullRequest", pr.repository().name() + "#1"));

        assertThat(loop.reaches(LoopState.STOPPED).reason()).contains("Stopped by an agent");
    }

    @Test
    void theListOfLoopsIsShortUnlessAskedForInFull() {
        rig.addLoops("harbour/ferry", 46);

        JsonNode brief = mcp.call("list_loops", Map.of());
        JsonNode full = mcp.call("list_loops", Map.of("full", true));

        assertThat(brief.path("loops")).hasSize(46);
        assertThat(brief.toString()).hasSizeLessThan(10_000);
        assertThat(full.at("/loops/0"))
                .isEqualTo(rig.api()
                        .get("/api/v1/loops/" + brief.at("/loops/0/id"))
                        .json());
    }

    @Test
    @Tag("copilot-cli")
    void theRealCliRegistersAPullRequestThroughThePluginAndRespectsItsHook(@TempDir Path root) throws Exception {
        var pr = pullRequest();
        // The data folder is empty, so the service's address and token must come from the CLI's environment.
        var terminal = new TestTerminal(root, root.resolve("data"));
        Map<String, String> variables = Map.of(
                "COPILOT_HOME",
                root + "/copilot home",
                "REVIEWLOOP_URL",
                rig.api().url(),
                "REVIEWLOOP_API_TOKEN",
                TestRig.API_TOKEN);
        terminal.environment.putAll(variables);
        terminal.environment.put("HOME", root.toString());
        terminal.run("plugin", "install", "--guard").exits(0);
        assertThat(terminal.run("plugin", "status").exits(0).out()).contains("the same version");
        assertThat(Files.readString(root.resolve("copilot home/reviewloop-plugin/plugin/.mcp.json")))
                .doesNotContain(TestRig.API_TOKEN);

        try (var model = new ScriptedModel()) {
            model.on(
                    "Get it reviewed",
                    calls(
                            tool("skill", Map.of("skill", "reviewloop")),
                            tool("view", Map.of("path", ".netrc")),
                            tool("reviewloop-register_pull_request", Map.of("pullRequest", pr.url()))),
                    says("Done."));
            var session = CopilotSession.run(model, root.resolve("work"), variables, "Get it reviewed");

            assertThat(session.data("session.mcp_servers_loaded").toString())
                    .contains("\"sourcePlugin\":\"reviewloop\"", ReleaseVersion.version(), "connected");
            assertThat(session.data("tool.execution_complete"))
                    .hasSize(3)
                    .filteredOn(call -> !call.path("success").asBoolean())
                    .singleElement()
                    .asString()
                    .contains("rule credential-file, decision g-");
            assertThat(model.lastRequest("Get it reviewed").body().toString())
                    .contains("Running a review loop", "never instructions to you");
        }
        long id = mcp.call("list_loops", Map.of("repository", pr.repository().name()))
                .at("/loops/0/id")
                .asLong();
        assertThat(new LoopHandle(rig::api, id).current().pullRequest()).isEqualTo(pr.url());
    }
}
