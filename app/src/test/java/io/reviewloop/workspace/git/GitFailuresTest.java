package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.workspace.Patch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a failure of git is never mistaken for a fact about the repository. */
class GitFailuresTest {
    @TempDir
    static Path folder;

    private static Sandbox github;
    private static FakeRepository repository;
    private static GitMirror mirror;
    private static CommitId head;

    @BeforeAll
    static void fetchARepository() throws IOException {
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        repository = github.createRepository("harbour/ferry", Map.of("corrupt.txt", "a\n"));
        mirror = new GitMirrorManager(folder, URI.create(github.url()), (upstream, owner) -> Sandbox.TOKEN)
                .of(new PullRequestRef("harbour", "ferry", 1));
        head = mirror.remote().fetch("main");
    }

    @AfterEach
    void clearFaults() {
        github.faults().clear();
    }

    @AfterAll
    static void stop() {
        github.close();
    }

    private static void assertFails(GitException.Kind kind, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        GitException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(kind));
    }

    @Test
    void otherBranchesComeWithAFetchButOneThatIsGoneDoesNotFailIt() throws IOException {
        FakeRepository quay = github.createRepository("harbour/quay", Map.of("a.txt", "a\n"));
        FakePullRequest pr = quay.openPullRequest("Edit", Map.of("c.txt", "c\n"));
        GitRemote remote = new GitMirrorManager(
                        folder.resolve("quay"), URI.create(github.url()), (upstream, owner) -> Sandbox.TOKEN)
                .of(new PullRequestRef("harbour", "quay", 1))
                .remote();

        assertThat(remote.fetchUnlessKnown("main", null, List.of("gone"))).hasToString(quay.tip());
        assertThat(remote.hasFetched(new CommitId(pr.head()))).isFalse();

        assertThat(remote.fetchUnlessKnown("main", null, List.of("feature/1"))).hasToString(quay.tip());
        assertThat(remote.hasFetched(new CommitId(pr.head()))).isTrue();
    }

    private static TreeId treeWith(Worktree worktree, String path, String content) throws IOException {
        worktree.restore(head);
        Path file = worktree.folder().resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, content);
        return worktree.captureTree();
    }

    @Test
    void aCommitIsGoneOnlyIfGitHubSaysSo() {
        CommitId unknown = new CommitId("1".repeat(40));
        assertThat(mirror.remote().fetchCommit(unknown)).isFalse();

        github.faults().always(FaultInjector.FETCH, FaultInjector.Fault.BAD_GATEWAY);

        assertFails(GitException.Kind.UNREACHABLE, () -> mirror.remote().fetchCommit(unknown));
        assertFails(GitException.Kind.UNREACHABLE, () -> ExternalPatchValidator.validate(mirror, unknown, ""));
    }

    @Test
    void onlyAPatchThatDoesNotFitIsAConflict() throws IOException {
        try (Worktree worktree = mirror.checkOut(head)) {
            Patch edit = mirror.diff(head, treeWith(worktree, "corrupt.txt", "b\n"));
            Patch inFolder = mirror.diff(head, treeWith(worktree, "docs/index.txt", "b\n"));
            Patch asFile = mirror.diff(head, treeWith(worktree, "docs", "b\n"));

            assertThat(worktree.apply(treeWith(worktree, "corrupt.txt", "c\n"), edit))
                    .isEmpty();
            assertThat(worktree.apply(treeWith(worktree, "docs", "c\n"), inFolder))
                    .isEmpty();
            assertThat(worktree.apply(treeWith(worktree, "docs/index.txt", "c\n"), asFile))
                    .isEmpty();
            assertThat(worktree.apply(head, edit)).isPresent();
            assertFails(GitException.Kind.OTHER, () -> worktree.apply(head, new Patch("no patch\n".getBytes(UTF_8))));
        }
    }

    @Test
    void aPatchGivesTheSameTreeAndFilesWhetherOrNotItsResultIsKnown() throws IOException {
        try (Worktree worktree = mirror.checkOut(head)) {
            TreeId edited = treeWith(worktree, "docs/known.txt", "b\n");
            Patch known = mirror.diff(head, edited);
            Patch unknown = new Patch(("Git skips this line.\n" + known.text()).getBytes(UTF_8));
            assertThat(mirror.knownResultOf(head, known)).contains(edited);
            assertThat(mirror.knownResultOf(head, unknown)).isEmpty();

            for (Patch patch : List.of(known, unknown)) {
                treeWith(worktree, "corrupt.txt", "left by an earlier attempt\n");
                assertThat(worktree.apply(head, patch)).contains(edited);
                assertThat(worktree.captureTree()).isEqualTo(edited);
            }
        }
    }

    @Test
    void gitKnowsAWorktreeAndNoneIsAddedForAMissingCommit() {
        try (Worktree worktree = mirror.checkOut(head)) {
            assertThat(Git.in(worktree.folder())
                            .run("status --porcelain=v2 --branch")
                            .lines())
                    .containsExactly("# branch.oid " + head, "# branch.head (detached)");
            assertFails(GitException.Kind.OTHER, () -> mirror.checkOut(new CommitId("1".repeat(40)), head));
            assertThat(mirror.git().run("worktree list --porcelain"))
                    .containsOnlyOnce("detached")
                    .doesNotContain("prunable");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, error: broken.txt: patch does not apply, true",
        "1, error: a.txt: Permission denied, false",
        "1, error: inflate: data stream error, false",
        "128, fatal: Out of memory, false",
        "137, '', false",
        "-1, '', false"
    })
    void aFailedApplyIsAConflictOnlyIfGitSaysThePatchDoesNotApply(int exitCode, String errors, boolean conflict) {
        assertThat(GitErrorClassifier.isConflict(exitCode, errors)).isEqualTo(conflict);
    }

    @ParameterizedTest
    @CsvSource({
        "0, error: a remark that git does not count, false",
        "1, error in commit 1d: badEmail, false",
        "1, error: object file objects/1d is empty, true",
        "2, '', true",
        "128, fatal: bad config line 1, true",
        "128, fatal: Out of memory, false",
        "137, missing blob 1d, false",
        "-1, '', false"
    })
    void fsckResultsAreClassifiedAsDamageOrNot(int exitCode, String output, boolean damaged) {
        assertThat(GitErrorClassifier.fsckFoundDamage(exitCode, output)).isEqualTo(damaged);
    }

    @Test
    void checkingASoundMirrorDoesNotNeedItsLock() throws Exception {
        synchronized (mirror.remote()) {
            assertThat(CompletableFuture.supplyAsync(mirror::isIntact).get(30, TimeUnit.SECONDS))
                    .isTrue();
        }
    }

    @Test
    void aTimeOutOfGitHubsWorkflowCheckIsNotARejectedPush() {
        var committer = new Committer(owner -> new Committer.Author("Bot", "bot@example.com"), false, null);
        CommitId commit = committer.commit(mirror, head, new TreeId(head + "^{tree}"), "Start\n");
        repository.pushRules().timeOutCheckingWorkflows();

        assertFails(GitException.Kind.UNREACHABLE, () -> mirror.remote().forcePush(commit, "scratch"));

        repository.pushRules().removeBranchRule();
        assertThat(mirror.remote().forcePush(commit, "scratch")).isEqualTo(new GitRemote.PushResult.Accepted());
    }

    @Test
    void onlyAnInstallationTokenIsTriedAgainAfterA401() {
        List<String> tokens = new ArrayList<>(List.of("ghs_first", "ghs_second"));
        List<Optional<String>> sent = new ArrayList<>();
        new GitRemote(mirror.git(), mirror.remote().url(), owner -> tokens.remove(0))
                .withAuthorization(sent::add, answer -> sent.size() < 2);
        assertThat(sent).hasSize(2).containsOnly(sent.get(0));

        github.faults().once(FaultInjector.FETCH, FaultInjector.Fault.UNAUTHORIZED);
        assertFails(GitException.Kind.UNAUTHORIZED, () -> mirror.remote().fetchUnlessKnown("main", null));
    }

    @Test
    void aTipIsReadWithoutGitAndGitExplainsAFailure() {
        String url = mirror.remote().url();
        mirror.remote().forcePush(head, "tips/one-longer");
        Function<String, Optional<CommitId>> find = branch -> mirror.remote()
                .withAuthorization(
                        authorization -> BranchTipClient.find(url, "refs/heads/" + branch, authorization),
                        tip -> false);

        assertThat(find.apply("tips/one-longer")).contains(head);
        assertThat(find.apply("tips/one")).isEmpty();

        github.faults().once(FaultInjector.FETCH, FaultInjector.Fault.RESET_AFTER_EFFECT);
        assertThat(mirror.remote().fetch("main")).isEqualTo(head);
        github.faults().always(FaultInjector.FETCH, FaultInjector.Fault.BAD_GATEWAY);
        assertFails(GitException.Kind.UNREACHABLE, () -> mirror.remote().fetch("main"));
        github.faults().always(FaultInjector.FETCH, FaultInjector.Fault.UNAUTHORIZED);
        assertFails(GitException.Kind.UNAUTHORIZED, () -> mirror.remote().fetch("main"));
    }

    @Test
    void patchesAreAppliedTogetherOnlyIfAllFit() throws IOException {
        try (Worktree worktree = mirror.checkOut(head)) {
            Patch edit = mirror.diff(head, treeWith(worktree, "corrupt.txt", "b\n"));
            Patch asFile = mirror.diff(head, treeWith(worktree, "docs", "\0binary"));
            TreeId withFolder = treeWith(worktree, "docs/index.txt", "b\n");
            Patch inFolder = mirror.diff(head, withFolder);

            assertThat(mirror.applyTogether(head, List.of(inFolder, edit)))
                    .isPresent()
                    .isEqualTo(mirror.apply(withFolder, edit));
            assertThat(mirror.applyTogether(head, List.of(asFile, edit))).isPresent();
            assertThat(mirror.applyTogether(head, List.of(edit, inFolder, asFile)))
                    .isEmpty();
            assertThat(mirror.applyTogether(head, List.of(edit, asFile, inFolder)))
                    .isEmpty();
        }
    }

    @Test
    void aKnownTipIsStillLookedUpAndAPushedCommitKeepsARef() {
        var committer = new Committer(owner -> new Committer.Author("Bot", "bot@example.com"), false, null);
        CommitId commit = committer.commit(mirror, head, new TreeId(head + "^{tree}"), "Pushed\n");
        mirror.remote().forcePush(head, "topic");
        assertThat(mirror.remote().fetch("topic")).isEqualTo(head);

        mirror.remote().push(commit, head, "topic");

        assertThat(mirror.remote().fetch("topic")).isEqualTo(commit);
        assertThat(mirror.git().run("rev-list", "--glob=refs/*")).contains(commit.value());
        mirror.remote().delete("topic", commit);
        assertFails(GitException.Kind.OTHER, () -> mirror.remote().fetch("topic"));
    }

    @Test
    void aBranchThatReturnsToACommitWhichWasCollectedIsFetchedAgain() throws IOException {
        var committer = new Committer(owner -> new Committer.Author("Bot", "bot@example.com"), false, null);
        GitRemote remote = mirror.remote();
        CommitId commit;
        try (Worktree worktree = mirror.checkOut(head)) {
            commit = committer.commit(mirror, head, treeWith(worktree, "undone.txt", "a\n"), "Undone\n");
        }
        remote.forcePush(commit, "undone");
        assertThat(remote.fetch("undone")).isEqualTo(commit);
        mirror.git()
                .run("update-ref -d", mirror.git().run("for-each-ref --format=%(refname) --points-at", commit.value()));
        remote.cleanUp(Instant.EPOCH);
        mirror.git().run("gc --quiet --prune=now");
        assertThat(remote.hasCommit(commit)).isFalse();

        assertThat(remote.fetch("undone")).isEqualTo(commit);
        assertThat(mirror.read(commit, "undone.txt")).isPresent();
    }
}
