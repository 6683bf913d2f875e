package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import graphql.ExceptionWhileDataFetching;
import graphql.Scalars;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLCodeRegistry;
import graphql.schema.GraphQLScalarType;
import graphql.schema.GraphQLSchema;
import graphql.schema.PropertyDataFetcher;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaGenerator;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.TypeDefinitionRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the schema executable: the root fields here, and all below them from {@link Nodes}. */
final class Resolvers {
    private static final int LONGEST_BODY = 65_536;

    private final World world;

    private Resolvers(World world) {
        this.world = world;
    }

    static GraphQLSchema schema(World world, Sandbox.Schema variant) throws IOException {
        TypeDefinitionRegistry types = parse("/sandbox.graphqls");
        if (variant == Sandbox.Schema.CURRENT) {
            types.merge(parse("/sandbox-copilot.graphqls"));
        }
        RuntimeWiring.Builder wiring = RuntimeWiring.newRuntimeWiring()
                .codeRegistry(GraphQLCodeRegistry.newCodeRegistry().defaultDataFetcher(field -> Resolvers::member))
                .type("Query", query -> query.dataFetchers(new Resolvers(world).queries()))
                .type("Mutation", mutation -> mutation.defaultDataFetcher(new Resolvers(world)::mutate));
        for (String scalar : List.of("DateTime", "GitObjectID", "URI")) {
            wiring.scalar(GraphQLScalarType.newScalar(Scalars.GraphQLString)
                    .name(scalar)
                    .build());
        }
        for (String type : List.of(
                "Node",
                "Actor",
                "RequestedReviewer",
                "GitObject",
                "StatusCheckRollupContext",
                "SearchResultItem",
                "PullRequestTimelineItems")) {
            wiring.type(
                    type,
                    abstractType -> abstractType.typeResolver(value -> value.getSchema()
                            .getObjectType(String.valueOf(
                                    requireNonNull(value.<Map<?, ?>>getObject()).get("__typename")))));
        }
        return new SchemaGenerator().makeExecutableSchema(types, wiring.build());
    }

    private static TypeDefinitionRegistry parse(String resource) throws IOException {
        try (InputStream in = Resolvers.class.getResourceAsStream(resource)) {
            return new SchemaParser().parse(in);
        }
    }

    private static @Nullable Object member(DataFetchingEnvironment field) throws Exception {
        Object value = PropertyDataFetcher.fetching(field.getField().getName()).get(field);
        return value instanceof DataFetcher<?> lazy ? lazy.get(field) : value;
    }

    @SuppressWarnings("rawtypes") // The builder's own signature.
    private Map<String, DataFetcher> queries() {
        return Map.of(
                "viewer",
                        field -> Map.of(
                                "login",
                                Caller.of(field).account().login()
                                        + (Caller.of(field).installation() == null ? "" : "[bot]")),
                "rateLimit",
                        field -> {
                            RateLimit.Reading reading =
                                    requireNonNull(field.getGraphQlContext().get(RateLimit.Reading.class));
                            return Map.of(
                                    "cost",
                                    reading.cost(),
                                    "limit",
                                    reading.limit(),
                                    "remaining",
                                    reading.remaining(),
                                    "resetAt",
                                    reading.resetAt().toString());
                        },
                "node", field -> Nodes.of(find(field, field.getArgument("id"), Object.class)),
                "nodes", this::nodes,
                "search", this::search,
                "repository",
                        field -> world.repository(field.getArgument("owner") + "/" + field.getArgument("name"))
                                .filter(Caller.of(field)::sees)
                                .map(Nodes::repository)
                                .orElseThrow(() -> new ApiError(
                                        "NOT_FOUND", "Could not resolve to a Repository with that name.")));
    }

    private @Nullable Object search(DataFetchingEnvironment field) throws Exception {
        List<FakePullRequest> found = Search.run(world, field.getArgumentOrDefault("query", "")).stream()
                .filter(pullRequest -> Caller.of(field).sees(pullRequest.repository()))
                .toList();
        return Nodes.page(found, Nodes::of).get(field);
    }

    /** An unknown id is a null and an error, with the rest intact. */
    private DataFetcherResult<Object> nodes(DataFetchingEnvironment field) {
        DataFetcherResult.Builder<Object> result = DataFetcherResult.newResult();
        List<@Nullable Object> nodes = new ArrayList<>();
        for (String id : field.<List<String>>getArgumentOrDefault("ids", List.of())) {
            Optional<Object> found = visible(field, id, Object.class);
            if (found.isEmpty()) {
                result.error(new ExceptionWhileDataFetching(
                        field.getExecutionStepInfo().getPath().segment(nodes.size()),
                        ApiError.noSuchNode(id),
                        field.getField().getSourceLocation()));
            }
            nodes.add(found.map(Nodes::of).orElse(null));
        }
        return result.data(nodes).build();
    }

    private Object mutate(DataFetchingEnvironment field) {
        Map<String, Object> input = field.getArgumentOrDefault("input", Map.of());
        String name = field.getField().getName();
        Caller caller = Caller.of(field);
        if (!caller.may("pull_requests", "write")
                || (name.endsWith("resolveReviewThread") && !caller.may("contents", "write"))) {
            throw ApiError.notAccessible();
        }
        return switch (name) {
            case "requestCopilotCodeReview" -> {
                String refusal = logged(name, find(field, input.get("pullRequestId"), FakePullRequest.class))
                        .copilot()
                        .request((String) input.get("reviewEffort"));
                yield refusal == null ? Map.of("success", true) : Map.of("success", false, "failureReason", refusal);
            }
            case "requestReviewsByLogin" ->
                requestByLogin(logged(name, find(field, input.get("pullRequestId"), FakePullRequest.class)), input);
            case "addPullRequestReviewThreadReply" -> {
                FakeThread thread = find(field, input.get("pullRequestReviewThreadId"), FakeThread.class);
                logged(name, thread.review().pullRequest());
                yield Map.of("comment", Nodes.of(thread.addReply(caller.account(), body(input))));
            }
            case "resolveReviewThread" -> {
                FakeThread thread = find(field, input.get("threadId"), FakeThread.class);
                logged(name, thread.review().pullRequest());
                thread.resolve((String) input.get("resolutionReason"));
                yield Map.of("thread", Nodes.of(thread));
            }
            case "unresolveReviewThread" -> {
                FakeThread thread = find(field, input.get("threadId"), FakeThread.class);
                logged(name, thread.review().pullRequest());
                thread.setResolved(false);
                yield Map.of("thread", Nodes.of(thread));
            }
            case "addReaction" -> {
                Object subject = find(field, input.get("subjectId"), Object.class);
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
                        logged(name, find(field, input.get("pullRequestId"), FakePullRequest.class));
                pullRequest.describe(body(input));
                yield Map.of("pullRequest", Nodes.of(pullRequest));
            }
            case "addComment" -> {
                FakePullRequest pullRequest = logged(name, find(field, input.get("subjectId"), FakePullRequest.class));
                yield Map.of(
                        "commentEdge", Map.of("node", Nodes.of(pullRequest.comment(caller.account(), body(input)))));
            }
            case "updateIssueComment" -> {
                FakeIssueComment comment = find(field, input.get("id"), FakeIssueComment.class);
                // No source says that one account may edit another's comment.
                if (!comment.author().equals(caller.account())) {
                    throw ApiError.notAccessible();
                }
                logged(name, comment.pullRequest());
                comment.edit(body(input));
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

    private static String body(Map<String, Object> input) {
        String body = String.valueOf(input.get("body"));
        if (body.length() > LONGEST_BODY) {
            throw new ApiError("UNPROCESSABLE", "Body is too long (maximum is 65536 characters)");
        }
        return body;
    }

    private <T> T find(DataFetchingEnvironment field, @Nullable Object id, Class<T> type) {
        return visible(field, String.valueOf(id), type).orElseThrow(() -> ApiError.noSuchNode(String.valueOf(id)));
    }

    private <T> Optional<T> visible(DataFetchingEnvironment field, String id, Class<T> type) {
        Caller caller = Caller.of(field);
        return world.node(id, type)
                .filter(node -> caller.installation() == null || caller.sees(world.repositoryOf(node)));
    }
}
