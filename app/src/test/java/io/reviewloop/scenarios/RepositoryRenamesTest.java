package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.NamedToken;
import io.reviewloop.access.Requester;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.loop.repository.RepositoryIdentityStore;
import io.reviewloop.loop.repository.RepositoryIdentityTracker;
import io.reviewloop.loop.service.QuarantineService;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.startup.Settings;
import io.reviewloop.startup.SettingsReader;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SignedInMember;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Tests that access and settings follow ids, because a name can pass from one repository or organisation to another.
 */
class RepositoryRenamesTest extends ScenarioTestBase {
    private static final Map<String, String> FILES = Map.of("README.md", "# Ferry\n");

    private String confinementOfNewLoop(FakeRepository repository) {
        return confinementOf(
                registerAndAwaitReviewRequest(repository.openPullRequest("Add a line", Map.of("a.txt", "a\n"))));
    }

    private String confinementOf(LoopHandle loop) {
        return rig.api()
                .get(loop.path() + "/verification")
                .json()
                .path("confinement")
                .asString();
    }

    @Test
    void aProfileAndAQuarantineFollowAMovedRepositoryEvenIfItsLoopHasNoRepositoryId() {
        FakeRepository repository = github.createRepository("ci/barge", FILES);
        LoopHandle old =
                registerAndAwaitReviewRequest(repository.openPullRequest("Add a line", Map.of("a.txt", "a\n")));
        old.act("pause");
        rig.awaitRunningJobs();
        rig.sql("UPDATE loop SET repository_id = NULL, watch = 'NONE'");
        rig.sql("DELETE FROM profile_match");
        rig.bean(QuarantineService.class).impose(Requester.OPERATOR, Quarantine.Kind.REPOSITORY, "ci/barge", "");

        repository.rename("harbour/barge");
        old.resume().awaitsReview(0);

        assertThat(old.current().repository()).isEqualTo("harbour/barge");
        assertThat(confinementOf(old)).isEqualTo("CI");
        assertThat(confinementOfNewLoop(repository)).isEqualTo("CI");
        assertThat(rig.bean(QuarantineService.class).list(Requester.OPERATOR))
                .extracting(Quarantine::name)
                .containsExactly("harbour/barge");
    }

    @Test
    void aProfileFindsARepositoryThatWasRenamedBeforeItsFirstPullRequestAndStaysWithIt() throws IOException {
        FakeRepository renamed = github.createRepository("harbour/payments", FILES);
        renamed.rename("harbour/billing");
        Settings settings = SettingsReader.read(SettingSources.loadEnvironment(List.of(
                "--reviewloop.verify.profiles.pay.repositories=harbour/payments",
                "--reviewloop.verify.profiles.pay.env=SECRET=1")));

        assertThat(environmentOf(renamed, settings)).containsExactly("SECRET=1");
        assertThat(environmentOf(github.createRepository("harbour/payments", FILES), settings))
                .isEmpty();
        assertThat(environmentOf(renamed, settings)).containsExactly("SECRET=1");
    }

    /** Returns the repository's build environment as a freshly started node would resolve it. */
    private List<String> environmentOf(FakeRepository repository, Settings settings) {
        GitHubClientRegistry githubs = rig.bean(GitHubClientRegistry.class);
        var node = new RepositoryIdentityTracker(
                settings.verify(), rig.bean(RepositoryIdentityStore.class), githubs, rig.bean(LoopDatabase.class));
        var ref = PullRequestRef.parse(
                repository.openPullRequest("Add a line", Map.of("a.txt", "a\n")).url(),
                githubs.host().web());
        PullRequest pullRequest = githubs.clientFor(ref).find(ref).orElseThrow();
        node.recordRepositoryOf(pullRequest);
        return settings.verify()
                .policyFor(node.targetOf(pullRequest).repository())
                .env();
    }

    @Test
    void theReadersOfARepositoryThatTakesOverANameSeeNoneOfTheOldLoops() throws Exception {
        FakePullRequest pr = pullRequest();
        FakeRepository old = pr.repository();
        old.makePrivate();
        LoopHandle loop = registerAndAwaitReviewRequest(pr).act("stop");
        stopMonitoring(loop);
        String name = old.name();
        old.rename(name + "-archive");
        FakeRepository successor = github.createRepository(name, FILES);
        ServiceRestClient newcomer =
                SignedInMember.of(rig, user -> user.writes(successor)).api(NamedToken.Scope.FULL);

        assertThat(newcomer.get("/api/v1/loops").json().path("items")).isEmpty();
        assertThat(newcomer.get(loop.path()).status()).isEqualTo(404);

        rig.sql("UPDATE loop SET repository_id = NULL");
        rig.bean(RepositoryIdentityTracker.class).lookUpMissingIds(anyOwner -> true);

        assertThat(newcomer.get(loop.path()).status()).isEqualTo(404);
        ServiceRestClient reader =
                SignedInMember.of(rig, user -> user.reads(old)).api(NamedToken.Scope.READ);
        assertThat(reader.get("/api/v1/loops").json().path("items")).hasSize(1);
        assertThat(reader.get(loop.path()).status()).isEqualTo(200);
    }

    @Test
    void anOrganisationThatTakesOverAnAllowedNameIsNotAdmitted() throws Exception {
        SignedInMember.signedIn(rig, github.people().named("first-guest").joins("guests"));

        github.people().reassignOrganisationName("guests");
        github.people().named("squatter").joins("guests");

        assertThat(dashboardClient().signInWithGitHub("squatter").body()).contains("may not use this service");
    }
}
