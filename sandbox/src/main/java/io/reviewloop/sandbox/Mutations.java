package io.reviewloop.sandbox;

import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What each mutation does. */
record Mutations(World world) implements DataFetcher<Object> {
    private static final int LONGEST_BODY = 65_536;

    /** No source says that a code span keeps the agent away. */
    private static final Pattern AGENT_MENTION = Pattern.compile("(?i)@copilot");

    @Override
    public Object get(DataFetchingEnvironment field) {
        Map<String, Object> input = field.getArgumentOrDefault("input", Map.of());
        String name = field.getField().getName();
        Caller caller = Caller.of(field);
        if (!caller.may("pull_requests", "write")
                || (name.endsWith("resolveReviewThread") && !caller.may("contents", "write"))) {
            throw ApiError.notAccessible();
        }
        return switch (name) {
            case "requestCopilotCodeReview" -> {
                String refusal = logged(name, world.find(caller, input.get("pullRequestId"), FakePullRequest.class))
                        .copilot()
                        .request((String) input.get("reviewEffort"));
                yield refusal == null ? Map.of("success", true) : Map.of("success", false, "failureReason", refusal);
            }
            case "requestReviewsByLogin" ->
                requestByLogin(
                        logged(name, world.find(caller, input.get("pullRequestId"), FakePullRequest.class)), input);
            case "addPullRequestReviewThreadReply" -> {
                FakeThread thread = world.find(caller, input.get("pullRequestReviewThreadId"), FakeThread.class);
                logged(name, thread.review().pullRequest());
                yield Map.of("comment", Nodes.of(thread.addReply(caller.account(), commentIn(input))));
            }
            case "resolveReviewThread" -> {
                FakeThread thread = world.find(caller, input.get("threadId"), FakeThread.class);
                logged(name, thread.review().pullRequest());
                thread.resolve((String) input.get("resolutionReason"));
                // A mutation's own answer never lags.
                yield Map.of("thread", Map.of("id", thread.id(), "isResolved", true));
            }
            case "unresolveReviewThread" -> {
                FakeThread thread = world.find(caller, input.get("threadId"), FakeThread.class);
                logged(name, thread.review().pullRequest());
                thread.setResolved(false);
                yield Map.of("thread", Nodes.of(thread));
            }
            case "addReaction" -> {
                Object subject = world.find(caller, input.get("subjectId"), Object.class);
                logged(
                                name,
                                subject instanceof FakeThread.Comment comment
                                        ? comment.review().pullRequest()
                                        : ((FakeIssueComment) subject).pullRequest())
                        .thumbUp(String.valueOf(input.get("subjectId")));
                yield Map.of("reaction", Map.of("content", String.valueOf(input.get("content"))));
            }
            case "updatePullRequest" -> {
                FakePullRequest pullRequest =
                        logged(name, world.find(caller, input.get("pullRequestId"), FakePullRequest.class));
                pullRequest.describe(body(input));
                yield Map.of("pullRequest", Nodes.of(pullRequest));
            }
            case "addComment" -> {
                FakePullRequest pullRequest =
                        logged(name, world.find(caller, input.get("subjectId"), FakePullRequest.class));
                yield Map.of(
                        "commentEdge",
                        Map.of("node", Nodes.of(pullRequest.comment(caller.account(), commentIn(input)))));
            }
            case "updateIssueComment" -> {
                FakeIssueComment comment = world.find(caller, input.get("id"), FakeIssueComment.class);
                // No source says that one account may edit another's comment.
                if (!comment.author().equals(caller.account())) {
                    throw ApiError.notAccessible();
                }
                logged(name, comment.pullRequest());
                comment.edit(commentIn(input));
                yield Map.of("issueComment", Nodes.of(comment));
            }
            default -> throw new IllegalStateException("The schema has " + name + ", and nothing resolves it");
        };
    }

    private static Object requestByLogin(FakePullRequest pullRequest, Map<String, Object> input) {
        if (!Boolean.TRUE.equals(input.get("union"))) {
            pullRequest.dropRequestedPeople();
        }
        if (input.get("botLogins") instanceof List<?> bots && bots.contains(Account.COPILOT.login() + "[bot]")) {
            pullRequest.copilot().request(null);
        }
        return Map.of("pullRequest", Nodes.of(pullRequest));
    }

    private static FakePullRequest logged(String mutation, FakePullRequest pullRequest) {
        pullRequest.mutated(mutation);
        return pullRequest;
    }

    private String commentIn(Map<String, Object> input) {
        String body = body(input);
        if (AGENT_MENTION.matcher(body).find()) {
            world.summons().add(body);
        }
        return body;
    }

    private static String body(Map<String, Object> input) {
        String body = String.valueOf(input.get("body"));
        if (body.length() > LONGEST_BODY) {
            throw new ApiError("UNPROCESSABLE", "Body is too long (maximum is 65536 characters)");
        }
        return body;
    }
}
