package io.reviewloop.github;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.doctor.AppCheck;
import io.reviewloop.github.GitHubException.Kind;
import io.reviewloop.model.Action;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Comment;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.AppEndpoint;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.Faults.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.Script;
import io.reviewloop.secrets.Masking;
import io.reviewloop.testing.Clients;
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

/** An App beside a token, against the sandbox over HTTP. */
class AppTest extends AgainstTheSandbox {
    private static final PullRequestRef REF = new PullRequestRef("Harbour", "ferry", 1);
    private static final String REPLY =
            "Done.\n\n" + new Markers.Reply(Action.FIX, "fix.bug", null, false, 0).inThread();

    @TempDir
    Path folder;

    private GitHubs.Setup setup;
    private FakeApp.Installed harbour;

    @BeforeEach
    void start() {
        setup = Clients.setup(sandbox.url(), Clients.UNPACED, clock);
        harbour = sandbox.app().install("harbour");
    }

    private AppKey key(String clientId, String pem) throws IOException {
        return new AppKey(clientId, Files.writeString(folder.resolve("app.pem"), pem), clock);
    }

    private GitHubs appAnd(String token) throws IOException {
        return new GitHubs(setup, Clients.token(token), key(FakeApp.CLIENT_ID, FakeApp.privateKey()));
    }

    private GitHubException failureOf(GitHub github) {
        return assertThrows(GitHubException.class, () -> github.snapshot(new NodeId(pr.id())));
    }

    private List<Comment.Speaker> speakers(GitHub github) {
        return github.snapshot(new NodeId(pr.id())).threads().iterator().next().comments().stream()
                .map(Comment::speaker)
                .toList();
    }

    private NodeId aThread(GitHub github) {
        pr.copilot().submit(Script.findings(on("a.txt", 1, "A leak.")));
        return github.snapshot(new NodeId(pr.id())).threads().iterator().next().id();
    }

    @Test
    void anInstallationTellsMembersOnceItMayReadThem() throws IOException {
        var person = new Person(sandbox.people().named("ann").joins("harbour").id(), "ann");
        Directory directory = appAnd(Sandbox.TOKEN).of("harbour").directory();

        assertThatThrownBy(() -> directory.membership(person, "harbour"))
                .hasMessageContaining("organisation's Members");
        harbour.permit("members", "read");
        assertThat(directory.membership(person, "harbour")).isPresent();
    }

    @Test
    void anOwnerWithAnInstallationUsesItAndOthersTheToken() throws IOException {
        IntStream.range(0, 100).forEach(n -> sandbox.app().install("quay-" + n));
        GitHubs githubs = appAnd(Sandbox.TOKEN);

        assertThat(Stream.of("HARBOUR", "quay-99", "elsewhere", "elsewhere").map(githubs::of))
                .extracting(GitHub::name, GitHub::login)
                .containsExactly(
                        tuple("app:harbour", "sandbox-app[bot]"),
                        tuple("app:quay-99", "sandbox-app[bot]"),
                        tuple("token", "token-owner"),
                        tuple("token", "token-owner"));
        assertThat(sandbox.app().listings()).as("two pages, once").isEqualTo(2);
        assertThat(githubs.all()).hasSize(102);
        assertThat(githubs.of("harbour").find(REF)).isPresent();
        assertThat(githubs.of("quay-1").find(REF)).as("another owner's token").isEmpty();

        sandbox.app().install("elsewhere");
        clock.advance(Duration.ofMinutes(1));
        assertThat(githubs.of("elsewhere").name()).isEqualTo("app:elsewhere");
    }

    @Test
    void withNeitherTheErrorNamesBothRemedies() throws IOException {
        GitHubs githubs = appAnd(null);

        assertThat(failureOf(githubs.of("elsewhere"))).hasMessageContainingAll("Install it there", "GITHUB_TOKEN");
        assertThatThrownBy(() -> githubs.byToken()
                        .agentTasks()
                        .start(REF, "main", "Fix", new AgentTasks.Choices("", ""), () -> {}))
                .hasMessageContainingAll("Only a user's token", "GITHUB_TOKEN");
    }

    @Test
    void eachCredentialHasItsOwnLimitAndTheTightestIsShown() throws IOException {
        GitHubs githubs = appAnd(Sandbox.TOKEN);
        harbour.rateLimit().exhaust();

        assertThat(failureOf(githubs.of(REF)).kind()).isEqualTo(Kind.RATE_LIMITED);
        assertThat(githubs.byToken().find(REF)).isPresent();
        assertThat(githubs.tightestBudget().orElseThrow().remaining()).isZero();
    }

    @Test
    void aTokenIsRenewedBeforeItExpiresAndAfterA401() throws IOException {
        GitHubs githubs = appAnd(null);
        GitHub github = githubs.of(REF);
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
        assertThat(new Masking(List.of()).mask("with " + token + " here")).isEqualTo("with *** here");
    }

    @Test
    void aNewTokenThatGitHubDoesNotKnowYetIsTriedAgain() throws IOException {
        harbour.rejectNewTokensFor(Duration.ofMillis(600));
        GitHub github = appAnd(null).of(REF);

        github.snapshot(new NodeId(pr.id()));
        assertThat(harbour.tokens()).hasSize(1);

        clock.advance(Duration.ofMinutes(51));
        github.write(REF, mutations -> mutations.addComment(new NodeId(pr.id()), "Hello"));
        assertThat(harbour.tokens()).hasSize(2);
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void aSuspendedOrRemovedInstallationBlocksUntilItIsBack() throws IOException {
        GitHubs githubs = appAnd(Sandbox.TOKEN);
        githubs.of(REF).snapshot(new NodeId(pr.id()));

        harbour.setSuspended(true);
        assertBlockedNowAndOnceListed(githubs, "unsuspend");
        harbour.remove();
        clock.advance(Duration.ofMinutes(1));
        assertThat(failureOf(githubs.of(REF))).hasMessageContaining("no longer installed for harbour");

        harbour = sandbox.app().install("harbour");
        clock.advance(Duration.ofMinutes(1));
        assertThat(githubs.of(REF).find(REF)).isPresent();

        clock.advance(Duration.ofSeconds(10));
        harbour.remove();
        assertThat(failureOf(githubs.of(REF)))
                .hasMessageContaining("neither suspended nor removed")
                .extracting("kind")
                .isEqualTo(Kind.UNAUTHORIZED);
    }

    private void assertBlockedNowAndOnceListed(GitHubs githubs, String words) {
        GitHubException now = failureOf(githubs.of(REF));
        clock.advance(Duration.ofMinutes(1));
        assertThat(List.of(now, failureOf(githubs.of(REF)))).allSatisfy(failure -> {
            assertThat(failure.kind()).isEqualTo(Kind.UNAUTHORIZED);
            assertThat(failure).hasMessageContaining(words);
        });
    }

    @Test
    void theTokenDoesNotStandInWhileTheInstallationsAreUnknown() throws IOException {
        GitHubs githubs = appAnd(Sandbox.TOKEN);
        sandbox.faults().once(AppEndpoint.CALL, Fault.BAD_GATEWAY);
        assertThat(failureOf(githubs.of(REF)).kind()).isEqualTo(Kind.UNAVAILABLE);
        assertThat(sandbox.rateLimit().calls()).isEmpty();

        clock.advance(Duration.ofSeconds(5));
        assertThat(githubs.of(REF).find(REF)).isPresent();

        clock.advance(Duration.ofMinutes(1));
        sandbox.faults().always(AppEndpoint.CALL, Fault.BAD_GATEWAY);
        assertThat(githubs.of(REF).find(REF)).as("by the last list").isPresent();
    }

    @Test
    void aWrongClientIdAndAMissingPermissionNameTheirRemedies() throws IOException {
        var wrong = new GitHubs(setup, Clients.token(Sandbox.TOKEN), key("Iv23other", FakeApp.privateKey()));
        assertThat(failureOf(wrong.of(REF))).hasMessageContaining("client-id");

        GitHub github = appAnd(null).of(REF);
        NodeId thread = aThread(github);
        harbour.permit("contents", "read");
        assertThatThrownBy(() -> github.write(REF, mutations -> {
                    mutations.resolve(thread, true);
                    return thread;
                }))
                .hasMessageContaining("Give the GitHub App read and write access to Contents");
    }

    @Test
    void ourRepliesStayOursUnderAnotherCredentialAndNobodyElsesBecomeSo() throws IOException {
        GitHub before = new GitHubs(setup, Clients.token(Sandbox.TOKEN), null).of(REF);
        NodeId thread = aThread(before);
        before.write(REF, mutations -> mutations.reply(thread, REPLY));
        GitHub app = appAnd(null).of(REF);
        app.write(REF, mutations -> mutations.reply(thread, REPLY));
        pr.thread("leak").reply(Account.writer("sandbox-app"), REPLY);
        pr.thread("leak").reply(Account.bot("token-owner"), REPLY);
        List<Comment.Speaker> expected = List.of(
                Comment.Speaker.COPILOT,
                Comment.Speaker.REVIEWLOOP,
                Comment.Speaker.REVIEWLOOP,
                Comment.Speaker.OTHER,
                Comment.Speaker.OTHER);

        assertThat(speakers(app)).as("with the token gone").isEqualTo(expected);
        assertThat(speakers(before)).as("with the App gone").isEqualTo(expected);
        setup = Clients.setup(sandbox.url(), Clients.UNPACED, clock);
        assertThat(speakers(appAnd(Sandbox.TOKEN).of(REF)))
                .as("with the database gone")
                .isEqualTo(expected);
    }

    @Test
    void aForkIsReachedWithTheCredentialThatMayPushToIt() throws IOException {
        FakeApp.Installed friend = sandbox.app().install("friend");
        GitHubs both = appAnd(Sandbox.TOKEN);

        assertThat(both.gitToken("harbour", "harbour")).isIn(harbour.tokens());
        assertThat(both.gitToken("harbour", "friend")).isIn(friend.tokens());
        assertThat(both.gitToken("harbour", "stranger")).isEqualTo(Sandbox.TOKEN);
        assertThat(both.gitToken("elsewhere", "friend")).isEqualTo(Sandbox.TOKEN);
        assertThat(appAnd(null).gitToken("harbour", "stranger")).isIn(harbour.tokens());
    }

    @Test
    void theTokenForForksIsReadAgainEachTime() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "first");
        var githubs = new GitHubs(setup, new Credential(file), key(FakeApp.CLIENT_ID, FakeApp.privateKey()));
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
        GitHub github = appAnd(null).of(REF);
        Checks.Check check =
                github.snapshot(new NodeId(pr.id())).checks().items().get(0);

        assertThat(github.outputOf(check, REF).text()).contains("no such symbol");
        harbour.permit("actions", "none");
        assertThat(github.outputOf(check, REF).text()).contains("exit code 1").doesNotContain("no such symbol");
    }

    @Test
    void aKeyIsReadInEitherFormHoweverItWasSaved() throws IOException {
        String pem = FakeApp.privateKey();
        for (String saved : List.of(
                FakeApp.privateKeyInPkcs8(),
                "\uFEFF" + pem.replace("\n", "\r\n"),
                pem.indent(4),
                pem.replace("\n", " \n").strip())) {
            assertThat(new GitHubs(setup, Clients.token(null), key(FakeApp.CLIENT_ID, saved)).installations())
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
        assertThatThrownBy(() -> new AppKey(FakeApp.CLIENT_ID, folder.resolve("none"), clock))
                .hasMessageContaining("cannot be read");
    }

    @Test
    void aTokenInAFileIsReplacedWithoutARestart() throws IOException {
        Path file = folder.resolve("token");
        GitHub github = new GitHubs(setup, new Credential(file), null).of(REF);
        assertThat(failureOf(github)).hasMessageContainingAll("no GitHub token", "token-file");
        Files.writeString(file, "revoked\n");
        assertThat(failureOf(github)).hasMessageContainingAll("rejected the token", "no restart is needed");

        Files.writeString(file, "\uFEFF" + Sandbox.TOKEN + "\r\n");

        assertThat(github.login()).isEqualTo("token-owner");
    }

    @Test
    void doctorNamesWhatEachInstallationLacks() throws IOException {
        sandbox.app().install("asleep").setSuspended(true);
        FakeApp.Installed narrow = sandbox.app().install("narrow");
        narrow.permit("contents", "read");
        narrow.permit("actions", "none");
        List<Diagnosis> found = new ArrayList<>();

        assertThat(new AppCheck(appAnd(null)).examine(found::add))
                .extracting(Installation::owner)
                .containsExactly("harbour", "narrow");

        assertThat(found)
                .map(each -> each.level() + " " + each.message())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("FAILURE The App is suspended for asleep"),
                        line -> assertThat(line).startsWith("OK sandbox-app[bot] is installed for harbour"),
                        line -> assertThat(line).startsWith("FAILURE For narrow the App may not write to Contents"),
                        line -> assertThat(line).startsWith("WARNING For narrow the App may not read Actions"));
    }
}
