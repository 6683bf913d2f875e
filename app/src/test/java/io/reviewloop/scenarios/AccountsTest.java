package io.reviewloop.scenarios;

import static io.reviewloop.model.NamedToken.Scope.FULL;
import static io.reviewloop.model.NamedToken.Scope.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Directory;
import io.reviewloop.github.GitHubs;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Person;
import io.reviewloop.sandbox.FakePeople;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.RateLimit;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.secrets.Masking;
import io.reviewloop.testing.Member;
import io.reviewloop.testing.Visitor;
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

/** Signing in with GitHub, named tokens, and losing access. {@link EveryDoorTest} has who may do what. */
class AccountsTest extends Scenario {
    private static final Duration RECHECK = Duration.ofMinutes(5);
    private static final String LOOPS = "/api/v1/loops";

    private FakeRepository privateWithLoops(int loops) {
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
    void theRecordAndTheLoopsPageNameWhoActed() throws Exception {
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        var pr = repository.openPullRequest("Add the timetable", Map.of("a.txt", "a\n"));
        pr.copilot().will(new Script.Silence(true));
        Member writer = Member.of(rig, user -> user.writes(repository));
        ServiceClient api = writer.api(FULL);
        String page = "/loops/"
                + api.post(LOOPS, Map.of("pullRequest", pr.url()))
                        .json()
                        .path("id")
                        .asLong();
        Visitor later = visitor();

        later.open(page);
        assertThat(later.signInWithGitHub(writer.user().login()).uri().getPath())
                .isEqualTo(page);
        later.submit(page + "/pause", "");
        rig.api().post("/api/v1" + page + "/stop", "");

        String login = "@" + writer.user().login();
        assertThat(shown(later.open(page), "#actions"))
                .containsSubsequence(
                        "Stopped the loop. a holder of the API token",
                        "Paused the loop. " + login + " ·",
                        "Registered",
                        login + ", by the token \"full\"");
        HttpResponse<String> ofThePublic = Member.of(rig, user -> {}).browser().open(page);
        assertThat(shown(ofThePublic, "#read-only")).contains("write access to " + repository.name());
        assertThat(shown(ofThePublic, "main button")).isEmpty();
    }

    @Test
    void listsCountAndPageOnlyWhatIsReadableAndOnlyWritersAreNeeded() throws Exception {
        FakeRepository first = privateWithLoops(10);
        privateWithLoops(10);
        FakeRepository last = privateWithLoops(10);
        Member member = Member.of(rig, user -> user.reads(first).writes(last));
        ServiceClient api = member.api(READ);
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
        assertThat(shown(home, "#all-title")).isEqualTo("All loops 20");
        assertThat(shown(home, "#needs-you-title")).isEqualTo("2 pull requests need you");
        assertThat(shown(home, "footer")).isEmpty();
        for (long asking : List.of(before + 5, before + 10)) {
            HttpResponse<String> read = member.browser().open("/loops/" + asking);
            assertThat(shown(read, "#asks")).isNotEmpty();
            assertThat(shown(read, "main button")).isEmpty();
        }
    }

    @Test
    void aHundredRepositoriesCostOnePoint() {
        FakeRepository theirs = privateWithLoops(0);
        FakePeople.User user = github.people().named("busy").writes(theirs);
        List<String> repositories = Stream.concat(
                        IntStream.range(0, 199).mapToObj("gone/repository-%d"::formatted), Stream.of(theirs.name()))
                .toList();
        int before = github.rateLimit().calls().size();

        Map<String, Directory.Grant> found = rig.bean(GitHubs.class)
                .of("harbour")
                .directory()
                .permissions(new Person(user.id(), "busy"), repositories);

        assertThat(found)
                .hasSize(200)
                .containsEntry("gone/repository-0", Directory.Grant.NONE)
                .containsEntry(theirs.name(), new Directory.Grant(new NodeId(theirs.id()), Permission.WRITE));
        assertThat(github.rateLimit().calls().stream()
                        .skip(before)
                        .filter(call -> call.rootField().equals("repository")))
                .extracting(RateLimit.Call::cost)
                .containsExactly(1, 1);
    }

    @Test
    void whoeverIsRemovedOnGitHubIsOutWithinTheRecheckWithTheirTokens() throws Exception {
        FakeRepository repository = privateWithLoops(1);
        String loop = firstLoopOf(repository);
        Member member = Member.of(rig, user -> user.reads(repository));
        ServiceClient api = member.api(FULL);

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
    void whileGitHubCannotSayNothingIsShownAndTheOperatorStillGetsIn() throws Exception {
        FakeRepository repository = privateWithLoops(1);
        Member member = Member.of(rig, user -> user.writes(repository));
        Member guest = Member.signedIn(rig, github.people().named("guest").joins("guests"));
        ServiceClient api = member.api(FULL);
        rig.clock.advance(RECHECK);

        github.faults().always("repository", Faults.Fault.BAD_GATEWAY);
        assertThat(api.get(LOOPS).status()).isEqualTo(502);
        assertThat(shown(member.browser().open("/"), "main"))
                .contains("nothing was shown or done")
                .doesNotContain("fare");
        github.faults().clear();
        assertThat(api.get("/api/v1" + firstLoopOf(repository)).status()).isEqualTo(200);

        rig.clock.advance(RECHECK);
        github.faults().always("repository", Faults.Fault.UNAUTHORIZED);
        assertThat(api.get(LOOPS).json().get("items")).isEmpty();
        github.faults().clear();

        github.people().hideMembers("crew", true);
        try {
            rig.clock.advance(RECHECK);
            assertThat(api.get(LOOPS).detail()).contains("which organisations you belong to");
            assertThat(shown(member.browser().open("/"), "main")).contains("which organisations you belong to");
            assertThat(guest.browser().open("/").statusCode()).isEqualTo(200);
            assertThat(shown(member.browser().signedIn().open("/"), "footer")).contains("GitHub API budget");
        } finally {
            github.people().hideMembers("crew", false);
        }
    }

    @Test
    void onlyThoseWhoAreNamedOrMembersGetIn() throws Exception {
        FakePeople.User invited =
                github.people().named("invited").isInvitedTo("crew").joins("elsewhere");

        HttpResponse<String> refused = visitor().signInWithGitHub("invited");

        assertThat(refused.statusCode()).isEqualTo(401);
        assertThat(shown(refused, "[role=alert]"))
                .contains("add invited:" + invited.id() + " to reviewloop.sign-in.users");
        assertThat(shown(visitor().signInWithGitHub(""), "[role=alert]")).contains("cancelled");
        assertThat(Member.signedIn(rig, github.people().named("listed-user"))
                        .api(FULL)
                        .get("/api/v1/record/chains/service")
                        .status())
                .isEqualTo(403);
        assertThat(Member.signedIn(rig, github.people().named("listed-admin"))
                        .api(READ)
                        .get("/api/v1/record/chains/service")
                        .status())
                .isEqualTo(200);
        assertThat(rig.count("spring_session_attributes WHERE position('gho_' IN attribute_bytes) > 0"))
                .isZero();
    }

    @Test
    void aCallbackCountsOnlyInItsOwnBrowserAndWithACodeThatGitHubTakes() throws Exception {
        Visitor visitor = visitor();
        String state = visitor.open("/sign-in/github").uri().getRawQuery().replaceFirst(".*(state=[^&]+).*", "$1");
        String callback = "/sign-in/github/callback?code=stale&" + state;

        assertThat(shown(visitor().open(callback), "[role=alert]")).contains("Sign in again");
        assertThat(shown(visitor.open(callback), "[role=alert]")).contains("Sign in again");
        assertThat(visitor.open("/sign-in/elsewhere").uri().getPath()).isEqualTo("/sign-in");
    }

    @Test
    void whoeverTakesOverALoginGetsNothingOfItsLastOwner() throws Exception {
        FakeRepository theirs = privateWithLoops(1);
        Member admin = Member.signedIn(rig, github.people().named("former-admin"));
        Member member = Member.of(rig, user -> user.joins("crew"));
        ServiceClient oldToken = member.api(FULL);
        String login = member.user().login();
        admin.user().rename("renamed-admin");
        member.user().rename("renamed-member");

        github.people().named("former-admin");
        Member successor =
                Member.signedIn(rig, github.people().named(login).joins("crew").writes(theirs));
        rig.clock.advance(RECHECK);

        assertThat(visitor().signInWithGitHub("former-admin").statusCode()).isEqualTo(401);
        assertThat(shown(visitor().signInWithGitHub("renamed-admin"), "footer")).contains("GitHub API budget");
        assertThat(shown(successor.browser().open("/tokens"), "#tokens")).contains("There are none");
        assertThat(oldToken.get(LOOPS).status()).isEqualTo(401);
        assertThat(rig.bean(GitHubs.class)
                        .of("harbour")
                        .directory()
                        .permissions(new Person(member.user().id(), login), List.of(theirs.name())))
                .containsEntry(theirs.name(), new Directory.Grant(new NodeId(theirs.id()), Permission.NONE));
        Member.signedIn(rig, member.user());
        assertThat(oldToken.get(LOOPS).status()).isEqualTo(200);
    }

    @Test
    void aTokenIsShownOnceKeptAsADigestAndRevokedAtOnce(@TempDir Path folder) throws Exception {
        var terminal = terminalIn(folder);
        String secret =
                terminal.run("token", "create", "metrics").exits(0).out().strip();
        var metrics = new ServiceClient(rig.api().url(), secret);
        Member member = Member.of(rig, user -> {});
        ServiceClient members = member.api(FULL);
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
        assertThat(new Masking(List.of()).mask("curl " + secret)).isEqualTo("curl ***");
        assertThat(terminal.run("token", "create", "METRICS").exits(1).err()).contains("already");
        assertThat(terminal.run("token", "create", secret).exits(1).err())
                .contains("up to 40")
                .doesNotContain(secret);

        assertThat(members.get("/api/v1/tokens").json().path("items").findValuesAsString("name"))
                .containsExactly("full");
        assertThat(members.post("/api/v1/tokens/" + id + "/revoke", "").status())
                .isEqualTo(404);
        JsonNode minted = members.post("/api/v1/tokens", Map.of("name", "child", "scope", "FULL"))
                .json();
        var child = new ServiceClient(rig.api().url(), minted.path("secret").asString());
        assertThat(child.get("/actuator").status()).isEqualTo(403);

        member.browser().open("/tokens");
        member.browser().submit("/tokens/" + minted.at("/token/id").asLong() + "/revoke", "");
        terminal.run("token", "revoke", id).exits(0);
        assertThat(List.of(metrics.get(LOOPS).status(), child.get(LOOPS).status()))
                .containsOnly(401);
        assertThat(shown(visitor().signedIn().open("/guard"), "#record"))
                .contains("Revoked the token \"child\". @" + member.user().login());
    }

    @Test
    void aPersonsOwnCliCannotSpeakForAnotherUserOrRepository() throws Exception {
        Member member = Member.of(rig, user -> {});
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
    void sessionsAndSignInsUnderWayOutlastTheirNodeButNotTheApiToken() throws Exception {
        Member member = Member.of(rig, user -> {});
        Visitor operator = visitor().signedIn();
        Visitor underWay = visitor();
        URI atGitHub = underWay.open("/sign-in/github").uri();
        // As if a release with other classes had stored it.
        rig.sql(
                "UPDATE spring_session_attributes SET attribute_bytes = 'other' WHERE attribute_name LIKE '%CSRF_TOKEN'");

        rig.use(List.of(
                "server.port=" + URI.create(rig.api().url()).getPort(), "REVIEWLOOP_API_TOKEN=a-new-api-token"));

        assertThat(member.secret("after", READ)).startsWith("rlt_");
        assertThat(shown(underWay.open(atGitHub + "&login=" + member.user().login()), "#who"))
                .isEqualTo("@" + member.user().login());
        assertThat(operator.open("/").uri().getPath()).isEqualTo("/sign-in");
    }
}
