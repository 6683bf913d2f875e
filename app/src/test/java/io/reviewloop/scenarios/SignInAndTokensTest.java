package io.reviewloop.scenarios;

import static io.reviewloop.access.NamedToken.Scope.FULL;
import static io.reviewloop.access.NamedToken.Scope.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Permission;
import io.reviewloop.github.Person;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubDirectory;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.secrets.SecretMasker;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FakeUserDirectory;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SignedInMember;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Tests signing in with GitHub, named tokens and losing access. {@link EntryPointAuthorizationTest} covers who may do
 * what.
 */
class SignInAndTokensTest extends ScenarioTestBase {
    private static final Duration RECHECK = Duration.ofMinutes(5);
    private static final String LOOPS = "/api/v1/loops";

    private FakeRepository privateRepositoryWithLoops(int loops) {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        rig.addLoops(repository.name(), loops);
        return repository;
    }

    private String firstLoopOf(FakeRepository repository) {
        return "/loops/"
                + rig.api()
                        .get(LOOPS + "?repository=" + repository.name())
                        .json()
                        .at("/items/0/id")
                        .asLong();
    }

    @Test
    void theAuditRecordAndTheLoopPageNameWhoActed() throws Exception {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        var pr = repository.openPullRequest("Add the timetable", Map.of("a.txt", "a\n"));
        pr.copilot().will(new CopilotScript.Silence(true));
        SignedInMember writer = SignedInMember.of(rig, user -> user.writes(repository));
        ServiceRestClient api = writer.api(FULL);
        String page = "/loops/"
                + api.post(LOOPS, Map.of("pullRequest", pr.url()))
                        .json()
                        .path("id")
                        .asLong();
        DashboardClient later = dashboardClient();

        later.open(page);
        assertThat(later.signInWithGitHub(writer.user().login()).uri().getPath())
                .isEqualTo(page);
        later.submit(page + "/pause", "");
        rig.api().post("/api/v1" + page + "/stop", "");

        String login = "@" + writer.user().login();
        assertThat(textAt(later.open(page), "#actions"))
                .containsSubsequence(
                        "Stopped the loop. a holder of the API token",
                        "Paused the loop. " + login + " ·",
                        "Started the loop.",
                        login + ", by the token \"full\"");
        HttpResponse<String> pageForPublicUser =
                SignedInMember.of(rig, user -> {}).browser().open(page);
        assertThat(textAt(pageForPublicUser, "#read-only")).contains("write access to " + repository.name());
        assertThat(textAt(pageForPublicUser, "main button")).isEmpty();
    }

    @Test
    void listsShowOnlyReadableLoopsAndNeedsYouCountsOnlyWritableOnes() throws Exception {
        FakeRepository first = privateRepositoryWithLoops(10);
        privateRepositoryWithLoops(10);
        FakeRepository last = privateRepositoryWithLoops(10);
        SignedInMember member = SignedInMember.of(rig, user -> user.reads(first).writes(last));
        ServiceRestClient api = member.api(READ);
        long before = api.get("/api/v1" + firstLoopOf(first)).json().path("id").asLong() - 1;

        JsonNode page = api.get(LOOPS + "?limit=15&cursor=" + before).json();
        JsonNode rest = api.get(LOOPS + "?limit=15&cursor=" + page.path("next").asString())
                .json();

        assertThat(page.path("items").findValuesAsString("repository"))
                .hasSize(15)
                .containsOnly(first.name(), last.name());
        assertThat(rest.path("items").findValuesAsString("repository"))
                .hasSize(5)
                .containsOnly(last.name());
        assertThat(rest.path("next").isNull()).isTrue();
        HttpResponse<String> home = member.browser().open("/?q=fare+example.invalid/harbour");
        assertThat(textAt(home, "#all-title")).isEqualTo("All loops 20");
        assertThat(textAt(home, "#needs-you-title")).isEqualTo("2 pull requests need you");
        assertThat(textAt(home, "footer")).doesNotContain("quota", "Spend");
        for (long loopId : List.of(before + 5, before + 10)) {
            HttpResponse<String> read = member.browser().open("/loops/" + loopId);
            assertThat(textAt(read, "#asks")).isNotEmpty();
            assertThat(textAt(read, "main button")).isEmpty();
        }
    }

    @Test
    void readingPermissionsCostsOnePointPerHundredRepositories() {
        FakeRepository ownRepository = privateRepositoryWithLoops(0);
        FakeUserDirectory.User user = github.people().named("busy").writes(ownRepository);
        List<String> repositories = Stream.concat(
                        IntStream.range(0, 199).mapToObj("gone/repository-%d"::formatted),
                        Stream.of(ownRepository.name()))
                .toList();
        int before = github.rateLimit().calls().size();

        Map<String, GitHubDirectory.RepositoryPermission> found = rig.bean(GitHubClientRegistry.class)
                .clientFor("harbour")
                .directory()
                .permissions(new Person(user.id(), "busy"), repositories);

        assertThat(found)
                .hasSize(200)
                .containsEntry("gone/repository-0", GitHubDirectory.RepositoryPermission.NONE)
                .containsEntry(
                        ownRepository.name(),
                        new GitHubDirectory.RepositoryPermission(new NodeId(ownRepository.id()), Permission.WRITE));
        assertThat(github.rateLimit().calls().stream()
                        .skip(before)
                        .filter(call -> call.rootField().equals("repository")))
                .extracting(FakeRateLimit.Call::cost)
                .containsExactly(1, 1);
    }

    @Test
    void aUserRemovedOnGitHubLosesSessionAndTokenAccessAtTheNextRecheck() throws Exception {
        FakeRepository repository = privateRepositoryWithLoops(1);
        String loop = firstLoopOf(repository);
        SignedInMember member = SignedInMember.of(rig, user -> user.reads(repository));
        ServiceRestClient api = member.api(FULL);

        member.user().isRemovedFrom(repository);
        assertThat(api.get("/api/v1" + loop).status())
                .as("GitHub's word still holds")
                .isEqualTo(200);
        rig.clock.advance(RECHECK);
        assertThat(api.get("/api/v1" + loop).status()).isEqualTo(404);
        assertThat(member.browser().open(loop).statusCode()).isEqualTo(404);

        member.user().leaves("crew");
        rig.clock.advance(RECHECK);
        assertThat(api.get(LOOPS).status()).isEqualTo(401);
        assertThat(api.get(LOOPS).detail()).contains("may no longer use this service");
        assertThat(member.browser().open("/").uri().getPath()).isEqualTo("/sign-in");
    }

    @Test
    void whenPermissionsCannotBeReadUsersSeeNothingAndTheOperatorStillGetsIn() throws Exception {
        FakeRepository repository = privateRepositoryWithLoops(1);
        SignedInMember member = SignedInMember.of(rig, user -> user.writes(repository));
        SignedInMember guest =
                SignedInMember.signedIn(rig, github.people().named("guest").joins("guests"));
        ServiceRestClient api = member.api(FULL);
        rig.clock.advance(RECHECK);

        github.faults().always("repository", FaultInjector.Fault.BAD_GATEWAY);
        assertThat(api.get(LOOPS).status()).isEqualTo(502);
        assertThat(textAt(member.browser().open("/"), "main"))
                .contains("nothing was shown or done")
                .doesNotContain("fare");
        github.faults().clear();
        assertThat(api.get("/api/v1" + firstLoopOf(repository)).status()).isEqualTo(200);

        rig.clock.advance(RECHECK);
        github.faults().always("repository", FaultInjector.Fault.UNAUTHORIZED);
        assertThat(api.get(LOOPS).json().get("items")).isEmpty();
        github.faults().clear();

        github.people().hideMembers("crew", true);
        try {
            rig.clock.advance(RECHECK);
            assertThat(api.get(LOOPS).detail()).contains("which organisations you belong to");
            assertThat(textAt(member.browser().open("/"), "main")).contains("which organisations you belong to");
            assertThat(guest.browser().open("/").statusCode()).isEqualTo(200);
            assertThat(textAt(member.browser().signedIn().open("/"), "footer")).contains("GitHub API quota");
        } finally {
            github.people().hideMembers("crew", false);
        }
    }

    @Test
    void onlyListedUsersAndOrganisationMembersCanSignIn() throws Exception {
        FakeUserDirectory.User invited =
                github.people().named("invited").isInvitedTo("crew").joins("elsewhere");

        HttpResponse<String> refused = dashboardClient().signInWithGitHub("invited");

        assertThat(refused.statusCode()).isEqualTo(401);
        assertThat(textAt(refused, "[role=alert]"))
                .contains("add invited:" + invited.id() + " to reviewloop.sign-in.users");
        assertThat(textAt(dashboardClient().signInWithGitHub(""), "[role=alert]"))
                .contains("cancelled");
        assertThat(SignedInMember.signedIn(rig, github.people().named("listed-user"))
                        .api(FULL)
                        .get("/api/v1/record/chains/service")
                        .status())
                .isEqualTo(403);
        assertThat(SignedInMember.signedIn(rig, github.people().named("listed-admin"))
                        .api(READ)
                        .get("/api/v1/record/chains/service")
                        .status())
                .isEqualTo(200);
        assertThat(rig.count("spring_session_attributes WHERE position('gho_' IN attribute_bytes) > 0"))
                .isZero();
        assertThat(rig.count("spring_session"))
                .isPositive()
                .isEqualTo(rig.count("spring_session WHERE max_inactive_interval = 12 * 3600"));
    }

    @Test
    void aSignInCallbackNeedsTheSameBrowserAndAValidCode() throws Exception {
        DashboardClient dashboardClient = dashboardClient();
        String state =
                dashboardClient.open("/sign-in/github").uri().getRawQuery().replaceFirst(".*(state=[^&]+).*", "$1");
        String callback = "/sign-in/github/callback?code=stale&" + state;

        assertThat(textAt(dashboardClient().open(callback), "[role=alert]")).contains("Sign in again");
        assertThat(textAt(dashboardClient.open(callback), "[role=alert]")).contains("Sign in again");
        assertThat(dashboardClient.open("/sign-in/elsewhere").uri().getPath()).isEqualTo("/sign-in");
    }

    @Test
    void aUserWhoTakesOverALoginInheritsNoAccess() throws Exception {
        FakeRepository ownRepository = privateRepositoryWithLoops(1);
        SignedInMember admin = SignedInMember.signedIn(rig, github.people().named("former-admin"));
        SignedInMember member = SignedInMember.of(rig, user -> user.joins("crew"));
        ServiceRestClient oldToken = member.api(FULL);
        String login = member.user().login();
        admin.user().rename("renamed-admin");
        member.user().rename("renamed-member");

        github.people().named("former-admin");
        SignedInMember successor = SignedInMember.signedIn(
                rig, github.people().named(login).joins("crew").writes(ownRepository));
        rig.clock.advance(RECHECK);

        assertThat(dashboardClient().signInWithGitHub("former-admin").statusCode())
                .isEqualTo(401);
        assertThat(textAt(dashboardClient().signInWithGitHub("renamed-admin"), "footer"))
                .contains("GitHub API quota");
        assertThat(textAt(successor.browser().open("/tokens"), "#tokens")).contains("There are none");
        assertThat(oldToken.get(LOOPS).status()).isEqualTo(401);
        assertThat(rig.bean(GitHubClientRegistry.class)
                        .clientFor("harbour")
                        .directory()
                        .permissions(new Person(member.user().id(), login), List.of(ownRepository.name())))
                .containsEntry(
                        ownRepository.name(),
                        new GitHubDirectory.RepositoryPermission(new NodeId(ownRepository.id()), Permission.NONE));
        SignedInMember.signedIn(rig, member.user());
        assertThat(oldToken.get(LOOPS).status()).isEqualTo(200);
    }

    @Test
    void aTokenIsShownOnceStoredAsADigestAndRevokedImmediately(@TempDir Path folder) throws Exception {
        var terminal = terminalIn(folder);
        String secret =
                terminal.run("token", "create", "metrics").exits(0).out().strip();
        var metrics = new ServiceRestClient(rig.api().url(), secret);
        SignedInMember member = SignedInMember.of(rig, user -> {});
        ServiceRestClient members = member.api(FULL);
        long id = rig.api()
                .get("/api/v1/tokens?limit=500")
                .json()
                .path("items")
                .valueStream()
                .filter(token -> token.path("name").asString().equals("metrics"))
                .findFirst()
                .orElseThrow()
                .path("id")
                .asLong();

        assertThat(metrics.get("/actuator").status()).isEqualTo(200);
        assertThat(metrics.post("/api/v1/notifications/test", "").detail()).contains("\"metrics\" is read-only");
        assertThat(terminal.run("token", "list").exits(0).out())
                .contains(
                        id + "  metrics  READ  of the operator, used",
                        "full  FULL  of " + member.user().login())
                .doesNotContain(secret);
        assertThat(rig.count("named_token token WHERE token::text LIKE '%" + secret.substring(4) + "%'"))
                .isZero();
        assertThat(new SecretMasker(List.of()).mask("curl " + secret)).isEqualTo("curl ***");
        assertThat(terminal.run("token", "create", "METRICS").exits(1).err()).contains("already");
        assertThat(terminal.run("token", "create", secret).exits(1).err())
                .contains("up to 40")
                .doesNotContain(secret);

        assertThat(members.get("/api/v1/tokens").json().path("items").findValuesAsString("name"))
                .containsExactly("full");
        assertThat(members.post("/api/v1/tokens/" + id + "/revoke", "").status())
                .isEqualTo(404);
        JsonNode created = members.post("/api/v1/tokens", Map.of("name", "child", "scope", "FULL"))
                .json();
        var child =
                new ServiceRestClient(rig.api().url(), created.path("secret").asString());
        assertThat(child.get("/actuator").status()).isEqualTo(403);

        member.browser().open("/tokens");
        member.browser().submit("/tokens/" + created.at("/token/id").asLong() + "/revoke", "");
        terminal.run("token", "revoke", id).exits(0);
        assertThat(List.of(metrics.get(LOOPS).status(), child.get(LOOPS).status()))
                .containsOnly(401);
        assertThat(textAt(dashboardClient().signedIn().open("/guard"), "#record"))
                .contains("Revoked the token \"child\". @" + member.user().login());
    }

    @Test
    void aUsersCliCannotReportToolCallsAsAnotherUserOrRepository() throws Exception {
        SignedInMember member = SignedInMember.of(rig, user -> {});
        String call = """
                {"user": "somebody-else", "workspace": "/w", "repository": "harbour/not-theirs", "call": {"tool": "bash", "arguments": "git push -f",
                 "identity": "i", "commands": [], "pushes": [{"branch": "main", "forced": true}], "paths": [], "writes": []}}""";

        JsonNode refusal =
                member.api(FULL).post("/api/v1/guard/calls", call).json().path("refusal");

        assertThat(refusal.path("worker").asString())
                .isEqualTo("cli:" + member.user().login());
        assertThat(refusal.path("repository").isNull()).isTrue();
    }

    @Test
    void sessionsSurviveARestartExceptThoseOfAReplacedApiToken() throws Exception {
        SignedInMember member = SignedInMember.of(rig, user -> {});
        DashboardClient operator = dashboardClient().signedIn();
        DashboardClient signingIn = dashboardClient();
        URI atGitHub = signingIn.open("/sign-in/github").uri();
        // Simulates a session attribute that was serialized by a release with different classes.
        rig.sql(
                "UPDATE spring_session_attributes SET attribute_bytes = 'other' WHERE attribute_name LIKE '%CSRF_TOKEN'");

        rig.runWith(List.of(
                "server.port=" + URI.create(rig.api().url()).getPort(), "REVIEWLOOP_API_TOKEN=a-new-api-token"));

        assertThat(member.createToken("after", READ)).startsWith("rlt_");
        assertThat(textAt(signingIn.open(atGitHub + "&login=" + member.user().login()), "#who"))
                .isEqualTo("@" + member.user().login());
        assertThat(operator.open("/").uri().getPath()).isEqualTo("/sign-in");
    }
}
