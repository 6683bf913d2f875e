package io.reviewloop.sandbox;

import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import java.util.List;
import java.util.Map;

/** Executes the GraphQL mutations. */
record MutationResolver(SandboxState sandboxState) implements DataFetcher<Object> {
    private static final int MAX_BODY_LENGTH = 65_536;

    @Override
    public Object get(DataFetchingEnvironment field) {
        Map<String, Object> input = field.getArgumentOrDefault("input", Map.of());
        String name = field.getField().getName();
        SandboxCaller caller = SandboxCaller.of(field);
        if (!caller.hasPermission("pull_requests", "write")
                || (name.endsWith("resolveReviewThread") && !caller.hasPermission("contents", "write"))) {
            throw FakeGraphQlException.notAccessible();
        }
        return switch (name) {
            case "requestCopilotCodeReview" -> {
                String failureReason = recordMutation(
                                name, sandboxState.find(caller, input.get("pullRequestId"), FakePullRequest.class))
                        .copilot()
                        .request((String) input.get("reviewEffort"));
                yield failureReason == null
                        ? Map.of("success", true)
                        : Map.of("success", false, "failureReason", failureReason);
            }
            case "requestReviewsByLogin" ->
                requestByLogin(
                        recordMutation(
                                name, sandboxState.find(caller, input.get("pullRequestId"), FakePullRequest.class)),
                        input);
            case "addPullRequestReviewThreadReply" -> {
                FakeThread thread = sandboxState.find(caller, input.get("pullRequestReviewThreadId"), FakeThread.class);
                recordMutation(name, thread.review().pullRequest());
                yield Map.of("comment", GraphQlNodeMapper.of(thread.addReply(caller.account(), commentIn(input))));
            }
            case "resolveReviewThread" -> {
                FakeThread thread = sandboxState.find(caller, input.get("threadId"), FakeThread.class);
                recordMutation(name, thread.review().pullRequest());
                thread.resolve((String) input.get("resolutionReason"));
                // A mutation's own answer never lags.
                yield Map.of("thread", Map.of("id", thread.id(), "isResolved", true));
            }
            case "unresolveReviewThread" -> {
                FakeThread thread = sandboxState.find(caller, input.get("threadId"), FakeThread.class);
                recordMutation(name, thread.review().pullRequest());
                thread.setResolved(false);
                yield Map.of("thread", GraphQlNodeMapper.of(thread));
            }
            case "addReaction" -> {
                Object subject = sandboxState.find(caller, input.get("subjectId"), Object.class);
                recordMutation(
                                name,
                                subject instanceof FakeThread.Comment comment
                                        ? comment.review().pullRequest()
                                        : ((FakeIssueComment) subject).pullRequest())
                        .thumbUp(String.valueOf(input.get("subjectId")));
                yield Map.of("reaction", Map.of("content", String.valueOf(input.get("content"))));
            }
            case "updatePullRequest" -> {
                FakePullRequest pullRequest = recordMutation(
                        name, sandboxState.find(caller, input.get("pullRequestId"), FakePullRequest.class));
                if (BotTriggerDetector.count(body(input)) > BotTriggerDetector.count(pullRequest.description())) {
                    sandboxState.botTriggers().add(body(input));
                }
                pullRequest.setDescription(body(input));
                yield Map.of("pullRequest", GraphQlNodeMapper.of(pullRequest));
            }
            case "addComment" -> {
                FakePullRequest pullRequest =
                        recordMutation(name, sandboxState.find(caller, input.get("subjectId"), FakePullRequest.class));
                String body = BotTriggerDetector.isRequest(body(input)) ? body(input) : commentIn(input);
                yield Map.of(
                        "commentEdge",
                        Map.of("node", GraphQlNodeMapper.of(pullRequest.comment(caller.account(), body))));
            }
            case "updateIssueComment" -> {
                FakeIssueComment comment = sandboxState.find(caller, input.get("id"), FakeIssueComment.class);
                // No source says that one account may edit another's comment, so the sandbox forbids it.
                if (!comment.author().equals(caller.account())) {
                    throw FakeGraphQlException.notAccessible();
                }
                recordMutation(name, comment.pullRequest());
                comment.edit(caller.account(), commentIn(input));
                yield Map.of("issueComment", GraphQlNodeMapper.of(comment));
            }
            case "deleteIssueComment" -> {
                FakeIssueComment comment = sandboxState.find(caller, input.get("id"), FakeIssueComment.class);
                recordMutation(name, comment.pullRequest()).delete(comment);
                yield Map.of();
            }
            default -> throw new IllegalStateException("The schema has " + name + ", and nothing resolves it");
        };
    }

    private static Object requestByLogin(FakePullRequest pullRequest, Map<String, Object> input) {
        if (!Boolean.TRUE.equals(input.get("union"))) {
            pullRequest.dropRequestedPeople();
        }
        if (input.get("botLogins") instanceof List<?> bots && bots.contains(FakeAccount.COPILOT.login() + "[bot]")) {
            pullRequest.copilot().request(null);
        }
        return Map.of("pullRequest", GraphQlNodeMapper.of(pullRequest));
    }

    private static FakePullRequest recordMutation(String mutation, FakePullRequest pullRequest) {
        pullRequest.recordMutation(mutation);
        return pullRequest;
    }

    private String commentIn(Map<String, Object> input) {
        String body = body(input);
        if (BotTriggerDetector.count(body) > 0) {
            sandboxState.botTriggers().add(body);
        }
        return body;
    }

    private static String body(Map<String, Object> input) {
        String body = String.valueOf(input.get("body"));
        if (body.length() > MAX_BODY_LENGTH) {
            throw new FakeGraphQlException("UNPROCESSABLE", "Body is too long (maximum is 65536 characters)");
        }
        return body;
    }
}
