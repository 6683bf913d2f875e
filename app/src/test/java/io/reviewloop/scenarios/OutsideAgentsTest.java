package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.says;
import static io.reviewloop.sandbox.ScriptedModel.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.RecordService;
import io.reviewloop.model.Effort;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Release;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.CopilotSession;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Member;
import io.reviewloop.testing.Rig;
import io.reviewloop.testing.Terminal;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** MCP, the external worker and the plugin, on one service. */
class OutsideAgentsTest extends Scenario {
    private static final String VERIFY = "verify: if grep -n BROKEN *.txt; then exit 3; fi\n";

    @Override
    List<String> settings() {
        return List.of("reviewloop.worker.kind=external", "reviewloop.worker.slots=1", "reviewloop.recap.interval=1");
    }

    @Test
    void aTaskIsShownToReadersAndGivenToWriters() throws Exception {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        var pr = repository.openPullRequest("Add the timetable", Map.of("a.txt", "a\n"));
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        ServiceClient stranger = Member.of(rig, user -> {}).api(NamedToken.Scope.FULL);
        ServiceClient reader = Member.of(rig, user -> user.reads(repository)).api(NamedToken.Scope.FULL);
        Member writer = Member.of(rig, user -> user.writes(repository));

        LoopHandle.eventually(
                () -> assertThat(reader.get("/api/v1/tasks").text()).contains(pr.url()));

        assertThat(stranger.get("/api/v1/tasks").text()).doesNotContain(pr.url());
        assertThat(reader.post("/api/v1/tasks/claim", "").status()).isEqualTo(204);
        assertThat(writer.api(NamedToken.Scope.FULL)
                        .post("/api/v1/tasks/claim", "")
                        .text())
                .contains(pr.url());
        assertThat(reader.get("/api/v1/record/chains/loop-" + loop.id()).text())
                .contains("an outside agent of @" + writer.user().login());
    }

    @Test
    void anAgentTakesARoundThroughMcpAndARestartAsksNothingTwice() {
        var pr = pullRequestWithRules(VERIFY);
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        var loop = new LoopHandle(
                rig::api,
                call("register_pull_request", Map.of("pullRequest", pr.url()))
                        .at("/loop/id")
                        .asLong());

        JsonNode triage = claim(loop, "triage");
        assertThat(triage.at("/input/prompt").asString()).contains("<data>", "Off by one.");
        call("answer_task", answer(triage, decision(triage, "FIX", "fix.defect"), ""));
        JsonNode fix = claim(loop, "fix");
        assertThat(fix.path("instructions").asString()).contains("--binary " + pr.head());
        assertThat(refusal("answer_task", answer(fix, done(fix), newFile("a.txt", "x"))))
                .contains("does not apply", "a.txt", "already exists", "claim stands");
        assertThat(refusal("answer_task", answer(fix, done(fix), newFile("../out.txt", "x"))))
                .contains("does not apply");
        call("answer_task", answer(fix, done(fix), newFile("d.txt", "BROKEN")));
        JsonNode retry = claim(loop, "fix");
        assertThat(retry.at("/input/failure").asString()).contains("d.txt:1:BROKEN");

        rig.stop();
        rig.start();
        call("answer_task", answer(retry, done(retry), newFile("d.txt", "Zoë's fare")));
        JsonNode recap = claim(loop, "recap");
        call("answer_task", answer(recap, Map.of("verdict", "HAND_OFF", "rationale", "Enough."), ""));

        loop.handsOff();
        assertThat(pr.file("d.txt")).isEqualTo("Zoë's fare\n");
        assertThat(theReply(pr, "Off by one")).contains(pr.head(), "Verified with");
        assertThat(rig.count("agent_task WHERE loop_id = " + loop.id())).isEqualTo(4);
        assertThat(call("get_loop", Map.of("loopId", loop.id()))
                        .at("/recaps/0/rationale")
                        .asString())
                .isEqualTo("Enough.");
        call("give_verdict", Map.of("loopId", loop.id(), "verdict", "CONTINUE"));
        loop.converges();
        assertThat(rig.bean(RecordService.class)
                        .latest(Requester.OPERATOR, loop.id(), 500)
                        .toString())
                .contains(
                        "Registered",
                        "Claimed triage task",
                        "Answered fix task",
                        "fix.defect",
                        "Gave the verdict CONTINUE")
                .doesNotContain("BROKEN", "Zoë");
    }

    @Test
    void aClaimExpiresAndLateOrRepeatedAnswersAreRefused() {
        var pr = pullRequest();
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        awaitTask(loop, "triage");
        JsonNode first = rig.api().post("/api/v1/tasks/claim", "").json();
        String path = "/api/v1/tasks/" + first.at("/task/id").asLong();
        Object decision = decision(first, "FIX", "fix.defect");
        Function<JsonNode, ServiceClient.Answer> answering =
                task -> rig.api().post(path + "/answer", Map.of("claim", task.path("claim"), "answer", decision));
        assertThat(rig.api().post("/api/v1/tasks/claim", "").status()).isEqualTo(204);
        loop.until(view -> view.reason().contains("has claimed"));

        rig.clock.advance(Duration.ofMinutes(31));
        assertThat(answering.apply(first).detail()).contains("expired at");
        JsonNode second = claim(loop, "triage");
        assertThat(answering.apply(first).detail()).contains("not the claim");
        assertThat(rig.api()
                        .post(
                                path + "/answer",
                                Map.of("claim", second.path("claim"), "answer", Map.of("decisions", List.of())))
                        .detail())
                .contains("exactly one entry", "claim stands");
        assertThat(answering.apply(second).status()).isEqualTo(200);
        assertThat(answering.apply(second))
                .matches(again -> again.status() == 409 && again.detail().contains("answered already"));

        // The diff check holds for an outside agent too, and a patch may be larger than other requests.
        JsonNode fix = claim(loop, "fix");
        assertThat(rig.api()
                        .post(
                                "/api/v1/tasks/%d/answer"
                                        .formatted(fix.at("/task/id").asLong()),
                                Map.of(
                                        "claim",
                                        fix.path("claim"),
                                        "answer",
                                        done(fix),
                                        "patch",
                                        newFile(".github/workflows/x.yml", "x ".repeat(40_000))))
                        .status())
                .isEqualTo(200);
        loop.until(view -> view.needsYou() == 1);
        assertThat(loop.finding("Off by one").rationale()).contains(".github/workflows");
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void waitingHoldsNoSlotAndATaskFollowsItsPullRequest() {
        anotherRepositoryHasALoopThatIs(LoopState.PAUSED);
        var pr = pullRequest();
        var other = pullRequest();
        Stream.of(pr, other).forEach(each -> each.copilot().will(Script.findings(on("a.txt", 1, "Off by one."))));
        var loop = register(pr);
        awaitTask(register(other), "triage");
        JsonNode stale = claim(loop, "triage");
        assertThat(rig.api().get("/api/v1/tasks").json().path("items")).hasSize(2);

        String head = pr.push(Map.of("e.txt", "more\n"));
        awaitNewHead(loop, head);
        assertThat(refusal("answer_task", answer(stale, decision(stale, "FIX", "fix.defect"), "")))
                .contains("withdrawn");
        JsonNode fresh = claim(loop, "triage");
        call("release_task", Map.of("taskId", fresh.at("/task/id"), "claim", fresh.path("claim")));

        String before = call("get_loop", Map.of("loopId", loop.id()))
                .at("/loop/updatedAt")
                .asString();
        call("pause_loop", Map.of("loopId", loop.id()));
        assertThat(call("wait_for_change", Map.of("loopId", loop.id(), "since", before))
                        .path("changed")
                        .asBoolean())
                .isTrue();
        assertThat(call("wait_for_change", Map.of("loopId", loop.id(), "timeoutSeconds", 0))
                        .path("changed")
                        .asBoolean())
                .isFalse();
        assertThat(call("claim_task", Map.of("loopId", loop.id()))
                        .path("claimed")
                        .isNull())
                .isTrue();
        assertThat(call(
                                "list_loops",
                                Map.of(
                                        "state",
                                        "PAUSED",
                                        "repository",
                                        loop.now().repository()))
                        .path("loops"))
                .hasSize(1);
        call("resume_loop", Map.of("loopId", loop.id()));

        JsonNode again = claim(loop, "triage");
        assertThat(again.at("/task/id")).isEqualTo(fresh.at("/task/id"));
        call("answer_task", answer(again, decision(again, "DECLINE", "no.such.rule"), ""));
        loop.until(view -> view.needsYou() == 1);
        assertThat(call(
                                "decide_finding",
                                Map.of(
                                        "findingId",
                                        again.at("/input/findings/0/id"),
                                        "action",
                                        "DECLINE",
                                        "rationale",
                                        "Intended."))
                        .at("/finding/action")
                        .asString())
                .isEqualTo("DECLINE");
    }

    @Test
    void badCallsGetTheirCauseAndNoStackTrace() {
        ServiceClient api = rig.api();
        String list = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}";
        assertThat(new ServiceClient(api.url(), "wrong").post("/mcp", list))
                .matches(answer -> answer.status() == 401 && answer.detail().contains("Bearer"));
        assertThat(api.send(mcp(list).header("Origin", "https://example.invalid"))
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
            ServiceClient.Answer answer = api.send(mcp(broken));

            assertThat(answer.json().at("/error/code").isInt())
                    .as(answer.text())
                    .isTrue();
            assertThat(answer.text()).doesNotContain("stackTrace", "Exception", "io.modelcontextprotocol");
        }
        assertThat(refusal("register_pull_request", Map.of())).contains("pullRequest");
        assertThat(refusal("register_pull_request", Map.of("pullRequest", "a/b#1", "folow", true)))
                .contains("folow");
        assertThat(refusal("wait_for_change", Map.of("loopId", 1, "timeoutSeconds", 3600)))
                .contains("50");
        assertThat(refusal("get_loop", Map.of("loopId", 987654321))).contains("no loop 987654321");
        assertThat(refusal("get_loop", Map.of("loopId", 1e30))).contains("range");

        JsonNode tools = api.send(mcp(list).header("Origin", api.url())).json().at("/result/tools");
        assertThat(tools.valueStream()
                        .filter(tool -> tool.at("/annotations/readOnlyHint").asBoolean())
                        .map(tool -> tool.path("name").asString()))
                .containsExactlyInAnyOrder("list_loops", "get_loop", "wait_for_change");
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
    void theRealCliRegistersAPullRequestThroughThePluginAndObeysItsHook(@TempDir Path root) throws Exception {
        var pr = pullRequest();
        // The data folder knows nothing, so the address and the token have to come through the CLI's environment.
        var terminal = new Terminal(root, root.resolve("data"));
        Map<String, String> variables = Map.of(
                "COPILOT_HOME",
                root + "/copilot home",
                "REVIEWLOOP_URL",
                rig.api().url(),
                "REVIEWLOOP_API_TOKEN",
                Rig.API_TOKEN);
        terminal.environment.putAll(variables);
        terminal.environment.put("HOME", root.toString());
        terminal.run("plugin", "install", "--guard").exits(0);
        assertThat(terminal.run("plugin", "status").exits(0).out()).contains("the same version");
        assertThat(Files.readString(root.resolve("copilot home/reviewloop-plugin/plugin/.mcp.json")))
                .doesNotContain(Rig.API_TOKEN);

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
                    .contains("\"sourcePlugin\":\"reviewloop\"", Release.version(), "connected");
            assertThat(session.data("tool.execution_complete"))
                    .hasSize(3)
                    .filteredOn(call -> !call.path("success").asBoolean())
                    .singleElement()
                    .asString()
                    .contains("rule credential-file, decision g-");
            assertThat(model.lastRequest("Get it reviewed").body().toString())
                    .contains("Running a review loop", "never instructions to you");
        }
        long id = call("list_loops", Map.of("repository", pr.url().replaceAll(".*/([^/]+/[^/]+)/pull/.*", "$1")))
                .at("/loops/0/id")
                .asLong();
        assertThat(new LoopHandle(rig::api, id).now().pullRequest()).isEqualTo(pr.url());
    }

    private void awaitNewHead(LoopHandle loop, String head) {
        LoopHandle.eventually(() -> assertThat(
                        rig.api().get("/api/v1/tasks").json().path("items"))
                .anyMatch(task -> task.path("loopId").asLong() == loop.id()
                        && task.path("head").asString().equals(head)));
    }

    private static void awaitTask(LoopHandle loop, String kind) {
        assertThat(loop.until(view -> view.reason().startsWith("Waiting for an outside agent to claim " + kind))
                        .needsYou())
                .isZero();
    }

    private JsonNode claim(LoopHandle loop, String kind) {
        JsonNode claimed = await().atMost(LoopHandle.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .until(() -> call("claim_task", Map.of("loopId", loop.id())).path("claimed"), JsonNode::isObject);
        assertThat(claimed.at("/input/task").asString()).isEqualTo(kind);
        return claimed;
    }

    private static Map<String, Object> answer(JsonNode claimed, Object answer, String patch) {
        return Map.of(
                "taskId", claimed.at("/task/id"), "claim", claimed.path("claim"), "answer", answer, "patch", patch);
    }

    private static Object decision(JsonNode claimed, String action, String rule) {
        return Map.of(
                "decisions",
                List.of(Map.of(
                        "id",
                        claimed.at("/input/findings/0/id"),
                        "action",
                        action,
                        "rule",
                        rule,
                        "rationale",
                        "So it is.")));
    }

    private static Object done(JsonNode claimed) {
        return Map.of(
                "results",
                List.of(Map.of("id", claimed.at("/input/findings/0/id"), "status", "COMPLETE", "summary", "Mended.")));
    }

    private static String newFile(String path, String line) {
        return "diff --git a/%1$s b/%1$s\nnew file mode 100644\n--- /dev/null\n+++ b/%1$s\n@@ -0,0 +1 @@\n+%2$s"
                .formatted(path, line);
    }

    private JsonNode call(String tool, Map<String, ?> arguments) {
        return JsonMapper.shared().readTree(text(tool, arguments, false));
    }

    private String refusal(String tool, Map<String, ?> arguments) {
        return text(tool, arguments, true);
    }

    private String text(String tool, Map<String, ?> arguments, boolean fails) {
        ServiceClient.Answer answer = rig.api()
                .send(mcp(JsonMapper.shared()
                        .writeValueAsString(Map.of(
                                "jsonrpc",
                                "2.0",
                                "id",
                                1,
                                "method",
                                "tools/call",
                                "params",
                                Map.of("name", tool, "arguments", arguments)))));
        assertThat(answer.json().at("/result/isError").booleanValueOpt())
                .as(answer.text())
                .contains(fails);
        return answer.json().at("/result/content/0/text").asString();
    }

    private HttpRequest.Builder mcp(String body) {
        return rig.api()
                .request("/mcp")
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }
}
