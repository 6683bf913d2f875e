package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.live.ScratchRepository.PullRequest;
import io.reviewloop.sandbox.InlineComment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * The base of the tests that state how GitHub behaves. They run against the sandbox, or against GitHub under the Maven
 * profile {@code live}. A test acts and observes only through GraphQL, REST and git. See CONTRIBUTING.md.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContractTestBase {
    /** How long ReviewLoop allows a write to take before reads show it, as in {@code Situation.READ_LAG}. */
    static final Duration READ_LAG = Duration.ofMinutes(2);

    /** How long Copilot or Actions may take. */
    static final Duration JOB_TIME = Duration.ofMinutes(15);

    static final String ADD_COMMENT =
            "mutation($id: ID!, $body: String!) { addComment(input: {subjectId: $id, body: $body}) { commentEdge { node { id body } } } }";

    ContractTestTarget target;
    LiveSettings settings;
    ScratchRepository repository;

    /** Calls with the person's token. */
    ContractTestApiClient user;

    private PullRequest shared;

    @BeforeAll
    void connect(@TempDir Path folder) throws IOException {
        target = Boolean.getBoolean("live")
                ? new GitHubTarget(LiveSettings.fromEnvironment(System.getenv()))
                : new SandboxTarget(folder.resolve("sandbox"));
        settings = target.settings();
        user = new ContractTestApiClient(settings, settings.get(Variable.TOKEN));
        repository = new ScratchRepository(target, folder.resolve("clone"));
    }

    @AfterAll
    void cleanUp() {
        if (repository != null) {
            assertAll(target::cleanUp, repository::close, target::stop);
        }
    }

    /** One pull request for all the tests of a class that do not disturb each other. */
    PullRequest sharedPullRequest() {
        if (shared == null) {
            shared = newPullRequest();
        }
        return shared;
    }

    PullRequest newPullRequest() {
        return repository.openPullRequest(Map.of());
    }

    /** Starts a thread on this line of the pull request's file, and returns its id. */
    String threadOnLine(PullRequest pullRequest, int line) {
        return thread(pullRequest, InlineComment.on(ScratchRepository.FILE, line, uniqueText()));
    }

    String thread(PullRequest pullRequest, InlineComment comment) {
        target.submitReview(pullRequest.id(), comment);
        Predicate<JsonNode> isNew =
                thread -> text(thread, "/comments/nodes/0/body").equals(comment.body());
        JsonNode threads = waiting("the new thread is listed", READ_LAG)
                .until(
                        () -> read(
                                        pullRequest,
                                        "reviewThreads(last: 100) { nodes { id comments(first: 1) { nodes { body } } } }")
                                .at("/reviewThreads/nodes"),
                        nodes -> nodes.valueStream().anyMatch(isNew));
        return text(threads.valueStream().filter(isNew).findFirst().orElseThrow(), "/id");
    }

    JsonNode read(PullRequest pullRequest, String fields) {
        return read("PullRequest", pullRequest.id(), fields);
    }

    JsonNode readThread(String id, String fields) {
        return read("PullRequestReviewThread", id, fields);
    }

    private JsonNode read(String type, String id, String fields) {
        return user.data(nodeQuery(type, fields), Map.of("id", id)).path("node");
    }

    static String nodeQuery(String type, String fields) {
        return "query($id: ID!) { node(id: $id) { ... on %s { %s } } }".formatted(type, fields);
    }

    /** Repeats the assertions until they hold, because a read may lag behind a write. */
    void eventually(String assumption, ThrowingRunnable assertions) {
        waiting(assumption, READ_LAG).untilAsserted(assertions);
    }

    ConditionFactory waiting(String assumption, Duration limit) {
        // A long wait reads less often, to spare the token's hourly points.
        Duration interval = settings.pause().multipliedBy(limit.equals(JOB_TIME) ? 10 : 1);
        return Awaitility.await(assumption)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(interval)
                .atMost(limit);
    }

    /** Replies in the thread, and returns the new comment. */
    static JsonNode reply(ContractTestApiClient caller, String thread, String body) {
        return caller.data("""
                        mutation($id: ID!, $body: String!) {
                          addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $id, body: $body}) {
                            comment { id state body viewerDidAuthor author { __typename login } pullRequestReview { id state body } }
                          }
                        }""", Map.of("id", thread, "body", body)).at("/addPullRequestReviewThreadReply/comment");
    }

    /** A run trusts the state and the lease in its status comment only if the last editor is the author. */
    void assertThatAnEditNamesItsEditor(ContractTestApiClient caller) {
        String id = text(
                caller.data(ADD_COMMENT, Map.of("id", sharedPullRequest().id(), "body", uniqueText())),
                "/addComment/commentEdge/node/id");
        String fields = "body updatedAt lastEditedAt author { __typename login } editor { __typename login }";
        JsonNode added = waiting("the new comment is shown", READ_LAG)
                .ignoreExceptions()
                .until(() -> read("IssueComment", id, fields), JsonNode::isObject);
        assertThat(text(added, "/lastEditedAt")).isEmpty();
        assertThat(added.path("editor").isNull()).isTrue();
        String body = uniqueText();

        caller.data(
                "mutation($id: ID!, $body: String!) { updateIssueComment(input: {id: $id, body: $body}) { __typename } }",
                Map.of("id", id, "body", body));

        JsonNode edited = waiting("the edit is shown", READ_LAG)
                .until(
                        () -> read("IssueComment", id, fields),
                        comment -> text(comment, "/body").equals(body));
        assertThat(edited.path("editor")).isEqualTo(edited.path("author"));
        assertThat(Instant.parse(text(edited, "/updatedAt")))
                .isAfterOrEqualTo(Instant.parse(text(edited, "/lastEditedAt")));
    }

    /** Resolves the thread, and returns whether the mutation's own answer shows it resolved. */
    static boolean resolve(ContractTestApiClient caller, String thread) {
        return caller.data(
                        "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }",
                        Map.of("id", thread))
                .at("/resolveReviewThread/thread/isResolved")
                .booleanValue();
    }

    /** Buys a review at the lowest effort, and returns the mutation's payload. */
    JsonNode requestCopilot(ContractTestApiClient caller, PullRequest pullRequest) {
        settings.assumeSet(Variable.BUY_REVIEWS);
        return caller.data(
                        "mutation($id: ID!) { requestCopilotCodeReview(input: {pullRequestId: $id, reviewEffort: LITE}) { success failureReason } }",
                        Map.of("id", pullRequest.id()))
                .path("requestCopilotCodeReview");
    }

    /** Waits until Copilot has submitted at least this many reviews, and returns all of them. */
    List<JsonNode> awaitCopilot(PullRequest pullRequest, int count) {
        target.letCopilotFinish(pullRequest.id());
        String fields =
                "reviews(last: 20) { nodes { isCopilotCodeReview copilotCodeReviewEffort author { __typename login } commit { oid } } }";
        return waiting("Copilot submits the requested review", JOB_TIME)
                .until(
                        () -> read(pullRequest, fields)
                                .at("/reviews/nodes")
                                .valueStream()
                                .filter(review ->
                                        review.path("isCopilotCodeReview").booleanValue())
                                .toList(),
                        reviews -> reviews.size() >= count);
    }

    static String uniqueText() {
        return "Test comment " + UUID.randomUUID();
    }

    /** The value at this JSON pointer as text, or empty if it is null or missing. */
    static String text(JsonNode node, String pointer) {
        JsonNode value = node.at(pointer);
        return value.isNull() ? "" : value.asString("");
    }

    /** The {@link #text} of each element of a list. */
    static List<String> texts(JsonNode list, String pointer) {
        return list.valueStream().map(element -> text(element, pointer)).toList();
    }
}
