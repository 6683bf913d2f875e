package io.reviewloop.sandbox;

import graphql.schema.DataFetcher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps the sandbox's state to GitHub's GraphQL objects. A value that is a {@link DataFetcher} is computed only if the
 * query selects it.
 */
final class GraphQlNodeMapper {
    private GraphQlNodeMapper() {}

    static Map<String, @Nullable Object> of(Object state) {
        if (state instanceof FakePullRequest pullRequest) {
            return pullRequest(pullRequest);
        }
        if (state instanceof FakeReview review) {
            return review(review);
        }
        if (state instanceof FakeThread thread) {
            return thread(thread);
        }
        if (state instanceof FakeChecks.Run run) {
            return check(run);
        }
        if (state instanceof FakeChecks.Status status) {
            var node = node("StatusContext", status.id());
            node.putAll(
                    Map.of("context", status.context(), "state", status.state(), "description", status.description()));
            node.put("createdAt", status.createdAt().toString());
            node.put("creator", actor(status.creator()));
            node.put("isRequired", status.pullRequest().checks().isRequired(status.context()));
            return node;
        }
        return state instanceof FakeThread.Comment comment ? comment(comment) : issueComment((FakeIssueComment) state);
    }

    static Map<String, Object> repository(FakeRepository repository) {
        DataFetcher<?> pullRequest = field -> repository
                .pullRequest(field.getArgumentOrDefault("number", 0))
                .map(GraphQlNodeMapper::pullRequest)
                .orElseThrow(() ->
                        new FakeGraphQlException("NOT_FOUND", "Could not resolve to a PullRequest with that number."));
        DataFetcher<?> pullRequests = field -> page(
                        repository.pullRequestsFrom(field.getArgumentOrDefault("headRefName", "")),
                        GraphQlNodeMapper::pullRequest)
                .get(field);
        DataFetcher<?> collaborators = field -> Map.of(
                "edges",
                repository.collaborator(field.getArgumentOrDefault("login", "")).stream()
                        .toList());
        return Map.of(
                "isPrivate",
                repository.isPrivate(),
                "diskUsage",
                repository.kilobytes(),
                "viewerPermission",
                (DataFetcher<?>) field ->
                        SandboxCaller.of(field).installation() != null ? null : repository.isFork() ? "READ" : "WRITE",
                "collaborators",
                collaborators,
                "pullRequests",
                pullRequests,
                "id",
                repository.id(),
                "nameWithOwner",
                repository.name(),
                "defaultBranchRef",
                Map.of("name", FakeRepository.DEFAULT_BRANCH),
                "pullRequest",
                pullRequest);
    }

    static @Nullable Map<String, Object> actor(FakeAccount account) {
        return switch (account.kind()) {
            case USER -> Map.of("__typename", "User", "login", account.login());
            case BOT -> Map.of("__typename", "Bot", "login", account.login());
            case DELETED -> null;
        };
    }

    private static Map<String, @Nullable Object> pullRequest(FakePullRequest pullRequest) {
        pullRequest.applyVisiblePush();
        FakePullRequest.Header header = pullRequest.header();
        List<FakeAccount> requested = Stream.concat(
                        pullRequest.requestedPeople().stream(),
                        Stream.of(FakeAccount.COPILOT)
                                .filter(bot -> pullRequest.copilot().showsAsListed()))
                .toList();
        DataFetcher<?> reviews = field -> {
            List<String> states = field.getArgument("states");
            return page(
                            pullRequest.reviews().stream()
                                    .filter(review -> states == null || states.contains(review.state()))
                                    .toList(),
                            GraphQlNodeMapper::review)
                    .get(field);
        };
        var node = node("PullRequest", header.id());
        node.putAll(Map.of(
                "number",
                header.number(),
                "url",
                pullRequest.url(),
                "title",
                header.title(),
                "body",
                pullRequest.shownDescription(),
                "state",
                pullRequest.state(),
                "baseRefName",
                pullRequest.baseBranch(),
                "headRefName",
                header.headBranch(),
                "headRefOid",
                pullRequest.head(),
                "isCrossRepository",
                pullRequest.isFork()));
        node.put("author", actor(pullRequest.author()));
        node.put("createdAt", pullRequest.timeline().openedAt().toString());
        node.put("timelineItems", (DataFetcher<?>)
                field -> page(pullRequest.timeline().events(field.getArgument("itemTypes")), event -> event)
                        .get(field));
        node.put(
                "baseRef",
                Map.of(
                        "name",
                        pullRequest.baseBranch(),
                        "target",
                        Map.of("__typename", "Commit", "oid", pullRequest.baseTip(), "statusCheckRollup", (DataFetcher<
                                        ?>)
                                field -> rollup(
                                        pullRequest.baseTip(),
                                        pullRequest.checks().baseContexts()))));
        node.put("isDraft", pullRequest.isDraft());
        node.put("labels", page(pullRequest.labels(), name -> Map.of("name", name)));
        node.put("headRepository", repository(header.headRepository()));
        node.put(
                "maintainerCanModify",
                pullRequest.isFork() && header.headRepository().acceptsServicePushes());
        node.put("mergeable", (DataFetcher<?>) field -> pullRequest.merging().mergeable());
        node.put("isInMergeQueue", pullRequest.merging().isQueued());
        node.put(
                "autoMergeRequest",
                pullRequest.merging().isAutoMergeEnabled()
                        ? Map.of("enabledAt", pullRequest.updatedAt().toString())
                        : null);
        node.put("statusCheckRollup", (DataFetcher<?>) field -> {
            if (!SandboxCaller.of(field).hasPermission("checks", "read")
                    || !SandboxCaller.of(field).hasPermission("statuses", "read")) {
                throw FakeGraphQlException.notAccessible();
            }
            return rollup(pullRequest.head(), pullRequest.checks().contexts());
        });
        node.put("updatedAt", pullRequest.updatedAt().toString());
        node.put(
                "totalCommentsCount",
                pullRequest.shownComments().size()
                        + pullRequest.threads().stream()
                                .mapToInt(thread -> thread.shownComments().size())
                                .sum());
        node.put("repository", repository(pullRequest.repository()));
        DataFetcher<?> hiddenTeam = field -> {
            throw FakeGraphQlException.notAccessible();
        };
        List<@Nullable Object> reviewers =
                new ArrayList<>(pullRequest.hasRequestedTeam() ? List.of(hiddenTeam) : List.of());
        requested.forEach(account -> reviewers.add(actor(account)));
        node.put(
                "reviewRequests", page(reviewers, reviewer -> Collections.singletonMap("requestedReviewer", reviewer)));
        node.put("reviews", reviews);
        node.put("reactions", reactions(pullRequest.reactions()));
        node.put("reviewThreads", page(pullRequest.threads(), GraphQlNodeMapper::thread));
        node.put("comments", page(pullRequest.shownComments(), GraphQlNodeMapper::issueComment));
        return node;
    }

    /** The rollup is null until the first check exists. */
    private static @Nullable Map<String, Object> rollup(String commit, List<Object> contexts) {
        return contexts.isEmpty()
                ? null
                : Map.of(
                        "id",
                        "SCR_" + commit,
                        "commit",
                        Map.of("oid", commit),
                        "contexts",
                        page(contexts, GraphQlNodeMapper::of));
    }

    private static Map<String, @Nullable Object> check(FakeChecks.Run run) {
        var node = node("CheckRun", run.id());
        node.putAll(Map.of(
                "name",
                run.name(),
                "detailsUrl",
                run.repository().url() + "/actions/runs/1/job/" + run.id().substring("CR_".length()),
                "annotations",
                page(
                        "FAILURE".equals(run.conclusion()) ? List.of("Process completed with exit code 1.") : List.of(),
                        message -> Map.of(
                                "annotationLevel",
                                "FAILURE",
                                "path",
                                ".github",
                                "message",
                                message,
                                "location",
                                Map.of("start", Map.of("line", 1))))));
        node.put("conclusion", run.conclusion());
        node.put("status", run.conclusion() == null ? "IN_PROGRESS" : "COMPLETED");
        node.put("url", run.repository().url() + "/runs/" + FakeChecks.number(run));
        FakeChecks.AppOutput app = run.app();
        if (app != null) {
            node.put("title", app.title());
            node.put("summary", app.summary());
            node.put(
                    "completedAt",
                    run.conclusion() == null ? null : run.startedAt().toString());
        }
        FakeChecks checks = run.pullRequest().checks();
        node.put("databaseId", FakeChecks.number(run));
        node.put("startedAt", run.startedAt().toString());
        node.put("isRequired", checks.isRequired(run.name()));
        DataFetcher<?> workflowRun = field -> {
            if (app != null) {
                return null;
            }
            if (checks.hidesWorkflows() || !SandboxCaller.of(field).hasPermission("actions", "read")) {
                throw FakeGraphQlException.notAccessible();
            }
            return Map.of(
                    "event",
                    run.trigger().event(),
                    "workflow",
                    Map.of(
                            "id",
                            "W_" + run.trigger().workflow(),
                            "name",
                            run.trigger().workflow()));
        };
        node.put(
                "checkSuite",
                Map.of(
                        "id",
                        "CS_%s_%s"
                                .formatted(
                                        run.trigger().workflow(), run.trigger().event()),
                        "status",
                        checks.isRunning(run.trigger()) ? "IN_PROGRESS" : "COMPLETED",
                        "app",
                        Map.of("slug", app == null ? "github-actions" : app.slug()),
                        "workflowRun",
                        workflowRun));
        return node;
    }

    private static Map<String, @Nullable Object> review(FakeReview review) {
        FakeReview.Content content = review.content();
        var node = authored("PullRequestReview", review.id(), content.author(), content.body());
        node.put("url", review.pullRequest().url() + "#pullrequestreview-" + review.id());
        node.put("state", review.state());
        node.put("submittedAt", Objects.toString(review.submittedAt(), null));
        node.put("authorCanPushToRepository", content.author().canPush());
        node.put("commit", Map.of("oid", review.shownCommit()));
        node.put("copilotCodeReviewEffort", content.effort());
        return node;
    }

    private static Map<String, @Nullable Object> thread(FakeThread thread) {
        InlineComment opening = thread.opening();
        OptionalInt shift = thread.shift();
        var node = node("PullRequestReviewThread", thread.id());
        node.putAll(Map.of(
                "isResolved",
                thread.showsResolved(),
                "isOutdated",
                shift.isEmpty(),
                "path",
                opening.path(),
                "subjectType",
                opening.place() == InlineComment.Place.WHOLE_FILE ? "FILE" : "LINE",
                "diffSide",
                opening.place() == InlineComment.Place.DELETED_LINES ? "LEFT" : "RIGHT"));
        node.put("originalLine", opening.lastLine());
        shift.ifPresent(lines -> node.put("line", opening.lastLine() + lines));
        if (opening.firstLine() != opening.lastLine()) {
            node.put("startDiffSide", opening.place() == InlineComment.Place.NEW_LINES ? "RIGHT" : "LEFT");
            node.put("originalStartLine", opening.firstLine());
            shift.ifPresent(lines -> node.put("startLine", opening.firstLine() + lines));
        }
        node.put("comments", page(thread.shownComments(), GraphQlNodeMapper::comment));
        return node;
    }

    private static Map<String, @Nullable Object> comment(FakeThread.Comment comment) {
        FakeReview review = comment.review();
        var node = authored(
                "PullRequestReviewComment", comment.id(), review.content().author(), comment.body());
        node.put("url", review.pullRequest().url() + "#discussion_r" + comment.id());
        node.put("state", review.isDraft() ? "PENDING" : "SUBMITTED");
        node.put("createdAt", comment.createdAt().toString());
        node.put("diffHunk", comment.diffHunk());
        node.put("copilotCodeReviewSeverity", comment.severity());
        node.put("originalCommit", Map.of("oid", review.content().commit()));
        node.put("pullRequestReview", review(review));
        return node;
    }

    private static Map<String, @Nullable Object> issueComment(FakeIssueComment comment) {
        FakeIssueComment.Version shown = comment.shown();
        var node = authored("IssueComment", comment.id(), comment.author(), shown.body());
        node.put("updatedAt", shown.writtenAt().toString());
        node.put("reactions", reactions(comment.reactions()));
        node.put(
                "lastEditedAt",
                shown.editor() == null ? null : shown.writtenAt().toString());
        node.put("editor", shown.editor() == null ? null : actor(shown.editor()));
        node.put("url", comment.pullRequest().url() + "#issuecomment-" + comment.id());
        node.put("createdAt", comment.createdAt().toString());
        return node;
    }

    /** The schema types a reaction's author as a user, so a bot is known only by the suffix of its login. */
    private static DataFetcher<?> reactions(FakeReactions reactions) {
        return page(
                reactions.all(),
                reaction -> Map.of(
                        "content", reaction.content(),
                        "createdAt", reaction.createdAt().toString(),
                        "user", Map.of("login", reaction.account().login() + "[bot]")));
    }

    private static Map<String, @Nullable Object> authored(String type, String id, FakeAccount author, String body) {
        var node = node(type, id);
        node.put("author", actor(author));
        node.putAll(Map.of(
                "body",
                body,
                "viewerDidAuthor",

                // Always false for an App, because no source says that it is ever true for one.
                (DataFetcher<?>) field ->
                        SandboxCaller.of(field).installation() == null && author.equals(FakeAccount.TOKEN_OWNER),
                "isCopilotCodeReview",
                author.equals(FakeAccount.COPILOT)));
        return node;
    }

    private static Map<String, @Nullable Object> node(String type, String id) {
        return new HashMap<>(Map.of("__typename", type, "id", id));
    }

    /** A connection, whose cursors are positions in the list. */
    static <T extends @Nullable Object> DataFetcher<?> page(List<T> all, Function<T, ?> shape) {
        return field -> {
            int from = Integer.parseInt(field.getArgumentOrDefault("after", "-1")) + 1;
            int to = Integer.parseInt(field.getArgumentOrDefault("before", String.valueOf(all.size())));
            to = Math.min(to, from + field.getArgumentOrDefault("first", to));
            from = Math.max(from, to - field.getArgumentOrDefault("last", to));
            return Map.of(
                    "totalCount",
                    all.size(),
                    "nodes",
                    all.subList(from, to).stream().map(shape).toList(),
                    "pageInfo",
                    Map.of(
                            "hasPreviousPage",
                            from > 0,
                            "hasNextPage",
                            to < all.size(),
                            "startCursor",
                            String.valueOf(from),
                            "endCursor",
                            String.valueOf(to - 1)));
        };
    }
}
