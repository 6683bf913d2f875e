package io.reviewloop.github.auth;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.Person;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubClientTestBase;
import io.reviewloop.github.client.GitHubDirectory;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubException.Kind;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.secrets.SecretMasker;
import io.reviewloop.review.Action;
import io.reviewloop.review.Resolution;
import io.reviewloop.sandbox.AppInstallationsEndpoint;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FaultInjector.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestGitHubClients;
import io.reviewloop.ui.doctor.GitHubAppCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests a GitHub App used alongside a token, against the sandbox over HTTP. */
class GitHubAppClientTest extends GitHubClientTestBase {
    private static final PullRequestRef REF = new PullRequestRef("Harbour", "ferry", 1);
    private static final String REPLY =
            "Done.\n\n" + new CommentMarkers.Reply(Action.FIX, "fix.bug", null, false, 0).inThread();

    @TempDir
    Path folder;

    private GitHubClientRegistry.SharedSetup setup;
    private FakeApp.FakeInstallation harbour;

    @BeforeEach
    void start() {
        setup = TestGitHubClients.setup(sandbox.url(), TestGitHubClients.UNPACED, clock);
        harbour = sandbox.app().install("harbour");
    }

    private GitHubAppKey key(String clientId, String pem) throws IOException {
        return new GitHubAppKey(clientId, Files.writeString(folder.resolve("app.pem"), pem), clock);
    }

    private GitHubClientRegistry clientsWithAppAndToken(String token) throws IOException {
        return new GitHubClientRegistry(
                setup, TestGitHubClients.token(token), key(FakeApp.CLIENT_ID, FakeApp.privateKey()));
    }

    private GitHubException failureOf(GitHubClient github) {
        return assertThrows(GitHubException.class, () -> github.snapshot(new NodeId(pr.id())));
    }

    private List<ReviewComment.AuthorKind> speakers(GitHubClient github) {
        return github.snapshot(new NodeId(pr.id())).threads().iterator().next().comments().stream()
                .map(ReviewComment::authorKind)
                .toList();
    }

    private NodeId aThread(GitHubClient github) {
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A leak.")));
        return github.snapshot(new NodeId(pr.id())).threads().iterator().next().id();
    }

    @Test
    void anInstallationReadsMembershipOnceItHasThePermission() throws IOException {
        var person = new Person(sandbox.people().named("ann").joins("harbour").id(), "ann");
        GitHubDirectory directory =
                clientsWithAppAndToken(Sandbox.TOKEN).clientFor("harbour").directory();

        assertThatThrownBy(() -> directory.membership(person, "harbour"))
                .hasMessageContaining("organisation's Members");
        harbour.permit("members", "read");
        assertThat(directory.membership(person, "harbour")).isPresent();
    }

    @Test
    void anOwnerWithAnInstallationUsesItAndOthersTheToken() throws IOException {
        IntStream.range(0, 100).forEach(n -> sandbox.app().install("quay-" + n));
        GitHubClientRegistry githubs = clientsWithAppAndToken(Sandbox.TOKEN);

        assertThat(Stream.of("HARBOUR", "quay-99", "elsewhere", "elsewhere").map(githubs::clientFor))
                .extracting(GitHubClient::name, GitHubClient::login)
                .containsExactly(
                        tuple("app:harbour", "sandbox-app[bot]"),
                        tuple("app:quay-99", "sandbox-app[bot]"),
                        tuple("token", "token-owner"),
                        tuple("token", "token-owner"));
        assertThat(sandbox.app().listings()).as("two pages, once").isEqualTo(2);
        assertThat(githubs.all()).hasSize(102);
        assertThat(githubs.clientFor("harbour").find(REF)).isPresent();
        assertThat(githubs.clientFor("quay-1").find(REF))
                .as("another owner's token")
                .isEmpty();

        sandbox.app().install("elsewhere");
        clock.advance(Duration.ofMinutes(1));
        assertThat(githubs.clientFor("elsewhere").name()).isEqualTo("app:elsewhere");
    }

    @Test
    void withNoInstallationAndNoTokenTheErrorNamesBothRemedies() throws IOException {
        GitHubClientRegistry githubs = clientsWithAppAndToken(null);

        assertThat(failureOf(githubs.clientFor("elsewhere")))
                .hasMessageContainingAll("Install it there", "GITHUB_TOKEN");
        assertThatThrownBy(() -> githubs.userTokenClient()
                        .agentTasks()
                        .start(REF, "main", "Fix", new AgentTaskClient.AgentOptions("", ""), () -> {}, task -> {}))
                .hasMessageContainingAll("Only a user's token", "GITHUB_TOKEN");
    }

    @Test
    void eachCredentialHasItsOwnLimitAndTheTightestIsShown() throws IOException {
        GitHubClientRegistry githubs = clientsWithAppAndToken(Sandbox.TOKEN);
        harbour.rateLimit().exhaust();

        assertThat(failureOf(githubs.clientFor(REF)).kind()).isEqualTo(Kind.RATE_LIMITED);
        assertThat(githubs.userTokenClient().find(REF)).isPresent();
        assertThat(githubs.lowestQuota().orElseThrow().remaining()).isZero();
    }

    @Test
    void aTokenIsRenewedBeforeItExpiresAndAfterA401() throws IOException {
        GitHubClientRegistry githubs = clientsWithAppAndToken(null);
        GitHubClient github = githubs.clientFor(REF);
        github.snapshot(new NodeId(pr.id()));
        clock.advance(Duration.ofMinutes(49));
        github.snapshot(new NodeId(pr.id()));
        assertThat(harbour.tokens()).hasSize(1);

        clock.advance(Duration.ofMinutes(2));
        github.snapshot(new NodeId(pr.id()));
        assertThat(harbour.tokens()).hasSize(2);

        clock.advance(Duration.ofSeconds(10));
        harbour.revokeTokens();
        github.write(REF, mutations -> mutations.addComment(new NodeId(pr.id()), "Hello"));
        assertThat(harbour.tokens()).hasSize(3).containsAll(githubs.installationTokens());
        assertThat(pr.comments()).hasSize(1);
        String token = githubs.installationTokens().get(0);
        assertThat(new SecretMasker(List.of()).mask("with " + token + " here")).isEqualTo("with *** here");
    }

    @Test
    void aNewTokenThatGitHubDoesNotKnowYetIsTriedAgain() throws IOException {
        harbour.rejectNewTokensFor(Duration.ofMillis(600));
        GitHubClient github = clientsWithAppAndToken(null).clientFor(REF);

        github.snapshot(new NodeId(pr.id()));
        assertThat(harbour.tokens()).hasSize(1);

        clock.advance(Duration.ofMinutes(51));
        github.write(REF, mutations -> mutations.addComment(new NodeId(pr.id()), "Hello"));
        assertThat(harbour.tokens()).hasSize(2);
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void aSuspendedOrRemovedInstallationBlocksUntilItIsBack() throws IOException {
        GitHubClientRegistry githubs = clientsWithAppAndToken(Sandbox.TOKEN);
        githubs.clientFor(REF).snapshot(new NodeId(pr.id()));

        harbour.setSuspended(true);
        assertBlockedNowAndOnceListed(githubs, "unsuspend");
        harbour.remove();
        clock.advance(Duration.ofMinutes(1));
        assertThat(failureOf(githubs.clientFor(REF))).hasMessageContaining("no longer installed for harbour");

        harbour = sandbox.app().install("harbour");
        clock.advance(Duration.ofMinutes(1));
        assertThat(githubs.clientFor(REF).find(REF)).isPresent();

        clock.advance(Duration.ofSeconds(10));
        harbour.remove();
        assertThat(failureOf(githubs.clientFor(REF)))
                .hasMessageContaining("neither suspended nor removed")
                .extracting("kind")
                .isEqualTo(Kind.UNAUTHORIZED);
    }

    private void assertBlockedNowAndOnceListed(GitHubClientRegistry githubs, String words) {
        GitHubException now = failureOf(githubs.clientFor(REF));
        clock.advance(Duration.ofMinutes(1));
        assertThat(List.of(now, failureOf(githubs.clientFor(REF)))).allSatisfy(failure -> {
            assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
            assertThat(failure).hasMessageContaining(words);
        });
    }

    @Test
    void theTokenIsNotUsedAsAFallbackWhileInstallationsAreUnknown() throws IOException {
        GitHubClientRegistry githubs = clientsWithAppAndToken(Sandbox.TOKEN);
        sandbox.faults().once(AppInstallationsEndpoint.CALL, Fault.BAD_GATEWAY);
        assertThat(failureOf(githubs.clientFor(REF)).kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(sandbox.rateLimit().calls()).isEmpty();

        clock.advance(Duration.ofSeconds(5));
        assertThat(githubs.clientFor(REF).find(REF)).isPresent();

        clock.advance(Duration.ofMinutes(1));
        sandbox.faults().always(AppInstallationsEndpoint.CALL, Fault.BAD_GATEWAY);
        assertThat(githubs.clientFor(REF).find(REF)).as("by the last list").isPresent();
    }

    @Test
    void aWrongClientIdAndAMissingPermissionNameTheirRemedies() throws IOException {
        var wrong = new GitHubClientRegistry(
                setup, TestGitHubClients.token(Sandbox.TOKEN), key("Iv23other", FakeApp.privateKey()));
        assertThat(failureOf(wrong.clientFor(REF))).hasMessageContaining("client-id");

        GitHubClient github = clientsWithAppAndToken(null).clientFor(REF);
        NodeId thread = aThread(github);
        harbour.permit("contents", "read");
        assertThatThrownBy(() -> github.write(REF, mutations -> {
                    mutations.resolve(thread, Resolution.ADDRESSED);
                }))
                .hasMessageContaining("Give the GitHub App read and write access to Contents");
    }

    @Test
    void ownRepliesAreRecognisedUnderAnotherCredentialAndOthersAreNot() throws IOException {
        GitHubClient before =
                new GitHubClientRegistry(setup, TestGitHubClients.token(Sandbox.TOKEN), null).clientFor(REF);
        NodeId thread = aThread(before);
        before.write(REF, mutations -> mutations.reply(thread, REPLY));
        GitHubClient app = clientsWithAppAndToken(null).clientFor(REF);
        app.write(REF, mutations -> mutations.reply(thread, REPLY));
        pr.thread("leak").reply(FakeAccount.writer("sandbox-app"), REPLY);
        pr.thread("leak").reply(FakeAccount.bot("token-owner"), REPLY);
        List<ReviewComment.AuthorKind> expected = List.of(
                ReviewComment.AuthorKind.REVIEWER,
                ReviewComment.AuthorKind.REVIEWLOOP,
                ReviewComment.AuthorKind.REVIEWLOOP,
                ReviewComment.AuthorKind.OTHER,
                ReviewComment.AuthorKind.BOT);

        assertThat(speakers(app)).as("with the token gone").isEqualTo(expected);
        assertThat(speakers(before)).as("with the App gone").isEqualTo(expected);
        setup = TestGitHubClients.setup(sandbox.url(), TestGitHubClients.UNPACED, clock);
        assertThat(speakers(clientsWithAppAndToken(Sandbox.TOKEN).clientFor(REF)))
                .as("with the database gone")
                .isEqualTo(expected);
    }

    @Test
    void aForkIsReachedWithTheCredentialThatMayPushToIt() throws IOException {
        FakeApp.FakeInstallation friend = sandbox.app().install("friend");
        GitHubClientRegistry both = clientsWithAppAndToken(Sandbox.TOKEN);

        assertThat(both.gitToken("harbour", "harbour")).isIn(harbour.tokens());
        assertThat(both.gitToken("harbour", "friend")).isIn(friend.tokens());
        assertThat(both.gitToken("harbour", "stranger")).isEqualTo(Sandbox.TOKEN);
        assertThat(both.gitToken("elsewhere", "friend")).isEqualTo(Sandbox.TOKEN);
        assertThat(clientsWithAppAndToken(null).gitToken("harbour", "stranger")).isIn(harbour.tokens());
    }

    @Test
    void theTokenForForksIsReadAgainEachTime() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "first");
        var githubs =
                new GitHubClientRegistry(setup, new UserCredential(file), key(FakeApp.CLIENT_ID, FakeApp.privateKey()));
        assertThat(githubs.gitToken("harbour", "stranger")).isEqualTo("first");

        Files.writeString(file, "second");
        assertThat(githubs.gitToken("harbour", "stranger")).isEqualTo("second");

        Files.delete(file);
        assertThat(githubs.gitToken("harbour", "stranger"))
                .as("the last resort")
                .isIn(harbour.tokens());
    }

    @Test
    void aJobsLogIsReadWithTheActionsPermission() throws IOException {
        pr.checks().report("build", "FAILURE", "Ferry.java:3: no such symbol");
        GitHubClient github = clientsWithAppAndToken(null).clientFor(REF);
        Checks.Check check =
                github.snapshot(new NodeId(pr.id())).checks().items().get(0);

        assertThat(github.readCheckOutput(check, REF).text()).contains("no such symbol");
        harbour.permit("actions", "none");
        assertThat(github.readCheckOutput(check, REF).text())
                .contains("exit code 1")
                .doesNotContain("no such symbol");
    }

    @Test
    void aKeyIsReadInEitherFormHoweverItWasSaved() throws IOException {
        String pem = FakeApp.privateKey();
        for (String saved : List.of(
                FakeApp.privateKeyInPkcs8(),
                "\uFEFF" + pem.replace("\n", "\r\n"),
                pem.indent(4),
                pem.replace("\n", " \n").strip())) {
            assertThat(new GitHubClientRegistry(setup, TestGitHubClients.token(null), key(FakeApp.CLIENT_ID, saved))
                            .installations())
                    .hasSize(1);
        }
    }

    @Test
    void aFileThatHoldsNoSuchKeyIsRefusedAndNotShown() throws GeneralSecurityException {
        String pem = FakeApp.privateKey();
        byte[] elliptic = KeyPairGenerator.getInstance("EC")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        for (String saved : List.of(
                "",
                "a client secret",
                pem.substring(0, 900),
                pem.substring(0, 300) + pem.substring(900),
                pem.replace("RSA PRIVATE", "ENCRYPTED PRIVATE"),
                pem.replace("RSA PRIVATE", "PUBLIC"),
                FakeApp.pem("PRIVATE KEY", elliptic))) {
            assertThatThrownBy(() -> key(FakeApp.CLIENT_ID, saved))
                    .isInstanceOf(Problem.class)
                    .hasMessageContainingAll("reviewloop.github.app.private-key", "Give the path")
                    .hasMessageNotContaining("MII");
        }
        assertThatThrownBy(() -> new GitHubAppKey(FakeApp.CLIENT_ID, folder.resolve("none"), clock))
                .hasMessageContaining("cannot be read");
    }

    @Test
    void aTokenInAFileIsReplacedWithoutARestart() throws IOException {
        Path file = folder.resolve("token");
        GitHubClient github = new GitHubClientRegistry(setup, new UserCredential(file), null).clientFor(REF);
        assertThat(failureOf(github)).hasMessageContainingAll("no GitHub token", "token-file");
        Files.writeString(file, "revoked\n");
        assertThat(failureOf(github)).hasMessageContainingAll("rejected the token", "no restart is needed");

        Files.writeString(file, "\uFEFF" + Sandbox.TOKEN + "\r\n");

        assertThat(github.login()).isEqualTo("token-owner");
    }

    @Test
    void doctorNamesWhatEachInstallationLacks() throws IOException {
        sandbox.app().install("asleep").setSuspended(true);
        FakeApp.FakeInstallation narrow = sandbox.app().install("narrow");
        narrow.permit("contents", "read");
        narrow.permit("actions", "none");
        narrow.permit("statuses", "write");
        sandbox.app().install("ready").permit("statuses", "write");
        List<DoctorResult> found = new ArrayList<>();

        assertThat(new GitHubAppCheck(clientsWithAppAndToken(null), true).run(found::add))
                .extracting(AppInstallation::owner)
                .containsExactly("harbour", "narrow", "ready");

        assertThat(found)
                .map(each -> each.level() + " " + each.message())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("FAILURE The App is suspended for asleep"),
                        line -> assertThat(line)
                                .startsWith("WARNING For harbour the App may not write to Commit statuses"),
                        line -> assertThat(line).startsWith("FAILURE For narrow the App may not write to Contents"),
                        line -> assertThat(line).startsWith("WARNING For narrow the App may not read Actions"),
                        line -> assertThat(line).startsWith("OK sandbox-app[bot] is installed for ready"));
    }
}
