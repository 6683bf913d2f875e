package io.reviewloop.github;

import io.reviewloop.model.Effort;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.ReviewRequest.Outcome;
import io.reviewloop.model.ReviewRequest.Result;
import io.reviewloop.model.Rewording;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Our writes. {@link GitHub#write} hands this out for one write at a time, so that none goes unpaced. */
public final class Mutations {

    private static final Map<String, String> REFUSALS = Map.of(
            "ACTOR_INELIGIBLE",
                    "The token's account may not request Copilot reviews: give it a Copilot licence, or use another token. For a GitHub App, check that the organisation allows paid usage and reviews without a licence.",
            "REPOSITORY_INELIGIBLE",
                    "Copilot code review is not available in this repository: have an administrator enable it.",
            "APP_NOT_INSTALLED",
                    "Copilot's reviewer app is not installed here: have an administrator enable Copilot code review.",
            "LICENSED_ORGANIZATION_UNAVAILABLE",
                    "The organisation that licenses Copilot for this account is unavailable: ask its administrator.");

    public record Posted(NodeId id, String url) {}

    private final Api api;
    private final Rest actions;
    private final Snapshots snapshots;
    private final String login;
    private final WriteDeadline deadline;

    /** The deadline starts here, which is once the write has its turn. */
    Mutations(Api api, Rest actions, Snapshots snapshots, String login) {
        this.deadline = api.startDeadline();
        this.api = api;
        this.actions = actions;
        this.snapshots = snapshots;
        this.login = login;
    }

    /** Until then the write may still reach GitHub, so nobody else may repeat it. */
    public Instant inFlightUntil() {
        return deadline.inFlightUntil();
    }

    /** Whether a request is answered with a conflict while a review is pending. */
    public boolean refusesSecondRequest() {
        return api.capabilities().requesting() == GitHub.Requesting.DIRECT;
    }

    public Result requestReview(NodeId pullRequestId, @Nullable Effort effort) {
        GitHub.Requesting way = api.capabilities().requesting();
        try {
            return switch (way) {
                case DIRECT -> requestDirectly(pullRequestId, effort);
                case AS_REVIEWER -> requestByLogin(pullRequestId);
                case NONE -> new Result(Outcome.REFUSED, "This GitHub host offers no way to request a Copilot review.");
            };
        } catch (GitHubException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            return new Result(Outcome.REFUSED, "The request for a review failed. " + e.getMessage());
        }
    }

    private Result requestDirectly(NodeId pullRequestId, @Nullable Effort effort) {
        Map<String, Object> variables =
                effort == null ? Map.of("id", pullRequestId) : Map.of("id", pullRequestId, "effort", effort.name());
        JsonNode payload = mutate("request-review", variables, "/requestCopilotCodeReview");
        if (!payload.hasNonNull("failureReason")) {
            return new Result(payload.path("success").asBoolean(false) ? Outcome.TAKEN : Outcome.IGNORED, null);
        }
        String reason = payload.path("failureReason").asString();
        return switch (reason) {
            case "REQUEST_CONFLICT" -> new Result(Outcome.BY_OTHERS, null);
            case "NO_QUOTA_REMAINING" -> new Result(Outcome.NO_QUOTA, null);
            default ->
                new Result(
                        Outcome.REFUSED,
                        "GitHub refused the request (%s). %s"
                                .formatted(reason, REFUSALS.getOrDefault(reason, ""))
                                .strip());
        };
    }

    /** This mutation can answer success and register nothing, so only the list of reviewers confirms it. */
    private Result requestByLogin(NodeId pullRequestId) {
        JsonNode requests = mutate(
                "request-review-by-login",
                Map.of("id", pullRequestId),
                "/requestReviewsByLogin/pullRequest/reviewRequests");
        return new Result(snapshots.listsCopilot(requests, pullRequestId) ? Outcome.TAKEN : Outcome.IGNORED, null);
    }

    /** The reply's address, or empty if a pending review of our account swallowed it. */
    public Optional<String> reply(NodeId threadId, String body) {
        JsonNode comment =
                mutate("reply", Map.of("id", threadId, "body", body), "/addPullRequestReviewThreadReply/comment");
        return comment.path("state").asString().equals("SUBMITTED")
                ? Optional.of(comment.path("url").asString())
                : Optional.empty();
    }

    public void resolve(NodeId threadId, boolean fixed) {
        String pointer = "/resolveReviewThread/thread/isResolved";
        JsonNode resolved = api.capabilities().resolutionReason()
                ? mutate("resolve", Map.of("id", threadId, "reason", fixed ? "ADDRESSED" : "WONT_FIX"), pointer)
                : mutate("resolve-without-reason", Map.of("id", threadId), pointer);
        if (!resolved.asBoolean()) {
            throw new GitHubException(
                    GitHubException.Kind.REJECTED, "GitHub left a thread open when asked to resolve it.");
        }
    }

    public void unresolve(NodeId threadId) {
        mutate("unresolve", Map.of("id", threadId), "/unresolveReviewThread/thread");
    }

    /** GitHub also runs the jobs that depend on it again. */
    public void rerunJob(PullRequestRef ref, long job) {
        actions.trigger(deadline, "/repos/{owner}/{name}/actions/jobs/{job}/rerun", ref.owner(), ref.name(), job);
    }

    public String thumbUp(NodeId commentId) {
        return mutate("thumb-up", Map.of("id", commentId), "/addReaction/reaction/content")
                .asString();
    }

    /** False if the passage is no longer there. GitHub has no conditional edit, so the text is read at the last moment. */
    public boolean reword(NodeId pullRequestId, Rewording rewording) {
        String before = api.call("description", Map.of("id", pullRequestId), "/node/body")
                .asString();
        Optional<String> after = rewording.applyTo(before);
        after.filter(text -> !text.equals(before))
                .ifPresent(text -> mutate(
                        "edit-description",
                        Map.of("id", pullRequestId, "body", text),
                        "/updatePullRequest/pullRequest"));
        return after.isPresent();
    }

    public Posted addComment(NodeId pullRequestId, String body) {
        return Wire.read(
                mutate("add-comment", Map.of("id", pullRequestId, "body", body), "/addComment/commentEdge/node"),
                Posted.class);
    }

    /** One that an earlier credential wrote, and this one may not edit, is {@code NOT_FOUND} like one that is deleted. */
    public Posted editComment(NodeId commentId, String body) {
        try {
            return Wire.read(
                    mutate("edit-comment", Map.of("id", commentId, "body", body), "/updateIssueComment/issueComment"),
                    Posted.class);
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.FORBIDDEN
                    && !authorOf(commentId).equals(login)) {
                throw new GitHubException(GitHubException.Kind.NOT_FOUND, "The comment is another account's.");
            }
            throw e;
        }
    }

    private String authorOf(NodeId commentId) {
        return Authorship.loginOf(
                api.call("comment-author", Map.of("id", commentId), "/node").path("author"));
    }

    private JsonNode mutate(String name, Map<String, Object> variables, String pointer) {
        return api.mutate(name, variables, pointer, deadline);
    }
}
