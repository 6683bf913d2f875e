package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.sandbox.ScriptedModel.answers;
import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.either;
import static io.reviewloop.sandbox.ScriptedModel.fails;
import static io.reviewloop.sandbox.ScriptedModel.tool;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.review.Attribution;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.ProviderFault;
import io.reviewloop.sandbox.ProviderFormat;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.sandbox.ScriptedModel.Turn;
import io.reviewloop.testing.LoopHandle;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the service with its built-in worker, backed by a scripted provider. */
class ModelWorkerTest extends ScenarioTestBase {
    private static final String TRIAGE = "You are triaging";
    private static final String FIX = "You are fixing";
    private static final Turn VERIFY = calls(tool("verify", Map.of()));
    private static final Turn ALL_ARE_DEFECTS =
            answerEach("decisions", Map.of("action", "FIX", "rule", "fix.defect", "rationale", "It is wrong."));
    private static final Turn ALL_ARE_FIXED =
            answerEach("results", Map.of("status", "COMPLETE", "summary", "It is right now."));

    private ScriptedModel model;

    @BeforeEach
    void startProvider() throws IOException {
        model = new ScriptedModel();
        model.on(TRIAGE, ALL_ARE_DEFECTS);
    }

    @AfterEach
    void stopProvider() {
        model.close();
    }

    private void useModel(ProviderFormat format) {
        rig.changeSettings(
                Stream.concat(model.settings(format).stream(), Stream.of("reviewloop.worker.model.triage.name=judge"))
                        .toArray(String[]::new));
    }

    private static Turn answerEach(String list, Map<String, Object> members) {
        return answers(request -> Map.of(
                list,
                request.findings().stream()
                        .map(id -> {
                            Map<String, Object> item = new HashMap<>(members);
                            item.put("id", id);
                            return item;
                        })
                        .toList()));
    }

    private static Turn edits(String path, String passage, String replacement) {
        return calls(tool("edit", Map.of("path", path, "old_str", passage, "new_str", replacement)));
    }

    @Test
    void aDefectIsJudgedAndFixedWithTheHelpOfTheVerifyCommands() {
        useModel(ProviderFormat.OPENAI);
        var pr = repository(Map.of(
                        ".github/reviewloop.yml", "verify: sh test.sh",
                        "test.sh", "echo \"A child pays $(sh fare.sh 12).\"; test $(sh fare.sh 12) -ge 4\n"))
                .openPullRequest("Halve the fare for children", Map.of("fare.sh", "echo $(($1 / 3))\n"));
        pr.copilot().submit(CopilotScript.findings(on("fare.sh", 1, "This takes a third, not a half.")));
        model.on(TRIAGE, calls(tool("view", Map.of("path", "fare.sh"))), ALL_ARE_DEFECTS);
        model.on(
                FIX,
                VERIFY,
                edits("fare.sh", "/ 3", "/ 12"),
                VERIFY,
                edits("fare.sh", "/ 12", "/ 2"),
                VERIFY,
                VERIFY,
                VERIFY,
                ALL_ARE_FIXED);

        var loop = register(singleIteration(pr));
        LoopView end = loop.converges();

        assertThat(end.worker()).isEqualTo("model");
        assertThat(end.needsYou()).isZero();
        assertThat(pr.file("fare.sh")).isEqualTo("echo $(($1 / 2))\n");
        assertThat(onlyReplyTo(pr, "a third")).contains(pr.head(), "It is right now.", "sh test.sh");
        ScriptedModel.Request judged = model.lastRequest(TRIAGE);
        assertThat(judged.body().path("model").asString()).isEqualTo("judge");
        assertThat(judged.tools()).containsExactly("glob", "grep", "view");
        assertThat(judged.toolResults()).containsExactly("1\techo $(($1 / 3))\n");
        assertThat(model.lastRequest(FIX).toolResults())
                .filteredOn(result -> !result.startsWith("Edited"))
                .satisfiesExactly(
                        result -> assertThat(result).contains("changed no file"),
                        result -> assertThat(result).startsWith("FAILED").contains("A child pays 1.", "2 runs left"),
                        result -> assertThat(result).startsWith("PASSED"),
                        result -> assertThat(result).contains("0 runs left"),
                        result -> assertThat(result).contains("used all 3 runs"));
        assertThat(rig.count("build_log WHERE subject = 'CHANGE' AND loop_id = " + loop.id()))
                .as("one build for each tree")
                .isEqualTo(2);
    }

    @Test
    void anOutageInTheMiddleOfARoundBlocksTheLoopAndNoFinishedTaskIsRepeated() {
        useModel(ProviderFormat.ANTHROPIC);
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        var isDown = new AtomicBoolean(true);
        // Once the provider has asked for a pause, no fixer sends another request.
        var otherFixerIsFinishing = new CompletableFuture<Void>();
        model.on(FIX, edits("a.txt", "line 1\n", "one\n"), request -> {
            otherFixerIsFinishing.complete(null);
            return ALL_ARE_FIXED.reply(request);
        });
        model.on(
                "A leak.\n\nWhy it is to be fixed",
                request -> {
                    otherFixerIsFinishing
                            .orTimeout(LoopHandle.TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                            .join();
                    return edits("b.txt", "line 1\n", "line 1\nclosed\n").reply(request);
                },
                either(request -> isDown.get(), fails(ProviderFault.OVERLOADED, Duration.ofMinutes(3)), ALL_ARE_FIXED));

        var loop = register(singleIteration(pr));
        LoopView blocked = loop.reaches(LoopState.BLOCKED);

        assertThat(blocked.reason()).contains("The worker is unavailable.", "down or overloaded");
        assertThat(blocked.warnings()).anyMatch(warning -> warning.contains("Status 529"));
        assertThat(statusComment(pr)).doesNotContain("Status 529");
        assertThat(pr.threads())
                .allSatisfy(thread -> assertThat(thread.ourReplies()).isEmpty());
        assertThat(pr.commits()).hasSize(1);

        isDown.set(false);
        rig.clock.advance(Duration.ofMinutes(3));

        assertThat(loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED)
                        .needsYou())
                .isZero();
        assertThat(pr.file("a.txt")).startsWith("one\n");
        assertThat(pr.file("b.txt")).startsWith("line 1\nclosed\nline 2\n");
        assertThat(model.requests(TRIAGE)).hasSize(1);
        assertThat(model.requests("Off by one.\n\nWhy it is to be fixed")).hasSize(2);
        assertThat(model.lastRequest(FIX).tools())
                .as("a repository without verify commands")
                .contains("edit")
                .doesNotContain("verify");
    }

    @Test
    void theTokenCapStopsAConversationAndTheOtherFixersEditIsKept() {
        useModel(ProviderFormat.OPENAI);
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        model.on(FIX, edits("a.txt", "line 1\n", "one\n"), ALL_ARE_FIXED);
        model.on(
                "A leak.\n\nWhy it is to be fixed",
                request -> {
                    LoopHandle.eventually(
                            () -> assertThat(rig.count("fixer_result")).isOne());
                    rig.sql("UPDATE model_usage SET unpriced_tokens = 20000000 WHERE task = 'triage'");
                    return edits("b.txt", "line 1\n", "line 1\nclosed\n").reply(request);
                },
                ALL_ARE_FIXED);

        var loop = register(singleIteration(pr));

        assertThat(loop.handsOff()).contains("20,000,000 (reviewloop.spend.tokens-per-loop)");
        LoopView stopped = loop.current();
        assertThat(stopped.cause()).isEqualTo("model_token_cap");
        assertThat(stopped.needsYou()).isZero();
        assertThat(stopped.spend().model())
                .extracting(ModelUsage::runs, ModelUsage::unreportedRuns, ModelUsage::dollars)
                .containsExactly(3L, 0L, null);
        assertThat(statusComment(pr)).contains("No price is known");
        assertThat(model.requests("A leak.\n\nWhy it is to be fixed")).hasSize(1);

        loop.resume().converges();

        assertThat(pr.file("b.txt")).contains("closed");
        assertThat(model.requests(TRIAGE)).hasSize(1);
        assertThat(model.requests("Off by one.\n\nWhy it is to be fixed")).hasSize(2);
    }

    @Test
    void aFallbackFinishesTheRoundWithoutThePartialEditsAndTheModelIsUsedAgainLater() throws Exception {
        rig.changeSettings(Stream.concat(
                        model.settings(ProviderFormat.OPENAI).stream(), Stream.of("reviewloop.worker.fallback=command"))
                .toArray(String[]::new));
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        model.on(FIX, edits("c.txt", "line 1\n", "half done\n"), fails(ProviderFault.NO_CREDIT, null));
        pr.worker().fixes("Off by one", "Done.", task -> task.write("a.txt", "one\n"));

        var loop = register(singleIteration(pr));
        LoopView end = loop.converges();

        assertThat(end.warnings()).anyMatch(warning -> warning.contains("tasks go to the fallback worker command"));
        assertThat(pr.file("a.txt")).isEqualTo("one\n");
        assertThat(pr.file("c.txt")).startsWith("line 1\n");
        assertThat(loop.finding("Off by one").decidedBy()).isEqualTo(new Attribution("model", "scripted", false));
        assertThat(loop.finding("Off by one").fixedBy()).isEqualTo(new Attribution("command", null, true));
        assertThat(textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), ".finding"))
                .contains("Decided by the model worker with scripted.", "Fixed by the command worker, as a fallback.");
        assertThat(rig.api()
                        .get("/api/v1/labelled-comments")
                        .json()
                        .at("/items/0/decidedBy/model")
                        .asString())
                .isEqualTo("scripted");

        assertThat(rig.api()
                        .get("/api/v1/loops/%d/model-usage".formatted(loop.id()))
                        .json()
                        .findValuesAsString("worker"))
                .contains("model", "command");

        rig.clock.advance(Duration.ofMinutes(1));
        model.on(
                TRIAGE,
                answerEach(
                        "decisions",
                        Map.of("action", "ESCALATE", "rule", "escalate.design", "rationale", "It is public.")));
        var next = pullRequest();
        next.copilot().submit(CopilotScript.findings(on("b.txt", 1, "A leak.")));
        var later = register(singleIteration(next));

        assertThat(later.converges().warnings()).noneMatch(warning -> warning.contains("fallback"));
        assertThat(later.finding("A leak").decidedBy()).isEqualTo(new Attribution("model", "scripted", false));
    }

    @Test
    void aHeldCallBlocksTheFixUntilAPersonGrantsIt() throws Exception {
        useModel(ProviderFormat.OPENAI);
        var pr = repository(Map.of(".env", "PORT=8\n")).openPullRequest("Add a port", Map.of("a.txt", "a\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "The port is wrong.")));
        model.on(FIX, edits(".env", "8", "9"), ALL_ARE_FIXED);

        var loop = register(singleIteration(pr));

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        String id = rig.bean(GuardService.class)
                .listHeldByLoop(Requester.OPERATOR, loop.id(), 1)
                .get(0)
                .id();
        assertThat(loop.finding("port").rationale()).contains("grant the decision " + id);

        dashboardClient().signedIn().submit("/guard/decisions/" + id + "/grant", "");
        rig.api().post("/api/v1/findings/" + loop.finding("port").id() + "/decision", Map.of("action", "FIX"));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(pr.file(".env")).isEqualTo("PORT=9\n");
    }
}
