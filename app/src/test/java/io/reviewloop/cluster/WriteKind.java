package io.reviewloop.cluster;

import io.reviewloop.sandbox.FakePullRequest;
import java.util.function.Predicate;

/** The kinds of write, each with a way to recognise its HTTP request for one pull request. */
enum WriteKind {
    REQUEST,
    PUSH,
    REPLY,
    RESOLVE,
    STATUS_COMMENT,
    NOTIFICATION;

    Predicate<String> requestMatcher(FakePullRequest pr) {
        String thread = pr.threads().get(0).id();
        return switch (this) {
            case REQUEST -> mutation("requestCopilotCodeReview", pr.id());
            case PUSH ->
                request -> request.startsWith("POST /%s.git/git-receive-pack"
                        .formatted(pr.repository().name()));
            case REPLY -> mutation("addPullRequestReviewThreadReply", thread);
            case RESOLVE -> mutation("resolveReviewThread", thread);
            case STATUS_COMMENT -> mutation("addComment", pr.id());
            case NOTIFICATION ->
                request -> request.startsWith("POST /hook")
                        && request.contains(pr.url())
                        && request.contains("loop.converged");
        };
    }

    private static Predicate<String> mutation(String name, String nodeId) {
        return request -> request.contains(name + "(") && request.contains('"' + nodeId + '"');
    }
}
