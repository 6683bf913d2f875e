package io.reviewloop.live;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.sandbox.InlineComment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.junit.jupiter.api.function.Executable;
import tools.jackson.databind.JsonNode;

/** Sets tests up through GitHub's API, as the token's owner. */
final class GitHubTarget implements ContractTestTarget {
    /** Each edit of the description starts a run on the same commit, and the description decides its conclusion. */
    private static final String WORKFLOW = """
            on:
              pull_request:
                types: [edited]
            permissions: {}
            jobs:
              %s:
                runs-on: ubuntu-latest
                timeout-minutes: 2
                steps:
                  - run: test "$CONCLUSION" = SUCCESS
                    env:
                      CONCLUSION: ${{ github.event.pull_request.body }}
            """.formatted(CHECK);

    private final LiveSettings settings;
    private final ContractTestApiClient api;
    private final Deque<Executable> undoSteps = new ArrayDeque<>();

    GitHubTarget(LiveSettings settings) {
        this.settings = settings;
        this.api = new ContractTestApiClient(settings, settings.get(Variable.TOKEN));
    }

    @Override
    public LiveSettings settings() {
        return settings;
    }

    @Override
    public String openPullRequest(String branch, String base, String repositoryId) {
        String id = create(
                SetUpMutation.OPEN_PULL_REQUEST, Map.of("repository", repositoryId, "branch", branch, "base", base));
        undoSteps.push(() -> send(SetUpMutation.CLOSE_PULL_REQUEST, Map.of("id", id)));
        return id;
    }

    @Override
    public void submitReview(String pullRequest, InlineComment comment) {
        String review = startReview(pullRequest);
        if (comment.place() == InlineComment.Place.WHOLE_FILE) {
            send(SetUpMutation.COMMENT_ON_FILE, Map.of("id", review, "path", comment.path(), "body", comment.body()));
        } else {
            send(
                    SetUpMutation.COMMENT_ON_LINE,
                    Map.of("id", review, "path", comment.path(), "line", comment.lastLine(), "body", comment.body()));
        }
        send(SetUpMutation.SUBMIT_REVIEW, Map.of("id", review));
        // The review is no longer pending, so it cannot be deleted.
        undoSteps.pop();
    }

    @Override
    public void startPendingReview(String pullRequest) {
        startReview(pullRequest);
    }

    private String startReview(String pullRequest) {
        String id = create(SetUpMutation.START_REVIEW, Map.of("id", pullRequest));
        undoSteps.push(() -> send(SetUpMutation.DELETE_REVIEW, Map.of("id", id)));
        return id;
    }

    @Override
    public void requestPerson(String pullRequest, String login) {
        send(SetUpMutation.REQUEST_PERSON, Map.of("id", pullRequest, "login", login));
    }

    @Override
    public void requestTeam(String pullRequest, String slug) {
        send(SetUpMutation.REQUEST_TEAM, Map.of("id", pullRequest, "team", settings.owner() + "/" + slug));
    }

    @Override
    public Map<String, String> workflowFiles() {
        return Map.of(".github/workflows/reviewloop-live.yml", WORKFLOW);
    }

    @Override
    public void runCheck(String pullRequest, String conclusion) {
        send(SetUpMutation.EDIT_DESCRIPTION, Map.of("id", pullRequest, "body", conclusion));
    }

    private String create(SetUpMutation mutation, Map<String, ?> variables) {
        return send(mutation, variables).findPath("id").stringValue();
    }

    private JsonNode send(SetUpMutation mutation, Map<String, ?> variables) {
        return api.data(mutation.document(), variables);
    }

    /** Tries every step, newest first, even if one fails. */
    @Override
    public void cleanUp() {
        assertAll("Cleaning up " + settings.repositoryUrl(), undoSteps);
    }
}
