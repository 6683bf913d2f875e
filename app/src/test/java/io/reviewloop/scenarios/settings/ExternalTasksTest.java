package io.reviewloop.scenarios.settings;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.NamedToken;
import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.service.AuditRecordService;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SignedInMember;
import io.reviewloop.testing.TestMcpClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the external worker, whose tasks are claimed and answered by external agents over MCP or REST. */
class ExternalTasksTest extends ScenarioTestBase {
    private static final String VERIFY = "verify: if grep -n BROKEN *.txt; then exit 3; fi\n";

    private final TestMcpClient mcp = new TestMcpClient(() -> rig.api());

    @Override
    protected List<String> settings() {
        return List.of("reviewloop.worker.kind=external", "reviewloop.worker.slots=1", "reviewloop.recap.interval=1");
    }

    @Test
    void aTaskIsVisibleToReadersAndClaimableOnlyByWriters() throws Exception {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        var pr = repository.openPullRequest("Add the timetable", Map.of("a.txt", "a\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        ServiceRestClient stranger = SignedInMember.of(rig, user -> {}).api(NamedToken.Scope.FULL);
        ServiceRestClient reader =
                SignedInMember.of(rig, user -> user.reads(repository)).api(NamedToken.Scope.FULL);
        SignedInMember writer = SignedInMember.of(rig, user -> user.writes(repository));

        LoopHandle.eventually(
                () -> assertThat(reader.get("/api/v1/tasks").text()).contains(pr.url()));

        assertThat(stranger.get("/api/v1/tasks").text()).doesNotContain(pr.url());
        assertThat(reader.post("/api/v1/tasks/claim", "").status()).isEqualTo(204);
        assertThat(writer.api(NamedToken.Scope.FULL)
                        .post("/api/v1/tasks/claim", "")
                        .text())
                .contains(pr.url());
        assertThat(reader.get("/api/v1/record/chains/loop-" + loop.id()).text())
                .contains("an external agent of @" + writer.user().login());
    }

    @Test
    void aSecondOpinionIsATaskOfItsOwn() {
        rig.changeSettings("reviewloop.worker.second-opinion=true");
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        JsonNode triage = claim(loop, "triage");
        mcp.call("answer_task", answer(triage, decision(triage, "DECLINE", "decline.hypothetical"), ""));

        JsonNode second = claim(loop, "second-opinion");
        triggerFullPass();
        assertThat(pr.thread("Off by one").ourReplies()).isEmpty();
        assertThat(mcp.callExpectingError("answer_task", answer(second, Map.of("opinions", List.of()), "")))
                .contains("exactly one entry");
        var opinion = Map.of("id", second.at("/input/findings/0/id"), "verdict", "DISAGREE", "rationale", "Try 0.");
        mcp.call("answer_task", answer(second, Map.of("opinions", List.of(opinion)), ""));

        LoopHandle.eventually(() -> assertThat(onlyReplyTo(pr, "Off by one")).contains("So it is.", "Try 0."));
        assertThat(rig.count("agent_task WHERE kind <> 'RECAP' AND loop_id = " + loop.id()))
                .isEqualTo(2);
    }

    @Test
    void anAgentCompletesARoundOverMcpAndARestartRepeatsNoTask() {
        var pr = pullRequestWithRules(VERIFY);
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = new LoopHandle(
                rig::api,
                mcp.call("register_pull_request", Map.of("pullRequest", pr.url()))
                        .at("/loop/id")
                        .asLong());

        JsonNode triage = claim(loop, "triage");
        assertThat(triage.at("/input/prompt").asString()).contains("<data>", "Off by one.");
        mcp.call("answer_task", answer(triage, decision(triage, "FIX", "fix.defect"), ""));
        JsonNode fix = claim(loop, "fix");
        assertThat(fix.path("instructions").asString()).contains("--binary " + pr.head());
        assertThat(mcp.callExpectingError("answer_task", answer(fix, completeResult(fix), newFile("a.txt", "x"))))
                .contains("does not apply", "a.txt", "already exists", "claim stands");
        assertThat(mcp.callExpectingError("answer_task", answer(fix, completeResult(fix), newFile("../out.txt", "x"))))
                .contains("does not apply");
        mcp.call("answer_task", answer(fix, completeResult(fix), newFile("d.txt", "BROKEN")));
        JsonNode retry = claim(loop, "fix");
        assertThat(retry.at("/input/failure").asString()).contains("d.txt:1:BROKEN");

        rig.stop();
        rig.start();
        mcp.call("answer_task", answer(retry, completeResult(retry), newFile("d.txt", "Zoë's fare")));
        JsonNode recap = claim(loop, "recap");
        mcp.call(
                "answer_task",
                answer(
                        recap,
                        Map.of(
                                "verdict",
                                "HAND_OFF",
                                "rationale",
                                "Enough.",
                                "usage",
                                Map.of("inputTokens", 70, "dollars", 0.5)),
                        ""));

        loop.handsOff();
        assertThat(pr.file("d.txt")).isEqualTo("Zoë's fare\n");
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head(), "Verified with");
        assertThat(rig.count("agent_task WHERE loop_id = " + loop.id())).isEqualTo(4);
        assertThat(loop.current().spend().model()).isEqualTo(new ModelUsage(4, 3, 70, 0, 0, 0, 0.5));
        assertThat(mcp.call("get_loop", Map.of("loopId", loop.id()))
                        .at("/recaps/0/rationale")
                        .asString())
                .isEqualTo("Enough.");
        mcp.call("give_verdict", Map.of("loopId", loop.id(), "verdict", "CONTINUE"));
        loop.converges();
        assertThat(rig.bean(AuditRecordService.class)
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
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        awaitTask(loop, "triage");
        JsonNode first = rig.api().post("/api/v1/tasks/claim", "").json();
        String path = "/api/v1/tasks/" + first.at("/task/id").asLong();
        Object decision = decision(first, "FIX", "fix.defect");
        Function<JsonNode, ServiceRestClient.Response> answering =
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

        // The diff check also applies to an external agent's patch, and a request with a patch may exceed the usual
        // size limit.
        JsonNode fix = claim(loop, "fix");
        assertThat(rig.api()
                        .post(
                                "/api/v1/tasks/%d/answer"
                                        .formatted(fix.at("/task/id").asLong()),
                                Map.of(
                                        "claim",
                                        fix.path("claim"),
                                        "answer",
                                        completeResult(fix),
                                        "patch",
                                        newFile(".github/workflows/x.yml", "x ".repeat(40_000))))
                        .status())
                .isEqualTo(200);
        loop.until(view -> view.needsYou() == 1);
        assertThat(loop.finding("Off by one").rationale()).contains(".github/workflows");
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void aTaskThatNobodyClaimsIsAnnouncedOnceAndCanStillBeClaimed() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        awaitTask(loop, "triage");
        String notifications = "notification WHERE loop_id = " + loop.id();
        assertThat(rig.count(notifications)).isZero();

        for (int look = 0; look < 2; look++) {
            rig.awaitRunningJobs();
            rig.clock.advance(Duration.ofMinutes(11));
            String looked = "loop WHERE look_at > '%s' AND id = %d".formatted(rig.clock.instant(), loop.id());
            LoopHandle.eventually(() -> assertThat(rig.count(looked)).isOne());
        }

        assertThat(rig.count(notifications)).isOne();
        assertThat(notificationsUpTo(loop, "loop.blocked")).hasSize(1);
        assertThat(rig.webhook
                        .receivedFor(loop.id())
                        .get(0)
                        .json()
                        .at("/loop/reason")
                        .asString())
                .startsWith("Waiting for an external agent to claim triage task");
        claim(loop, "triage");
    }

    @Test
    void waitingForAnAgentHoldsNoSlotAndATaskIsReplacedWhenTheHeadMoves() {
        addLoopInAnotherRepository(LoopState.PAUSED);
        var pr = pullRequest();
        var other = pullRequest();
        Stream.of(pr, other)
                .forEach(each -> each.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one."))));
        var loop = register(pr);
        awaitTask(register(other), "triage");
        JsonNode stale = claim(loop, "triage");
        assertThat(rig.api().get("/api/v1/tasks").json().path("items")).hasSize(2);

        String head = pr.push(Map.of("e.txt", "more\n"));
        awaitNewHead(loop, head);
        assertThat(mcp.callExpectingError("answer_task", answer(stale, decision(stale, "FIX", "fix.defect"), "")))
                .contains("withdrawn");
        JsonNode fresh = claim(loop, "triage");
        mcp.call("release_task", Map.of("taskId", fresh.at("/task/id"), "claim", fresh.path("claim")));

        String before = mcp.call("get_loop", Map.of("loopId", loop.id()))
                .at("/loop/updatedAt")
                .asString();
        mcp.call("pause_loop", Map.of("loopId", loop.id()));
        assertThat(mcp.call("wait_for_change", Map.of("loopId", loop.id(), "since", before))
                        .path("changed")
                        .asBoolean())
                .isTrue();
        assertThat(mcp.call("wait_for_change", Map.of("loopId", loop.id(), "timeoutSeconds", 0))
                        .path("changed")
                        .asBoolean())
                .isFalse();
        assertThat(mcp.call("claim_task", Map.of("loopId", loop.id()))
                        .path("claimed")
                        .isNull())
                .isTrue();
        assertThat(mcp.call(
                                "list_loops",
                                Map.of(
                                        "state",
                                        "PAUSED",
                                        "repository",
                                        loop.current().repository()))
                        .path("loops"))
                .hasSize(1);
        mcp.call("resume_loop", Map.of("loopId", loop.id()));

        JsonNode again = claim(loop, "triage");
        assertThat(again.at("/task/id")).isEqualTo(fresh.at("/task/id"));
        mcp.call("answer_task", answer(again, decision(again, "DECLINE", "no.such.rule"), ""));
        loop.until(view -> view.needsYou() == 1);
        assertThat(mcp.call(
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

    private void awaitNewHead(LoopHandle loop, String head) {
        LoopHandle.eventually(() -> assertThat(
                        rig.api().get("/api/v1/tasks").json().path("items"))
                .anyMatch(task -> task.path("loopId").asLong() == loop.id()
                        && task.path("head").asString().equals(head)));
    }

    private static void awaitTask(LoopHandle loop, String kind) {
        assertThat(loop.until(view -> view.reason().startsWith("Waiting for an external agent to claim " + kind))
                        .needsYou())
                .isZero();
    }

    private JsonNode claim(LoopHandle loop, String kind) {
        JsonNode claimed = LoopHandle.awaitWithTimeout()
                .pollInterval(Duration.ofMillis(40))
                .until(() -> mcp.call("claim_task", Map.of("loopId", loop.id())).path("claimed"), JsonNode::isObject);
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

    private static Object completeResult(JsonNode claimed) {
        return Map.of(
                "results",
                List.of(Map.of("id", claimed.at("/input/findings/0/id"), "status", "COMPLETE", "summary", "Mended.")));
    }

    private static String newFile(String path, String line) {
        return "diff --git a/%1$s b/%1$s\nnew file mode 100644\n--- /dev/null\n+++ b/%1$s\n@@ -0,0 +1 @@\n+%2$s"
                .formatted(path, line);
    }
}
