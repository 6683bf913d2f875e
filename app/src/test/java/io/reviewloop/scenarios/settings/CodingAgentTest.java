package io.reviewloop.scenarios.settings;

import static io.reviewloop.sandbox.FakeCodingAgent.edits;
import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.codingagent.CodingAgentSettings;
import io.reviewloop.loop.codingagent.CodingAgentTaskDispatcher;
import io.reviewloop.loop.codingagent.CodingAgentTaskTracker;
import io.reviewloop.loop.codingagent.CodingAgentWorker;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.WorkSlotLimiter;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.sandbox.CodingAgentEndpoint;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeCodingAgent;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.TestThreads;
import io.reviewloop.worker.LoopStep;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.external.ExternalTask;
import io.reviewloop.worker.rules.NoModelWorker;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CodingAgentTest extends ScenarioTestBase {
    private static final String LINES = SampleData.numberedLines(40);
    private static final String FIXED = LINES.replace("line 1\n", "line 0\n");
    private static final Function<String, Map<String, String>> FIX = edits(Map.of("a.txt", FIXED), "COMPLETE");

    private static final Decision BY_PERSON = new Decision(Action.FIX, BuiltInRule.PERSON.id(), "Count from zero.");

    private FakePullRequest pr;
    private FakeCodingAgent agent;

    @Override
    protected List<String> settings() {
        // A task needs three sweeps, and a sweep follows every fourth polling interval.
        return List.of("reviewloop.worker.kind=coding-agent", "reviewloop.poll.interval=25ms");
    }

    private void open(FakePullRequest opened) {
        pr = opened;
        agent = github.codingAgent(pr.repository());
    }

    private void assertNoScratchBranchRemains() {
        eventually(() -> assertThat(agent.branches()).containsExactly("feature/1", "main"));
    }

    @Test
    void aRoundGivesOneCommitDespiteALostResponseAndOneFailedBuild() {
        open(pullRequestWithRules("verify: \"! grep broken b.txt\"\n"));
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak."), on("c.txt", 1, "A race.")));
        agent.will(
                edits(Map.of("a.txt", FIXED, "b.txt", "broken\n", "c.txt", FIXED), "COMPLETE", "COMPLETE", "COMPLETE"));
        agent.willEnd("idle", null, edits(Map.of("a.txt", FIXED, "b.txt", FIXED), "COMPLETE", "PARTIAL", "COMPLETE"));
        github.faults().once(CodingAgentEndpoint.START, FaultInjector.Fault.RESET_AFTER_EFFECT);

        LoopView end = register(pr).converges();

        assertThat(agent.prompts())
                .hasSize(2)
                .allSatisfy(prompt -> assertThat(prompt).contains("Off by one.", "A leak.", "A race."));
        assertThat(agent.prompts().get(1)).contains("    ! grep broken b.txt", "failed verification", "+broken");
        assertThat(pr.commits())
                .extracting(FakePullRequest.Commit::author)
                .containsExactly("Author", FakeAccount.TOKEN_OWNER.login());
        assertThat(pr.file("a.txt")).isEqualTo(FIXED);
        assertThat(onlyReplyTo(pr, "Off by one")).startsWith("Fixed in").contains("Reported COMPLETE.");
        assertThat(onlyReplyTo(pr, "A leak")).startsWith("Partly fixed in");
        assertThat(onlyReplyTo(pr, "A race")).contains("its diff does not show");
        assertThat(end.needsYou()).isEqualTo(2);
        assertNoScratchBranchRemains();
    }

    @Test
    void waitingForTheAgentHoldsNoSlotAndSurvivesARestart() {
        open(pullRequest());
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        agent.will(FIX);
        agent.hold(true);
        LoopHandle loop = register(pr);

        loop.until(view -> view.reason().startsWith("Waiting for Copilot's coding agent"));
        rig.runUntilItWaits(loop);
        assertThat(rig.bean(WorkSlotLimiter.class).busy()).isZero();
        rig.stop();
        rig.start();
        agent.hold(false);

        loop.converges();
        assertThat(pr.file("a.txt")).isEqualTo(FIXED);
        assertThat(agent.prompts()).hasSize(1);
    }

    @Test
    void aTokenThatMayNotStartTasksHandsOffAndAStoppedLoopsTaskIsCleanedUp() {
        open(pullRequest());
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        github.faults().once(CodingAgentEndpoint.START, FaultInjector.Fault.FORBIDDEN);
        LoopHandle loop = register(pr);
        assertThat(loop.handsOff()).contains("not started", "access to Agent tasks", "Then resume.");
        assertThat(agent.branches()).containsExactly("feature/1", "main");

        agent.will(FIX);
        agent.hold(true);
        loop.resume();
        eventually(() -> assertThat(agent.states()).containsExactly("in_progress"));
        loop.act("stop");
        agent.hold(false);

        assertNoScratchBranchRemains();
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void neitherAskingAgainNorAMovedHeadStartsASecondTask() throws Exception {
        WorkerHarness harness = new WorkerHarness(Mode.AUTO);
        agent.will(FIX);
        agent.hold(true);
        assertThat(harness.askForFix().pending()).isPresent();
        eventually(() -> assertThat(agent.states()).containsExactly("in_progress"));
        assertThat(harness.askForFix().pending()).isPresent();
        agent.hold(false);
        assertNoScratchBranchRemains();

        pr.push(Map.of("b.txt", "the author's\n"));

        assertThat(harness.fix().status()).isEqualTo(FindingFixResult.Status.COMPLETE);
        assertThat(harness.changed).containsExactly("a.txt");
        assertThat(agent.prompts()).singleElement().asString().contains("Follow their instruction: Count from zero.");
    }

    @Test
    void aConflictingPushCostsOneMoreTaskWhichIsReusedAfterAnUnrelatedPushAResumeAndAnUpgrade() throws Exception {
        WorkerHarness harness = new WorkerHarness(Mode.AUTO);
        agent.will(FIX);
        agent.will(FIX);
        harness.fix();

        pr.push(Map.of("a.txt", LINES.replace("line 1\n", "the author's\n")));
        harness.fix();
        pr.push(Map.of("b.txt", "the author's\n"));

        assertThat(harness.fix().status()).isEqualTo(FindingFixResult.Status.COMPLETE);
        assertThat(agent.prompts()).hasSize(2);

        // The last release stored the task under another key.
        rig.sql("""
        UPDATE errand SET used_in_run = NULL, work = left(md5(left(md5('[1 1 Off by one.]'), 16) || ' on %s'), 16)
        WHERE loop_id = %d AND work <> left(md5('[1 1 Off by one.]'), 16)""".formatted(harness.tree, harness.loop.id()));
        rig.sql("UPDATE loop SET run = run + 1 WHERE id = " + harness.loop.id());

        assertThat(harness.fix().status()).isEqualTo(FindingFixResult.Status.COMPLETE);
        assertThat(agent.prompts()).hasSize(2);
    }

    @Test
    void aPushToTheFixedFileDoesNotPayAgainForRepairingAFailedBuild() {
        open(pullRequestWithRules("verify: \"! grep broken a.txt\"\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        agent.will(edits(Map.of("a.txt", LINES.replace("line 1\n", "broken\n")), "COMPLETE"));
        agent.will(FIX);
        var starts = new AtomicInteger();
        github.faults().before(CodingAgentEndpoint.START, new Runnable() {
            @Override
            public void run() {
                if (starts.incrementAndGet() == 1) {
                    github.faults().before(CodingAgentEndpoint.START, this);
                } else if (starts.get() == 2) {
                    pr.push(Map.of("a.txt", LINES + "the author's\n"));
                }
            }
        });

        register(pr).converges();

        assertThat(pr.file("a.txt")).isEqualTo(FIXED + "the author's\n");
        assertThat(agent.prompts()).hasSize(2);
    }

    @Test
    void aTaskThatOutlivesItsDeadlineFailsAndWhatItPushesLaterIsRemoved() {
        WorkerHarness harness = new WorkerHarness(Mode.AUTO);
        agent.will(FIX);
        agent.hold(true);
        CompletableFuture<String> failure =
                CompletableFuture.supplyAsync(harness::failure, TestThreads.THREAD_PER_TASK);
        eventually(() -> assertThat(agent.states()).containsExactly("in_progress"));

        harness.clock.advance(Duration.ofHours(1));

        assertThat(failure)
                .succeedsWithin(LoopHandle.TIMEOUT)
                .asString()
                .contains("longer than 60 minutes (reviewloop.coding-agent.timeout)");
        assertNoScratchBranchRemains();
        agent.hold(false);
        eventually(() -> assertThat(agent.states()).containsExactly("completed"));
        assertNoScratchBranchRemains();
    }

    @Test
    void aTaskStartThatGotNoResponseIsNotRepeated() {
        WorkerHarness harness = new WorkerHarness(Mode.AUTO);
        github.faults().once(CodingAgentEndpoint.START, FaultInjector.Fault.BAD_GATEWAY);
        github.faults().before(CodingAgentEndpoint.START, () -> harness.clock.advance(Duration.ofMinutes(10)));

        assertThat(List.of(harness.failure(), harness.failure()))
                .allMatch(why -> why.contains("not started again unasked"));
        assertThat(agent.prompts()).isEmpty();
        assertNoScratchBranchRemains();
    }

    @Test
    void aFailedTaskGetsOneRetryAndACancelledOneNone() {
        open(pullRequest());
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        agent.willEnd("failed", "The runner was lost", FIX);
        agent.willEnd("failed", "The runner was lost", FIX);
        LoopHandle loop = register(pr);

        assertThat(loop.handsOff()).contains("The fixer failed twice. The coding agent's task failed.");
        assertThat(loop.current().warnings()).anyMatch(warning -> warning.contains("The runner was lost"));
        assertThat(statusComment(pr)).doesNotContain("runner");
        assertThat(agent.prompts()).hasSize(2);

        agent.willEnd("cancelled", null, FIX);
        assertThat(loop.resume().handsOff()).contains("cancelled on GitHub");
        assertThat(agent.prompts()).hasSize(3);
        assertThat(pr.commits()).hasSize(1);
        assertThat(pr.thread("Off by one").ourReplies()).isEmpty();
        assertNoScratchBranchRemains();
    }

    @Test
    void nothingIsPushedForADryRunAForkOrASuggestionChosenByTheRulesWorker() throws Exception {
        needsBubblewrap();
        var pushed = new AtomicBoolean();
        github.faults().before(FaultInjector.PUSH, () -> pushed.set(true));
        WorkerHarness harness = new WorkerHarness(Mode.DRY_RUN);
        assertThat(harness.fix().summary()).startsWith("A dry run writes nothing");

        rig.sql("UPDATE loop SET mode = 'AUTO' WHERE id = " + harness.loop.id());
        var typo = new Decision(Action.FIX, "fix.local", "A typo.");
        assertThat(harness.fix("```suggestion\nline 0\n```", typo).summary()).contains("no longer fits");

        assertThat(new WorkerHarness(
                                Mode.AUTO,
                                repository(Map.of("README.md", ""))
                                        .openFromFork("Theirs", Map.of("a.txt", "a\n"), true))
                        .fix()
                        .summary())
                .contains("this fork's code");

        assertThat(pushed).isFalse();
        assertThat(agent.prompts()).isEmpty();
        assertThat(harness.worker.warnings())
                .anyMatch(warning -> warning.contains("decide to FIX go to the coding agent"));
    }

    /**
     * Calls the coding agent worker directly with a manually decided fix. The worker wraps the rules worker and has its
     * own clock.
     */
    private final class WorkerHarness {
        final TestClock clock = new TestClock();
        final Worker worker;
        final Loop loop;
        List<String> changed = List.of();
        String tree = "";

        WorkerHarness(Mode mode) {
            this(mode, pullRequest());
        }

        WorkerHarness(Mode mode, FakePullRequest subject) {
            open(subject);
            clock.advance(Duration.between(clock.instant(), rig.clock.instant()));
            CodingAgentTaskDispatcher shared = rig.bean(CodingAgentTaskDispatcher.class);
            worker = new CodingAgentWorker(
                    new NoModelWorker(""),
                    new CodingAgentTaskDispatcher(
                            shared.tasks(),
                            shared.settings(),
                            shared.agentTasks(),
                            shared.mirrors(),
                            shared.committer(),
                            clock),
                    new CodingAgentTaskTracker(
                            shared.tasks(),
                            shared.agentTasks(),
                            shared.mirrors(),
                            rig.bean(PassScheduler.class),
                            new CodingAgentSettings(Duration.ofHours(1), "", ""),
                            clock),
                    rig.bean(LoopStore.class));
            pr.copilot().will(new CopilotScript.Silence(true));
            register(pr).awaitsReview(0);
            loop = rig.bean(LoopStore.class).lock(pullRequestNow());
            rig.sql("UPDATE loop SET mode = '%s' WHERE id = %d".formatted(mode, loop.id()));
        }

        private PullRequest pullRequestNow() {
            return rig.bean(GitHubClient.class).snapshot(new NodeId(pr.id())).pullRequest();
        }

        FindingFixResult fix() throws Worker.TaskFailedException {
            return fix("Off by one.", BY_PERSON);
        }

        FindingFixResult fix(String comment, Decision decision) throws Worker.TaskFailedException {
            return LoopHandle.awaitWithTimeout()
                    .until(
                            () -> askForFix(comment, decision),
                            result -> result.pending().isEmpty())
                    .orElseThrow()
                    .get(0);
        }

        WorkerResult<List<FindingFixResult>> askForFix() {
            return askForFix("Off by one.", BY_PERSON);
        }

        private WorkerResult<List<FindingFixResult>> askForFix(String comment, Decision decision) {
            PullRequest now = pullRequestNow();
            var step = new LoopStep(loop.id(), now, ExternalTask.Kind.FIX, List.of(), false, Runnable::run);
            Optional<PendingTask> pending = worker.beforeStep(step);
            if (pending.isPresent()) {
                return new WorkerResult.Pending<>(pending.get());
            }
            var finding = new Finding(
                    1,
                    new Finding.Remark(
                            Finding.Source.THREAD, "thread", null, 1, "a.txt", 1, comment, "url", "Copilot", ""),
                    Finding.ThreadState.OPEN,
                    new Finding.PriorState(1, true, false, "", null, false, false),
                    decision,
                    null,
                    null);
            GitMirror mirror = rig.bean(GitMirrorManager.class).of(now.ref());
            try (Worktree worktree = mirror.checkOut(
                    mirror.remote().fork(now.head().repository()).fetch(now.headBranch()))) {
                tree = worktree.captureTree().value();
                var taskContext = new Worker.TaskContext(
                        now,
                        RepositorySettings.DEFAULTS,
                        List.of(),
                        RepositoryInstructions.NONE,
                        List.of(),
                        true,
                        ModelSpend.UNCOUNTED,
                        null,
                        null,
                        step,
                        "");
                WorkerResult<List<FindingFixResult>> results =
                        worker.fix(taskContext, List.of(new Worker.Assignment(finding, null)), null, worktree);
                changed = mirror.stats(now.headOid(), worktree.captureTree()).stream()
                        .map(FileStat::path)
                        .toList();
                return results;
            }
        }

        String failure() {
            return assertThrows(Worker.TaskFailedException.class, this::fix).getMessage();
        }
    }
}
