package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import graphql.ExceptionWhileDataFetching;
import graphql.Scalars;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.FieldCoordinates;
import graphql.schema.GraphQLCodeRegistry;
import graphql.schema.GraphQLFieldDefinition;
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
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the executable schema. Queries are resolved here, mutations in {@link MutationResolver}, and nested fields in
 * {@link GraphQlNodeMapper}.
 */
final class QueryResolver {
    /** Building a schema is most of a sandbox's start, and tests start hundreds of sandboxes. */
    private static final Map<Sandbox.Schema, GraphQLSchema> SHARED = new ConcurrentHashMap<>();

    private final SandboxState sandboxState;

    private QueryResolver(SandboxState sandboxState) {
        this.sandboxState = sandboxState;
    }

    static GraphQLSchema schema(SandboxState sandboxState, Sandbox.Schema variant) {
        GraphQLSchema shared = SHARED.computeIfAbsent(variant, QueryResolver::withoutRootResolvers);
        var mutations = new MutationResolver(sandboxState);
        var resolvers = GraphQLCodeRegistry.newCodeRegistry(shared.getCodeRegistry())
                .dataFetchers("Query", new QueryResolver(sandboxState).queries());
        for (GraphQLFieldDefinition field :
                requireNonNull(shared.getMutationType()).getFields()) {
            resolvers.dataFetcher(FieldCoordinates.coordinates("Mutation", field.getName()), mutations);
        }
        return shared.transformWithoutTypes(schema -> schema.codeRegistry(resolvers));
    }

    private static GraphQLSchema withoutRootResolvers(Sandbox.Schema variant) {
        TypeDefinitionRegistry types = parse("/sandbox.graphqls");
        if (variant == Sandbox.Schema.CURRENT) {
            types.merge(parse("/sandbox-copilot.graphqls"));
        }
        RuntimeWiring.Builder wiring = RuntimeWiring.newRuntimeWiring()
                .codeRegistry(
                        GraphQLCodeRegistry.newCodeRegistry().defaultDataFetcher(field -> QueryResolver::resolveField));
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

    private static TypeDefinitionRegistry parse(String resource) {
        try (InputStream in = QueryResolver.class.getResourceAsStream(resource)) {
            return new SchemaParser().parse(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Object resolveField(DataFetchingEnvironment field) throws Exception {
        if (field.getParentType() instanceof GraphQLObjectType type
                && type.getName().equals("PullRequest")
                && !SandboxCaller.of(field).canReadPullRequests()) {
            throw FakeGraphQlException.notAccessible();
        }
        Object value = PropertyDataFetcher.fetching(field.getField().getName()).get(field);
        return value instanceof DataFetcher<?> lazy ? lazy.get(field) : value;
    }

    private Map<String, DataFetcher<?>> queries() {
        return Map.of(
                "viewer",
                        field -> Map.of(
                                "login",
                                SandboxCaller.of(field).account().login()
                                        + (SandboxCaller.of(field).installation() == null ? "" : "[bot]")),
                "rateLimit",
                        field -> {
                            PrimaryRateLimit.Reading reading =
                                    requireNonNull(field.getGraphQlContext().get(PrimaryRateLimit.Reading.class));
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
                "node",
                        field -> GraphQlNodeMapper.of(
                                sandboxState.find(SandboxCaller.of(field), field.getArgument("id"), Object.class)),
                "nodes", this::nodes,
                "search", this::search,
                "repository",
                        field -> sandboxState
                                .repository(field.getArgument("owner") + "/" + field.getArgument("name"))
                                .filter(SandboxCaller.of(field)::canSee)
                                .map(GraphQlNodeMapper::repository)
                                .orElseThrow(() -> new FakeGraphQlException(
                                        "NOT_FOUND", "Could not resolve to a Repository with that name.")));
    }

    private @Nullable Object search(DataFetchingEnvironment field) throws Exception {
        List<FakePullRequest> found = sandboxState.search().run(field.getArgumentOrDefault("query", "")).stream()
                .filter(pullRequest -> SandboxCaller.of(field).canSee(pullRequest.repository()))
                .toList();
        return GraphQlNodeMapper.page(found, GraphQlNodeMapper::of).get(field);
    }

    /** An unknown id yields a null and an error, and the other nodes are still returned. */
    private DataFetcherResult<Object> nodes(DataFetchingEnvironment field) {
        DataFetcherResult.Builder<Object> result = DataFetcherResult.newResult();
        List<@Nullable Object> nodes = new ArrayList<>();
        for (String id : field.<List<String>>getArgumentOrDefault("ids", List.of())) {
            Optional<Object> found = sandboxState.visibleTo(SandboxCaller.of(field), id, Object.class);
            if (found.isEmpty()) {
                result.error(new ExceptionWhileDataFetching(
                        field.getExecutionStepInfo().getPath().segment(nodes.size()),
                        FakeGraphQlException.noSuchNode(id),
                        field.getField().getSourceLocation()));
            }
            nodes.add(found.map(GraphQlNodeMapper::of).orElse(null));
        }
        return result.data(nodes).build();
    }
}
