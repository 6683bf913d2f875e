package io.reviewloop.github.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.Person;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.Sandbox;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests responses that lack a field, and queries that GitHub rejects as too costly. */
class PartialResponsesTest extends GitHubClientTestBase {
    private GitHubClient github;

    @BeforeEach
    void start() {
        github = client(Sandbox.TOKEN, new WritePacer.Limits(Duration.ZERO, 60, 400));
    }

    @ParameterizedTest
    @CsvSource({
        "FORBIDDEN, reviewRequests.nodes.0.requestedReviewer, true",
        "FORBIDDEN, statusCheckRollup.contexts.nodes.0.checkSuite.workflowRun, true",
        "FORBIDDEN, annotations, true",
        "FORBIDDEN, headRepository.viewerPermission, true",
        "INTERNAL,  reviewRequests.nodes.0.requestedReviewer, false",
        "FORBIDDEN, reviewRequests, false",
        "FORBIDDEN, headRepository, false",
        "FORBIDDEN, autoMergeRequest, false",
        "FORBIDDEN, labels, false",
        "FORBIDDEN, reviews.nodes.0.author, false",
        "FORBIDDEN, reviewThreads.nodes.0, false"
    })
    void onlySomeFieldsAreOptional(String type, String path, boolean optional) {
        assertThat(new GraphQlError(type, "No.", List.<Object>of((Object[]) path.split("\\.", -1)))
                        .isAboutOptionalField())
                .isEqualTo(optional);
    }

    @Test
    void aHiddenTeamOrWorkflowHidesNothingElse() {
        pr.requestReviewFromTeam();
        pr.copilot().isAskedByAPerson();
        pr.merging().approve(FakeAccount.bot("renovate"));
        pr.checks().report("build", "FAILURE", "");
        pr.checks().report("build", "SUCCESS", "");
        pr.checks().require("build");
        pr.checks().hideWorkflowsFromToken();

        Snapshot snapshot = github.snapshot(new NodeId(pr.id()));

        assertThat(snapshot.isReviewPending()).isTrue();
        assertThat(snapshot.checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(snapshot.checkRuns()).singleElement().matches(CheckRun::required);
        assertThat(snapshot.reviewerVerdicts()).singleElement().matches(Snapshot.ReviewerVerdict::byBot);
    }

    @Test
    void aCostlySnapshotIsReadInSmallerPages() {
        for (int count = 0; count < 15; count++) {
            pr.copilot().submit(CopilotScript.findings(InlineComment.on("a.txt", 1, "Finding " + count)));
        }
        Snapshot whole = github.snapshot(new NodeId(pr.id()));
        sandbox.faults().limitQueriesTo(10);

        Snapshot paged = github.snapshot(new NodeId(pr.id()));
        assertThat(paged.reviews()).hasSize(15).isEqualTo(whole.reviews());
        assertThat(paged.threadsById()).hasSize(15).isEqualTo(whole.threadsById());

        sandbox.faults().limitQueriesTo(0);
        assertThatThrownBy(() -> github.snapshot(new NodeId(pr.id())))
                .isInstanceOfSatisfying(
                        GitHubException.class, e -> assertThat(e.kind()).isEqualTo(GitHubException.Kind.UNAVAILABLE));
    }

    @Test
    void aCostlyBatchIsHalved() {
        List<NodeId> ids = IntStream.range(0, 3)
                .mapToObj(n -> new NodeId(pr.repository()
                        .openPullRequest("Edit " + n, Map.of("b.txt", "b\n"))
                        .id()))
                .toList();
        sandbox.faults().limitQueriesTo(1);

        assertThat(github.probe(ids).fingerprints()).containsOnlyKeys(ids);
        assertThat(github.probe(ids).points()).isEqualTo(5);
        assertThat(github.candidateClient().read(ids).candidates()).containsOnlyKeys(ids);
        assertThat(github.candidateClient()
                        .search("harbour/ferry", Instant.EPOCH, null)
                        .next())
                .isNotNull();

        sandbox.faults().limitQueriesTo(0);
        assertThat(github.candidateClient().read(ids).failed()).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aCostlyLookupOfABranchIsReadInSmallerPages() {
        String branch = github.snapshot(new NodeId(pr.id())).pullRequest().headBranch();
        List<String> ids = List.of(
                pr.id(),
                pr.repository().openPullRequestFrom(branch, "main").id(),
                pr.repository().openPullRequestFrom(branch, "main").id());
        sandbox.faults().limitQueriesTo(1);

        assertThat(github.findByBranch("harbour", "ferry", branch).orElseThrow())
                .extracting(found -> found.id().value())
                .isEqualTo(ids);
    }

    @Test
    void aCostlyLookupOfRepositoriesIsHalved() {
        List<NodeId> ids = List.of(
                new NodeId(pr.id()),
                new NodeId(pr.repository()
                        .openPullRequest("Edit", Map.of("b.txt", "b\n"))
                        .id()));
        sandbox.faults().limitQueriesTo(1);

        assertThat(github.directory().findRepositoriesOfPullRequests(ids)).containsOnlyKeys(ids);
        assertThat(github.directory().permissions(new Person(1, "ada"), List.of("harbour/gone", "harbour/ferry")))
                .containsEntry("harbour/gone", GitHubDirectory.RepositoryPermission.NONE)
                .hasEntrySatisfying(
                        "harbour/ferry",
                        repositoryPermission -> assertThat(repositoryPermission.repositoryId())
                                .isEqualTo(new NodeId(pr.repository().id())));

        sandbox.faults().limitQueriesTo(0);
        assertThatThrownBy(() -> github.directory().permissions(new Person(1, "ada"), List.of("harbour/ferry")))
                .isInstanceOf(GitHubException.class);
    }
}
