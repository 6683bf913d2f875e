package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.guard.audit.AuditRecordSealer;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestTerminal;
import io.reviewloop.testing.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Tests the guard as a hook in a user's own Copilot CLI, and the audit record. */
class GuardScenarioTest extends ScenarioTestBase {
    @TempDir
    Path folder;

    private TestTerminal terminal() {
        return terminalIn(folder);
    }

    private String hook(String line) {
        return hook(folder, line);
    }

    private String hook(Path cwd, String line) {
        return terminal()
                .start("guard", "hook")
                .types(JsonMapper.shared()
                        .writeValueAsString(
                                Map.of("cwd", cwd.toString(), "toolName", "bash", "toolArgs", Map.of("command", line))))
                .exits(0)
                .out();
    }

    /** Creates the minimal checkout that git needs to report this repository as its origin. */
    private Path checkoutOf(String repository) throws IOException {
        Path git = folder.resolve("checkout/.git");
        Files.createDirectories(git.resolve("objects"));
        Files.createDirectories(git.resolve("refs"));
        Files.writeString(git.resolve("HEAD"), "ref: refs/heads/topic\n");
        Files.writeString(
                git.resolve("config"),
                "[remote \"origin\"]\nurl = https://example.invalid/%s.git\n".formatted(repository));
        return git.getParent();
    }

    @Test
    void aGrantCoversOneCallAndExpiresAndRepeatedDenialsLeadToQuarantine() throws Exception {
        assertThat(hook("ls")).isEmpty();
        String id = hook("gh pr merge 1").replaceFirst("(?s).*decision (g-\\w+).*", "$1");
        assertThat(hook("gh pr merge 1")).contains("\"deny\"", "rule merge", id);
        assertThat(dashboardClient().signedIn().open("/").body()).contains(id, "gh pr merge 1");

        terminal().run("guard", "grant", id, "--minutes=1").exits(0);
        assertThat(hook("gh pr merge 1")).isEmpty();
        assertThat(hook("gh pr merge 2")).contains("holds");
        rig.clock.advance(Duration.ofMinutes(1));
        assertThat(hook("gh pr merge 1")).contains("holds").doesNotContain(id);
        String again = terminal()
                .run("guard", "list", "--json")
                .json()
                .at("/held/0/id")
                .asString();
        assertThat(terminal().run("guard", "dismiss", again).exits(0).out()).contains("DISMISSED");

        Path checkout = checkoutOf("harbour/Pier");
        IntStream.range(0, 5)
                .forEach(each ->
                        assertThat(hook(checkout, "git push -f origin x")).contains("rule force-push"));
        assertThat(hook(checkout, "ls")).contains("rule quarantine", "repository harbour/pier");
        assertThat(hook("ls")).isEmpty();
        IntStream.range(5, 20)
                .forEach(each -> assertThat(hook("git push -f origin x")).contains("rule force-push"));
        assertThat(hook("ls")).contains("rule quarantine");
        terminal()
                .run("guard", "release", "--worker", "cli:" + System.getProperty("user.name"))
                .exits(0);
        assertThat(hook("ls")).isEmpty();

        assertThat(hook("GH_TOKEN=hunter2 deploy " + TestRig.API_TOKEN)).isEmpty();
        assertThat(terminal().run("audit", "export").exits(0).out())
                .contains("Quarantined the repository harbour/pier", "GH_TOKEN=*** deploy ***")
                .doesNotContain("hunter2", TestRig.API_TOKEN);

        assertThat(new TestTerminal(folder, folder)
                        .start("guard", "hook")
                        .types("{\"toolName\": \"view\"}")
                        .exits(0)
                        .out())
                .isEmpty();
    }

    @Test
    void aGrantCanBeListedAndWithdrawn() throws Exception {
        String id = hook("gh pr merge 7").replaceFirst("(?s).*decision (g-\\w+).*", "$1");
        terminal().run("guard", "withdraw", id).exits(1).awaitOutput("no grant in force");
        terminal().run("guard", "grant", id).exits(0);
        assertThat(terminal().run("guard", "list").exits(0).out()).contains(id + "  GRANTED until");
        var browser = dashboardClient().signedIn();
        assertThat(browser.open("/guard").body()).contains("Grants in force", id + "/withdraw");

        assertThat(terminal().run("guard", "withdraw", id).exits(0).out()).contains("WITHDRAWN");

        assertThat(hook("gh pr merge 7")).contains("holds").doesNotContain(id);
        assertThat(terminal().run("guard", "list").exits(0).out()).doesNotContain(id);
        assertThat(browser.open("/guard").body())
                .contains("Withdrew the grant for")
                .doesNotContain(id + "/withdraw");
    }

    @Test
    void aHeldCallIsNotifiedOnceAndNotificationsAreCappedPerHour() {
        var pr = pullRequest();
        var loop = register(pr);
        loop.converges();
        var caller = new ToolCaller("command", "/worktree", pr.repository().name(), new NodeId(pr.id()));
        IntConsumer merge = number -> rig.bean(ToolCallGuard.class)
                .check(
                        caller,
                        new ToolCall(
                                "bash",
                                "gh pr merge " + number,
                                "merge " + number,
                                List.of(List.of("gh", "pr", "merge")),
                                List.of(),
                                List.of(),
                                List.of()));
        String announced = "notification WHERE type = 'guard.held' AND loop_id = " + loop.id();

        IntStream.of(0, 0).forEach(merge);
        assertThat(rig.count(announced)).isOne();
        IntStream.range(1, 12).parallel().forEach(merge);
        assertThat(rig.count(announced)).isEqualTo(5);
        rig.clock.advance(Duration.ofHours(1));
        IntStream.of(0, 12).forEach(merge);
        assertThat(rig.count(announced)).isEqualTo(6);

        String outside = hook("gh pr merge 99").replaceFirst("(?s).*decision (g-\\w+).*", "$1");
        LoopHandle.eventually(() -> assertThat(rig.webhook.all())
                .map(WebhookReceiver.Received::body)
                .filteredOn(body -> body.contains("guard.held"))
                .anyMatch(body -> body.contains(outside))
                .anyMatch(body -> body.contains(pr.url()) && body.contains("\"limitReached\":true"))
                .noneMatch(body -> body.contains("gh pr merge")));
    }

    @Test
    void aQuarantineHandsOffAndTamperingWithTheAuditRecordIsDetected() throws Exception {
        var pr = pullRequest();
        String repository = pr.repository().name();
        terminal().run("guard", "quarantine", "--repository", repository).exits(0);
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);
        assertThat(loop.handsOff()).contains("is in quarantine", "guard release");
        terminal().run("guard", "release", "--repository", repository).exits(0);
        github.faults().once(FaultInjector.PUSH, FaultInjector.Fault.BAD_GATEWAY);
        pr.comment(teammate(), "/reviewloop resume");
        loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED);

        List<String> lines = terminal()
                .run("audit", "export", "--loop", loop.id())
                .exits(0)
                .out()
                .lines()
                .toList();
        assertThat(String.join("\n", lines))
                .contains(
                        "Registered",
                        "fix.defect",
                        "@teammate",
                        "Resumed the loop",
                        "Push: no answer",
                        "Push: done",
                        "Reply: done");
        verify(lines, all -> {}).exits(0).awaitOutput("Intact");
        verify(lines, all -> all.set(0, all.get(0).replace("Registered", "Stopped")))
                .exits(1)
                .awaitOutput("entry 1 was changed");
        verify(lines, all -> all.remove(1)).exits(1).awaitOutput("entry 2 is missing");
        verify(lines, all -> Collections.swap(all, 1, 2)).exits(1).awaitOutput("out of order");
        verify(lines, all -> all.remove(all.size() - 2)).exits(1).awaitOutput("as the closing entry shows");
        verify(lines, all -> all.remove(all.size() - 1)).exits(1).awaitOutput("cut short");

        terminal()
                .run("audit", "verify", "--against", Files.write(folder.resolve("earlier.jsonl"), lines))
                .exits(0);
        rig.sql("DELETE FROM record_entry WHERE chain <> 'seals'");
        rig.sql("DELETE FROM record_chain WHERE name <> 'seals'");
        assertThat(terminal().run("audit", "verify", "--json").exits(1).out())
                .containsPattern("loop-" + loop.id() + ": entries 1 to \\d+ are missing, as seal");
        rig.sql("TRUNCATE record_chain, record_entry");
        terminal().run("audit", "verify").exits(1).awaitOutput("seals: entr");
    }

    @ParameterizedTest
    @CsvSource({"0, entry 1 is missing", "2, entry 1 is not the one that seal"})
    void anEntryThatIsDeletedBeforeItIsSealedIsReported(int laterEntries, String fault) {
        AuditRecordStore auditRecords = rig.bean(AuditRecordStore.class);
        // Holding the sealer's lock keeps the scheduled seal from coming in between.
        synchronized (rig.bean(AuditRecordSealer.class)) {
            auditRecords.add(9999L, new AuditEvent(AuditEvent.Kind.PERSON, "@teammate", "Approved.", Map.of()));
            rig.sql("DELETE FROM record_entry WHERE chain = 'loop-9999'");
            rig.sql("DELETE FROM record_chain WHERE name = 'loop-9999'");
            for (int i = 0; i < laterEntries; i++) {
                auditRecords.add(9999L, new AuditEvent(AuditEvent.Kind.PERSON, "@teammate", "Paused.", Map.of()));
            }
        }

        terminal().run("audit", "verify").exits(1).awaitOutput("loop-9999: " + fault);
    }

    private TestTerminal.Run verify(List<String> lines, Consumer<List<String>> change) throws IOException {
        List<String> changed = new ArrayList<>(lines);
        change.accept(changed);
        return terminal().run("audit", "verify", Files.write(folder.resolve("export.jsonl"), changed));
    }
}
