package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import graphql.ExceptionWhileDataFetching;
import graphql.Scalars;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.GraphQLCodeRegistry;
import graphql.schema.GraphQLObjectType;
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

/** Makes the schema executable: queries here, {@link Mutations}, and all below them from {@link Nodes}. */
final class Resolvers {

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
                .type("Mutation", mutation -> mutation.defaultDataFetcher(new Mutations(world)));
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
        if (field.getParentType() instanceof GraphQLObjectType type
                && type.getName().equals("PullRequest")
                && !Caller.of(field).readsPullRequests()) {
            throw ApiError.notAccessible();
        }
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
                            HourlyBudget.Reading reading =
                                    requireNonNull(field.getGraphQlContext().get(HourlyBudget.Reading.class));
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
                "node", field -> Nodes.of(world.find(Caller.of(field), field.getArgument("id"), Object.class)),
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
        List<FakePullRequest> found = world.search().run(field.getArgumentOrDefault("query", "")).stream()
                .filter(pullRequest -> Caller.of(field).sees(pullRequest.repository()))
                .toList();
        return Nodes.page(found, Nodes::of).get(field);
    }

    /** An unknown id is a null and an error, with the rest intact. */
    private DataFetcherResult<Object> nodes(DataFetchingEnvironment field) {
        DataFetcherResult.Builder<Object> result = DataFetcherResult.newResult();
        List<@Nullable Object> nodes = new ArrayList<>();
        for (String id : field.<List<String>>getArgumentOrDefault("ids", List.of())) {
            Optional<Object> found = world.visibleTo(Caller.of(field), id, Object.class);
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
}
