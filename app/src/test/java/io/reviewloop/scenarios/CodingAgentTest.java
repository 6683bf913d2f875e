package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.FakeAgent.edits;
import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.agent.CodingAgentWorker;
import io.reviewloop.agent.Dispatcher;
import io.reviewloop.agent.Follower;
import io.reviewloop.github.GitHub;
import io.reviewloop.ledger.Loops;
import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.AgentEndpoint;
import io.reviewloop.sandbox.FakeAgent;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Samples;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.Threads;
import io.reviewloop.worker.Instructions;
import io.reviewloop.worker.RulesWorker;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.Worktree;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CodingAgentTest extends Scenario {
    private static final String LINES = Samples.numberedLines(40);
    private static final String FIXED = LINES.replace("line 1\n", "line 0\n");
    private static final Function<String, Map<String, String>> FIX = edits(Map.of("a.txt", FIXED), "COMPLETE");

    private FakePullRequest pr;
    private FakeAgent agent;

    @Override
    List<String> settings() {
        return List.of("reviewloop.worker.kind=coding-agent");
    }

    private void open(FakePullRequest opened) {
        pr = opened;
        agent = github.codingAgent(pr.repository());
    }

    private void leavesNoBranch() {
        eventually(() -> assertThat(agent.branches()).containsExactly("feature/1", "main"));
    }

    @Test
    void aRoundIsOneTaskAndOneCommitThoughAnAnswerIsLostAndTheBuildFailsOnce() {
        open(pullRequestWithRules("verify: \"! grep broken b.txt\"\n"));
        pr.copilot()
                .submit(Script.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak."), on("c.txt", 1, "A race.")));
        agent.will(
                edits(Map.of("a.txt", FIXED, "b.txt", "broken\n", "c.txt", FIXED), "COMPLETE", "COMPLETE", "COMPLETE"));
        agent.willEnd("idle", null, edits(Map.of("a.txt", FIXED, "b.txt", FIXED), "COMPLETE", "PARTIAL", "COMPLETE"));
        github.faults().once(AgentEndpoint.START, Faults.Fault.RESET_AFTER_EFFECT);

        LoopView end = register(pr).converges();

        assertThat(agent.prompts())
                .hasSize(2)
                .allSatisfy(prompt -> assertThat(prompt).contains("Off by one.", "A leak.", "A race."));
        assertThat(agent.prompts().get(1)).contains("    ! grep broken b.txt", "failed verification", "+broken");
        assertThat(pr.commits())
                .extracting(FakePullRequest.Commit::author)
                .containsExactly("Author", Account.TOKEN_OWNER.login());
        assertThat(pr.file("a.txt")).isEqualTo(FIXED);
        assertThat(theReply(pr, "Off by one")).startsWith("Fixed in").contains("Reported COMPLETE.");
        assertThat(theReply(pr, "A leak")).startsWith("Partly fixed in");
        assertThat(theReply(pr, "A race")).contains("its diff does not show");
        assertThat(end.needsYou()).isEqualTo(2);
        leavesNoBranch();
    }

    @Test
    void aTokenThatMayNotStartTasksHandsOffAndAStoppedLoopsTaskIsClearedAway() {
        open(pullRequest());
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().once(AgentEndpoint.START, Faults.Fault.FORBIDDEN);
        LoopHandle loop = register(pr);
        assertThat(loop.handsOff()).contains("not started", "access to Agent tasks", "Then resume.");
        assertThat(agent.branches()).containsExactly("feature/1", "main");

        agent.will(FIX);
        agent.hold(true);
        loop.resume();
        eventually(() -> assertThat(agent.states()).containsExactly("in_progress"));
        loop.act("stop");
        agent.hold(false);

        leavesNoBranch();
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void neitherACancellationNorAMovedHeadCostsASecondTask() throws Exception {
        Bench bench = new Bench(Mode.AUTO);
        agent.will(FIX);
        agent.hold(true);
        var interrupted = new FutureTask<FixResult>(bench::fix);
        var thread = new Thread(interrupted);
        thread.start();
        eventually(() -> assertThat(agent.states()).containsExactly("in_progress"));
        thread.interrupt();
        assertThatThrownBy(() -> interrupted.get(LoopHandle.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .hasCauseInstanceOf(CancellationException.class);
        agent.hold(false);
        leavesNoBranch();

        pr.push(Map.of("b.txt", "the author's\n"));

        assertThat(bench.fix().status()).isEqualTo(FixResult.Status.COMPLETE);
        assertThat(bench.changed).containsExactly("a.txt");
        assertThat(agent.prompts()).singleElement().asString().contains("Follow their instruction: Count from zero.");
    }

    @Test
    void aTaskThatOutlivesItsDeadlineFailsAndWhatItPushesLaterIsRemoved() {
        Bench bench = new Bench(Mode.AUTO);
        agent.will(FIX);
        agent.hold(true);
        CompletableFuture<String> failure = CompletableFuture.supplyAsync(bench::failure, Threads.OWN);
        eventually(() -> assertThat(agent.states()).containsExactly("in_progress"));

        bench.clock.advance(Duration.ofHours(1));

        assertThat(failure)
                .succeedsWithin(LoopHandle.PATIENCE)
                .asString()
                .contains("longer than 60 minutes (reviewloop.coding-agent.timeout)");
        leavesNoBranch();
        agent.hold(false);
        eventually(() -> assertThat(agent.states()).containsExactly("completed"));
        leavesNoBranch();
    }

    @Test
    void aStartThatWasNeverAnsweredIsNotRepeated() {
        Bench bench = new Bench(Mode.AUTO);
        github.faults().once(AgentEndpoint.START, Faults.Fault.BAD_GATEWAY);
        github.faults().before(AgentEndpoint.START, () -> bench.clock.advance(Duration.ofMinutes(10)));

        assertThat(List.of(bench.failure(), bench.failure()))
                .allMatch(why -> why.contains("not started again unasked"));
        assertThat(agent.prompts()).isEmpty();
        leavesNoBranch();
    }

    @Test
    void aFailedTaskGetsOneRetryAndACancelledOneNone() {
        open(pullRequest());
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        agent.willEnd("failed", "The runner was lost", FIX);
        agent.willEnd("failed", "The runner was lost", FIX);
        LoopHandle loop = register(pr);

        assertThat(loop.handsOff()).contains("The fixer failed twice. The coding agent's task failed.");
        assertThat(loop.now().warnings()).anyMatch(warning -> warning.contains("The runner was lost"));
        assertThat(statusComment(pr)).doesNotContain("runner");
        assertThat(agent.prompts()).hasSize(2);

        agent.willEnd("cancelled", null, FIX);
        assertThat(loop.resume().handsOff()).contains("cancelled on GitHub");
        assertThat(agent.prompts()).hasSize(3);
        assertThat(pr.commits()).hasSize(1);
        assertThat(pr.thread("Off by one").ourReplies()).isEmpty();
        leavesNoBranch();
    }

    @Test
    void nothingIsPushedForADryRunAForkOrASuggestionThatTheRulesChose() throws Exception {
        needsBubblewrap();
        var pushed = new AtomicBoolean();
        github.faults().before(Faults.PUSH, () -> pushed.set(true));
        Bench bench = new Bench(Mode.DRY_RUN);
        assertThat(bench.fix().summary()).startsWith("A dry run writes nothing");

        rig.sql("UPDATE loop SET mode = 'AUTO' WHERE id = " + bench.loop.id());
        var typo = new Decision(Action.FIX, "fix.local", "A typo.");
        assertThat(bench.fix("```suggestion\nline 0\n```", typo).summary()).contains("no longer fits");

        assertThat(new Bench(
                                Mode.AUTO,
                                repository(Map.of("README.md", ""))
                                        .openFromFork("Theirs", Map.of("a.txt", "a\n"), true))
                        .fix()
                        .summary())
                .contains("this fork's code");

        assertThat(pushed).isFalse();
        assertThat(agent.prompts()).isEmpty();
        assertThat(bench.worker.warnings())
                .anyMatch(warning -> warning.contains("decide to FIX go to the coding agent"));
    }

    /** The worker by itself, around the rules worker and with a clock of its own, asked for a fix that a person wants. */
    private final class Bench {
        final TestClock clock = new TestClock();
        final Worker worker;
        final Loop loop;
        List<String> changed = List.of();

        Bench(Mode mode) {
            this(mode, pullRequest());
        }

        Bench(Mode mode, FakePullRequest subject) {
            open(subject);
            clock.advance(Duration.between(clock.instant(), rig.clock.instant()));
            Dispatcher shared = rig.bean(Dispatcher.class);
            worker = new CodingAgentWorker(
                    new RulesWorker(""),
                    new Dispatcher(
                            shared.tasks(),
                            shared.choices(),
                            shared.errands(),
                            shared.mirrors(),
                            shared.committer(),
                            clock),
                    new Follower(shared.tasks(), shared.errands(), shared.mirrors(), Duration.ofHours(1), clock),
                    rig.bean(Loops.class),
                    Duration.ofMillis(10));
            pr.copilot().will(new Script.Silence(true));
            register(pr).awaitsReview(0);
            loop = rig.bean(Loops.class).lock(pullRequestNow());
            rig.sql("UPDATE loop SET mode = '%s' WHERE id = %d".formatted(mode, loop.id()));
        }

        private PullRequest pullRequestNow() {
            return rig.bean(GitHub.class).snapshot(new NodeId(pr.id())).pullRequest();
        }

        FixResult fix() throws Worker.Failure {
            return fix("Off by one.", new Decision(Action.FIX, Rail.PERSON.id(), "Count from zero."));
        }

        FixResult fix(String comment, Decision decision) throws Worker.Failure {
            PullRequest now = pullRequestNow();
            var finding = new Finding(
                    1,
                    new Finding.Remark(
                            Finding.Source.THREAD, "thread", null, 1, "a.txt", 1, comment, "url", "Copilot", ""),
                    Finding.Standing.OPEN,
                    new Finding.Past(1, true, false, "", null, false, false),
                    decision,
                    null,
                    null);
            Mirror mirror = rig.bean(Mirrors.class).of(now.ref());
            try (Worktree worktree = mirror.checkOut(
                    mirror.remote().fork(now.head().repository()).fetch(now.headBranch()))) {
                var brief =
                        new Worker.Brief(now, RepositoryRules.DEFAULTS, List.of(), Instructions.NONE, List.of(), true);
                List<FixResult> results =
                        worker.fix(brief, List.of(new Worker.Assignment(finding, null)), null, worktree);
                changed = mirror.stats(now.headOid(), worktree.capture()).stream()
                        .map(FileStat::path)
                        .toList();
                return results.get(0);
            }
        }

        String failure() {
            return assertThrows(Worker.Failure.class, this::fix).getMessage();
        }
    }
}
