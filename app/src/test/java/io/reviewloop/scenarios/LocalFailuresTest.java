package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.runtime.UnusedDataCleaner;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/** Tests failures on ReviewLoop's own side: a damaged mirror, unreadable database rows and a repository that hangs. */
class LocalFailuresTest extends ScenarioTestBase {
    private Path mirrorOf(FakePullRequest pr) {
        return rig.dataFolder().resolve("mirrors").resolve(pr.repository().name() + ".git");
    }

    private static void replace(Path file, String content) throws IOException {
        Files.delete(file);
        Files.writeString(file, content);
    }

    @Test
    void aDamagedMirrorIsFetchedAgain() throws IOException {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);

        FileSystemUtils.deleteRecursively(mirrorOf(pr).resolve("objects"));
        Files.createDirectory(mirrorOf(pr).resolve("objects"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
    }

    @Test
    void anOutageDoesNotUseUpTheRetriesForOtherFailuresAndLeavesNoPartialPack() throws IOException {
        var pr = pullRequest();
        github.faults().always(FaultInjector.FETCH, FaultInjector.Fault.BAD_GATEWAY);
        var loop = register(pr);
        loop.reaches(LoopState.BLOCKED);
        Path partialPack = Files.writeString(mirrorOf(pr).resolve("objects/pack/tmp_pack_cut"), "PACK");
        LoopHandle.eventually(() -> assertThat(partialPack).doesNotExist());
        LoopHandle.eventually(() -> assertThat(rig.count("loop WHERE failures >= 4 AND id = " + loop.id()))
                .isOne());

        replace(mirrorOf(pr).resolve("config"), "[[[");
        github.faults().clear();

        loop.converges();
    }

    @Test
    void aLoopWhoseOwnRowCannotBeReadIsHandedOff() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);

        rig.sql("UPDATE loop SET effort = 'NONSENSE', due_at = passed_at WHERE id = " + loop.id());
        pr.copilot().submit(CopilotScript.clean());

        LoopHandle.eventually(() -> assertThat(rig.count("loop WHERE state = 'HANDED_OFF' AND id = " + loop.id()))
                .isOne());
        rig.sql("UPDATE loop SET effort = NULL WHERE id = " + loop.id());
        assertThat(loop.current().reason()).contains("cannot be read");
        assertThat(notificationsUpTo(loop, "loop.handed_off")).containsExactly("loop.handed_off");
    }

    @Test
    void aBlobMissingFromTheMirrorIsAnErrorAndNotAnAbsentFile() throws IOException {
        String rules = "verify: exit 1\n";
        var pr = pullRequestWithRules(rules);
        GitMirror mirror =
                rig.bean(GitMirrorManager.class).of(PullRequestRef.parse(pr.url(), URI.create(github.url())));
        CommitId base = mirror.remote().fetch("main");
        assertThat(mirror.read(base, "no/such/file")).isEmpty();

        // This path is the id of the blob that holds the repository file above.
        Files.delete(mirrorOf(pr).resolve("objects/1d/d04a0f723904296ab44d6c5a1262dbe277627c"));

        assertThatThrownBy(() -> mirror.read(base, ".github/reviewloop.yml")).hasMessageContaining("cannot read");
        assertThatThrownBy(() -> mirror.filesIn(mirror.list(base), path -> true))
                .isInstanceOf(GitException.class);
    }

    @Test
    void aLoopWhoseRowsCannotBeReadIsHandedOffWhileTheOthersGoOn() {
        var poisoned = pullRequest();
        poisoned.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A matter of taste.")));
        poisoned.worker().judges("taste", "decline.style", "It is.");
        poisoned.copilot().will(new CopilotScript.Silence(true));
        var loop = register(poisoned);
        loop.awaitsReview(1);

        rig.sql("UPDATE finding SET source = 'NONSENSE' WHERE loop_id = " + loop.id());
        poisoned.copilot().submit(CopilotScript.clean());

        register(pullRequest()).converges();
        assertThat(loop.handsOff()).contains("unexpected", "5 times");
        assertThat(notificationsUpTo(loop, "loop.handed_off")).containsOnlyOnce("loop.handed_off");
        rig.sql("UPDATE finding SET source = 'THREAD' WHERE loop_id = " + loop.id());
        loop.resume().converges();
    }

    @Test
    void aRepositoryWhoseFetchHangsDoesNotTakeEveryThread() {
        var pausePoint = new PausePoint();
        github.faults().before(FaultInjector.FETCH, pausePoint::pauseHere);
        // Opens more pull requests than the service has threads.
        List<FakePullRequest> stuck =
                repository(Map.of("README.md", "# Ferry\n")).openPullRequests(33, Map.of("a.txt", "a\n"));
        stuck.forEach(pr -> pr.copilot().isAskedByAPerson());
        List<LoopHandle> loops = stuck.stream().map(this::register).toList();
        pausePoint.awaitReached();

        register(pullRequest()).converges();

        pausePoint.release();
        loops.forEach(loop -> loop.awaitsReview(0));
    }

    @Test
    void aRepositoryWhoseWorkHangsDoesNotTakeEveryWorkSlot() {
        var pausePoint = new PausePoint();
        var hanging = new AtomicInteger();
        List<FakePullRequest> stuck =
                repository(Map.of("README.md", "# Ferry\n")).openPullRequests(4, Map.of("a.txt", "a\n"));
        for (FakePullRequest pr : stuck) {
            pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
            pr.worker().judges("Rename", "decline.style", "The name is clear.");
            pr.worker().isUnavailableFor(task -> {
                hanging.incrementAndGet();
                pausePoint.pauseHere();
                return false;
            });
        }
        List<LoopHandle> loops =
                stuck.stream().map(pr -> register(singleIteration(pr))).toList();
        LoopHandle.eventually(() -> assertThat(hanging).hasValue(3));
        var other = pullRequest();
        other.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename that.")));
        other.worker().judges("Rename", "decline.style", "The name is clear.");

        assertThat(register(singleIteration(other)).converges().needsYou()).isZero();

        assertThat(hanging).hasValue(3);
        pausePoint.release();
        loops.forEach(LoopHandle::converges);
    }

    @Test
    void gitAndGitHubCannotBeCalledInsideATransaction() {
        var pr = pullRequest();
        var ref = PullRequestRef.parse(pr.url(), URI.create(github.url()));
        GitMirror mirror = rig.bean(GitMirrorManager.class).of(ref);
        var api = rig.bean(GitHubClientRegistry.class).clientFor(ref);
        LoopDatabase database = rig.bean(LoopDatabase.class);

        assertThatThrownBy(() -> database.inTransaction(() -> mirror.remote().fetch("main")))
                .hasMessageContaining("not allowed inside a database transaction");
        assertThatThrownBy(() -> database.inTransaction(() -> api.takeSnapshot(new NodeId(pr.id()))))
                .hasMessage("Calling GitHub is not allowed inside a database transaction");
    }

    @Test
    void aRepositoryOverTheLimitIsRefusedBeforeAnythingIsFetched() {
        var pr = pullRequest();
        pr.repository().growTo(10_000_001);

        ServiceRestClient.Response refusal = rig.api().post("/api/v1/loops", Map.of("pullRequest", pr.url()));

        assertThat(refusal.status()).isEqualTo(422);
        assertThat(refusal.detail()).contains("10,000,001 kB", "at most 10,000,000");
        assertThat(mirrorOf(pr)).doesNotExist();
    }

    @Test
    void aPullRequestThatOutgrowsTheLimitIsHandedOffWithoutBeingPagedThrough() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);
        stopMonitoring(loop.act("pause"));

        IntStream.rangeClosed(0, 5000).forEach(number -> pr.comment(teammate(), "Comment " + number));

        assertThat(loop.resume().handsOff()).contains("5,001 comments", "at most 5,000", "Open a new pull request");
    }

    @Test
    void oldLogsMirrorsAndWorktreesAreDeletedAndRecentOnesAreKept() throws IOException {
        var old = pullRequestWithRules("verify: echo built\n");
        var recent = pullRequestWithRules("verify: echo built\n");
        Stream.of(old, recent)
                .forEach(pr -> pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."))));
        List<LoopHandle> loops =
                Stream.of(old, recent).map(pr -> register(singleIteration(pr))).toList();
        loops.forEach(loop -> notificationsUpTo(loop, "loop.converged"));
        long oldId = loops.get(0).id();
        stopMonitoring(loops.get(0));

        rig.sql("UPDATE loop SET updated_at = '2020-01-01' WHERE id = " + oldId);
        rig.sql("UPDATE notification SET created_at = '2020-01-01' WHERE loop_id = " + oldId);
        LoopHandle.eventually(() -> assertThat(rig.count("qrtz_triggers WHERE trigger_name = '%d'".formatted(oldId)))
                .isZero());
        Path leftOver = Files.createDirectories(rig.dataFolder().resolve("worktrees/left-over"));
        for (Path path : List.of(mirrorOf(old), leftOver)) {
            Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(Duration.ofDays(15))));
        }
        String logs = "change WHERE verify_log LIKE '%%built%%' AND loop_id = %d";
        String deliveries = "delivery JOIN notification n ON n.id = notification_id WHERE loop_id = %d";

        rig.bean(UnusedDataCleaner.class).removeUnused();

        assertThat(List.of(mirrorOf(old), leftOver)).noneMatch(Files::exists);
        assertThat(mirrorOf(recent)).exists();

        LoopHandle.eventually(() -> {
            rig.bean(UnusedDataCleaner.class).removeUnused();
            assertThat(loops)
                    .extracting(loop -> rig.count(deliveries.formatted(loop.id())))
                    .containsExactly(0, 1);
        });
        assertThat(loops)
                .extracting(loop -> rig.count(logs.formatted(loop.id())))
                .containsExactly(0, 1);
        assertThat(loops.get(0).finding("Off by one").commit()).isEqualTo(new CommitId(old.head()));
    }
}
