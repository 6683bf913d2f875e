package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.Requester;
import io.reviewloop.config.SettingSources;
import io.reviewloop.config.Settings;
import io.reviewloop.config.SettingsReader;
import io.reviewloop.facade.QuarantineService;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.RepositoryIds;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.KnownRepositories;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Quarantine;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Member;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Names pass from one repository or organisation to another, and ids do not. */
class RenamesTest extends Scenario {
    private static final Map<String, String> FILES = Map.of("README.md", "# Ferry\n");

    private String confinementOfNewLoop(FakeRepository repository) {
        return confinementOf(waitingOn(repository.openPullRequest("Add a line", Map.of("a.txt", "a\n"))));
    }

    private String confinementOf(LoopHandle loop) {
        return rig.api()
                .get(loop.path() + "/verification")
                .json()
                .path("confinement")
                .asString();
    }

    @Test
    void aProfileAndAQuarantineFollowARepositoryThatMovesEvenForALoopWithNoId() {
        FakeRepository repository = github.createRepository("ci/barge", FILES);
        LoopHandle old = waitingOn(repository.openPullRequest("Add a line", Map.of("a.txt", "a\n")));
        old.act("pause");
        rig.awaitRunningJobs();
        rig.sql("UPDATE loop SET repository_id = NULL, watch = 'NONE'");
        rig.sql("DELETE FROM profile_match");
        rig.bean(QuarantineService.class).impose(Requester.OPERATOR, Quarantine.Kind.REPOSITORY, "ci/barge", "");

        repository.rename("harbour/barge");
        old.resume().awaitsReview(0);

        assertThat(old.now().repository()).isEqualTo("harbour/barge");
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
        Settings settings = SettingsReader.read(SettingSources.with(List.of(
                "--reviewloop.verify.profiles.pay.repositories=harbour/payments",
                "--reviewloop.verify.profiles.pay.env=SECRET=1")));

        assertThat(environmentOf(renamed, settings)).containsExactly("SECRET=1");
        assertThat(environmentOf(github.createRepository("harbour/payments", FILES), settings))
                .isEmpty();
        assertThat(environmentOf(renamed, settings)).containsExactly("SECRET=1");
    }

    /** As a node that has just started would find it. */
    private List<String> environmentOf(FakeRepository repository, Settings settings) {
        GitHubs githubs = rig.bean(GitHubs.class);
        var node = new KnownRepositories(settings, rig.bean(RepositoryIds.class), githubs, rig.bean(Store.class));
        var ref = PullRequestRef.parse(
                repository.openPullRequest("Add a line", Map.of("a.txt", "a\n")).url(),
                githubs.host().web());
        PullRequest pullRequest = githubs.of(ref).find(ref).orElseThrow();
        node.see(pullRequest);
        return settings.verify()
                .policyFor(node.targetOf(pullRequest).repository())
                .env();
    }

    @Test
    void theReadersOfARepositoryThatTakesOverANameSeeNoneOfTheOldLoops() throws Exception {
        FakePullRequest pr = pullRequest();
        FakeRepository old = pr.repository();
        old.makePrivate();
        LoopHandle loop = waitingOn(pr).act("stop");
        unwatch(loop);
        String name = old.name();
        old.rename(name + "-archive");
        FakeRepository successor = github.createRepository(name, FILES);
        ServiceClient newcomer = Member.of(rig, user -> user.writes(successor)).api(NamedToken.Scope.FULL);

        assertThat(newcomer.get("/api/v1/loops").json().path("items")).isEmpty();
        assertThat(newcomer.get(loop.path()).status()).isEqualTo(404);

        rig.sql("UPDATE loop SET repository_id = NULL");
        rig.bean(KnownRepositories.class).lookUpMissingIds();

        assertThat(newcomer.get(loop.path()).status()).isEqualTo(404);
        ServiceClient reader = Member.of(rig, user -> user.reads(old)).api(NamedToken.Scope.READ);
        assertThat(reader.get("/api/v1/loops").json().path("items")).hasSize(1);
        assertThat(reader.get(loop.path()).status()).isEqualTo(200);
    }

    @Test
    void anOrganisationThatTakesOverAnAllowedNameIsNotAdmitted() throws Exception {
        Member.signedIn(rig, github.people().named("first-guest").joins("guests"));

        github.people().passNameOn("guests");
        github.people().named("squatter").joins("guests");

        assertThat(visitor().signInWithGitHub("squatter").body()).contains("may not use this service");
    }
}
