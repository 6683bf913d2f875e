package io.reviewloop.github.client;

import static io.reviewloop.platform.messages.MarkdownSanitizer.disableBotTriggers;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.auth.OwnCommentDetector;
import io.reviewloop.github.ratelimit.WriteDeadline;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Effort;
import io.reviewloop.review.RequestMethod;
import io.reviewloop.review.Resolution;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.review.ReviewRequest.Result;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** ReviewLoop's writes to GitHub. Only {@link GitHubClient#write} creates an instance, so none bypasses pacing. */
public final class GitHubMutations {

    public record PostedComment(NodeId id, String url) {}

    private final GitHubGraphQlApi api;
    private final GitHubRestClient actions;
    private final GitHubRestClient statuses;
    private final String login;
    private final WriteDeadline deadline;

    GitHubMutations(
            GitHubGraphQlApi api,
            GitHubRestClient actions,
            GitHubRestClient statuses,
            String login,
            WriteDeadline deadline) {
        this.api = api;
        this.actions = actions;
        this.statuses = statuses;
        this.login = login;
        this.deadline = deadline;
    }

    /** The write may still reach GitHub until this time, so no other node may repeat it earlier. */
    public Instant inFlightUntil() {
        return deadline.inFlightUntil();
    }

    /** Returns whether GitHub answers a review request with a conflict while a review is pending. */
    public boolean rejectsDuplicateRequest() {
        return api.capabilities().requestMethod().orElse(null) instanceof RequestMethod.OwnMutation;
    }

    public Result requestReview(NodeId pullRequestId, @Nullable Effort effort) {
        RequestMethod method = api.capabilities().requestMethod().orElse(null);
        if (method == null) {
            String reviewer = api.reviewer().name();
            return new Result(
                    Outcome.REFUSED, "This GitHub host offers no way to request a %s review.".formatted(reviewer));
        }
        try {
            return method instanceof RequestMethod.OwnMutation own
                    ? requestDirectly(own, pullRequestId, effort)
                    : requestByLogin(pullRequestId);
        } catch (GitHubException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return new Result(Outcome.REFUSED, "The request for a review failed. " + e.getMessage());
        }
    }

    /** The only text of ours that is meant to trigger a bot. */
    public Result requestByComment(NodeId pullRequestId, ReviewBot bot, CommitId head) {
        String body = bot.requestComment() + "\n\n" + CommentMarkers.request(bot, head);
        try {
            mutate("add-comment", Map.of("id", pullRequestId, "body", body), "/addComment/commentEdge/node");
            return new Result(Outcome.TAKEN, null);
        } catch (GitHubException e) {
            if (!e.isRejection()) {
                throw e;
            }
            return new Result(Outcome.REFUSED, "The comment that requests a review was rejected. " + e.getMessage());
        }
    }

    private Result requestDirectly(RequestMethod.OwnMutation method, NodeId pullRequestId, @Nullable Effort effort) {
        Map<String, Object> variables =
                effort == null ? Map.of("id", pullRequestId) : Map.of("id", pullRequestId, "effort", effort.name());
        JsonNode payload = mutate(method.document(), variables, "/" + method.mutation());
        if (!payload.hasNonNull("failureReason")) {
            return new Result(payload.path("success").asBoolean(false) ? Outcome.TAKEN : Outcome.IGNORED, null);
        }
        String reason = payload.path("failureReason").asString();
        Outcome outcome = method.outcomes().get(reason);
        String rejection = "GitHub rejected the request (%s). %s"
                .formatted(reason, method.remedies().getOrDefault(reason, ""));
        return outcome != null ? new Result(outcome, null) : new Result(Outcome.REFUSED, rejection.strip());
    }

    /** This mutation can report success without effect, so only the list of requested reviewers confirms it. */
    private Result requestByLogin(NodeId pullRequestId) {
        String bot = api.reviewer().botLogin();
        String pointer = "/requestReviewsByLogin/pullRequest/reviewRequests";
        JsonNode requests =
                mutate("request-review-by-login", Map.of("id", pullRequestId, "login", bot + "[bot]"), pointer);
        Set<String> requested = new SnapshotReader(api).requestedBots(requests, pullRequestId);
        return new Result(requested.contains(bot) ? Outcome.TAKEN : Outcome.IGNORED, null);
    }

    /** Returns the reply's URL, or empty if GitHub put the reply into a pending review of our account. */
    public Optional<String> reply(NodeId threadId, String body) {
        JsonNode comment = mutate(
                "reply",
                Map.of("id", threadId, "body", disableBotTriggers(body)),
                "/addPullRequestReviewThreadReply/comment");
        return comment.path("state").asString().equals("SUBMITTED")
                ? Optional.of(comment.path("url").asString())
                : Optional.empty();
    }

    public void resolve(NodeId threadId, Resolution reason) {
        String pointer = "/resolveReviewThread/thread/isResolved";
        JsonNode resolved = api.capabilities().resolutionReason()
                ? mutate("resolve", Map.of("id", threadId, "reason", reason.name()), pointer)
                : mutate("resolve-without-reason", Map.of("id", threadId), pointer);
        if (!resolved.asBoolean()) {
            throw new GitHubException(GitHubException.Kind.REJECTED, "GitHub did not resolve the thread.");
        }
    }

    public void unresolve(NodeId threadId) {
        mutate("unresolve", Map.of("id", threadId), "/unresolveReviewThread/thread");
    }

    /** GitHub also reruns the jobs that depend on this job. */
    public void rerunJob(PullRequestRef ref, long job) {
        actions.writeWithoutBody(
                deadline, "/repos/{owner}/{name}/actions/jobs/{job}/rerun", ref.owner(), ref.name(), job);
    }

    /** A pull request shows the statuses of its base repository, even if its head is in a fork. */
    public void createStatus(PullRequestRef ref, CommitStatus status, String link) {
        Map<String, Object> body = Map.of(
                "context",
                CommitStatus.CONTEXT,
                "state",
                status.state().name().toLowerCase(Locale.ROOT),
                "description",
                status.description(),
                "target_url",
                link);
        statuses.write(
                deadline,
                body,
                "/repos/{owner}/{name}/statuses/{commit}",
                ref.owner(),
                ref.name(),
                status.commit().value());
    }

    public void addThumbsUp(NodeId commentId) {
        mutate("thumb-up", Map.of("id", commentId), "/addReaction/reaction/content");
    }

    /** Returns false if the passage is gone. GitHub has no conditional edit, so the text is read just before. */
    public boolean editDescription(NodeId pullRequestId, DescriptionEdit edit) {
        String before = api.call("description", Map.of("id", pullRequestId), "/node/body")
                .asString();
        Optional<String> after = edit.applyTo(before);
        if (after.isPresent() && !after.get().equals(before)) {
            Map<String, Object> variables = Map.of("id", pullRequestId, "body", after.get());
            mutate("edit-description", variables, "/updatePullRequest/pullRequest");
        }
        return after.isPresent();
    }

    public PostedComment addComment(NodeId pullRequestId, String body) {
        return postComment("add-comment", pullRequestId, disableBotTriggers(body), "/addComment/commentEdge/node");
    }

    /** Throws {@code NOT_FOUND}, as for a deleted comment, if only an earlier credential may edit the comment. */
    public PostedComment editComment(NodeId commentId, String body) {
        try {
            return postComment("edit-comment", commentId, disableBotTriggers(body), "/updateIssueComment/issueComment");
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.FORBIDDEN
                    && !authorOf(commentId).equals(login)) {
                throw new GitHubException(
                        GitHubException.Kind.NOT_FOUND, "Another account wrote the comment, so it cannot be edited.");
            }
            throw e;
        }
    }

    public void deleteComment(NodeId commentId) {
        mutate("delete-comment", Map.of("id", commentId), "/deleteIssueComment/__typename");
    }

    private PostedComment postComment(String name, NodeId id, String body, String pointer) {
        return GitHubJson.read(mutate(name, Map.of("id", id, "body", body), pointer), PostedComment.class);
    }

    private String authorOf(NodeId commentId) {
        return OwnCommentDetector.loginOf(
                api.call("comment-author", Map.of("id", commentId), "/node").path("author"));
    }

    private JsonNode mutate(String name, Map<String, Object> variables, String pointer) {
        return api.mutate(name, variables, pointer, deadline);
    }
}
