package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** GitHub's JSON, as our documents select it. Enum values stay strings, since GitHub adds new ones. */
final class Wire {
    static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Wire() {}

    static <T> T read(JsonNode node, Class<T> type) {
        return JSON.treeToValue(node, type);
    }

    record Header(
            String id,
            int number,
            String url,
            String title,
            @Nullable Actor author,
            String body,
            PullRequest.State state,
            boolean isCrossRepository,
            String baseRefName,
            String headRefName,
            String headRefOid,
            Repository repository) {
        PullRequest toModel() {
            String[] names = repository.nameWithOwner().split("/", 2);
            Ref defaultBranch = repository.defaultBranchRef();
            return new PullRequest(
                    id,
                    new PullRequestRef(names[0], names[1], number),
                    url,
                    Prose.storable(title),
                    author == null ? "ghost" : requireNonNull(author.login()),
                    body,
                    state,
                    isCrossRepository,
                    baseRefName,
                    headRefName,
                    headRefOid,
                    !isCrossRepository
                            && defaultBranch != null
                            && defaultBranch.name().equals(headRefName));
        }
    }

    record Repository(String nameWithOwner, @Nullable Ref defaultBranchRef) {}

    record Ref(String name) {}

    record Commit(String oid) {}

    record Node(String id) {}

    record Actor(
            @com.fasterxml.jackson.annotation.JsonProperty("__typename")
            String type,

            @Nullable String login) {
        /** People can register look-alike names, so nothing less than the type and the exact login will do. */
        boolean isCopilot() {
            return type.equals("Bot") && "copilot-pull-request-reviewer".equals(login);
        }
    }

    /** A review or a comment. */
    interface Authored {
        @Nullable
        Actor author();

        @Nullable
        Boolean isCopilotCodeReview();

        String state();

        default boolean byCopilot() {
            Boolean provenance = isCopilotCodeReview();
            Actor author = author();
            return provenance != null ? provenance : author != null && author.isCopilot();
        }

        default boolean draft() {
            return state().equals("PENDING");
        }
    }

    record RequestNode(@Nullable Actor requestedReviewer) {
        boolean isForCopilot() {
            return requestedReviewer != null && requestedReviewer.isCopilot();
        }
    }

    record ReviewNode(
            String id,
            String url,
            String state,
            String body,
            @Nullable Instant submittedAt,
            boolean viewerDidAuthor,
            boolean authorCanPushToRepository,
            @Nullable Actor author,
            @Nullable Commit commit,
            @Nullable Boolean isCopilotCodeReview,
            @Nullable String copilotCodeReviewEffort)
            implements Authored {}

    record ThreadNode(
            String id,
            boolean isResolved,
            boolean isOutdated,
            String path,
            String subjectType,
            String diffSide,
            @Nullable String startDiffSide,
            @Nullable Integer line,
            @Nullable Integer startLine,
            @Nullable Integer originalLine,
            @Nullable Integer originalStartLine,
            JsonNode comments) {}

    record CommentNode(
            String url,
            String body,
            String diffHunk,
            String state,
            boolean viewerDidAuthor,
            @Nullable Actor author,
            @Nullable Commit originalCommit,
            @Nullable Node pullRequestReview,
            @Nullable Boolean isCopilotCodeReview)
            implements Authored {}

    record IssueCommentNode(String id, String url, String body, boolean viewerDidAuthor) {}
}
