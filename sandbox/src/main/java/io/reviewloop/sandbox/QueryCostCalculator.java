package io.reviewloop.sandbox;

import graphql.execution.RawVariables;
import graphql.language.Document;
import graphql.language.OperationDefinition;
import graphql.normalized.ExecutableNormalizedField;
import graphql.normalized.ExecutableNormalizedOperationFactory;
import graphql.schema.GraphQLSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes a document's cost in points as GitHub does: one request for each connection under each possible parent,
 * divided by 100, and at least 1.
 */
final class QueryCostCalculator {
    private static final int MAX_PAGE_SIZE = 100;
    private static final int MAX_NODES = 500_000;

    private QueryCostCalculator() {}

    /** Throws {@link FakeGraphQlException} if GitHub would reject the document as too large. */
    static FakeRateLimit.Call calculate(GraphQLSchema schema, Document document, Map<String, Object> variables) {
        List<ExecutableNormalizedField> roots =
                ExecutableNormalizedOperationFactory.createExecutableNormalizedOperationWithRawVariables(
                                schema, document, null, RawVariables.of(variables))
                        .getTopLevelFields();
        long requests = roots.stream().mapToLong(root -> requests(root, 1)).sum();
        if (roots.stream().mapToLong(root -> nodes(root, 1)).sum() > MAX_NODES) {
            throw new FakeGraphQlException(
                    "MAX_NODE_LIMIT_EXCEEDED", "This query requests more than the maximum of 500,000 possible nodes.");
        }
        String name = roots.stream()
                .map(ExecutableNormalizedField::getName)
                .filter(field -> !field.equals("rateLimit"))
                .findFirst()
                .orElse("rateLimit");
        return new FakeRateLimit.Call(name, (int) Math.max(1, Math.round(requests / 100.0)));
    }

    static boolean isMutation(Document document) {
        return document.getDefinitionsOfType(OperationDefinition.class).stream()
                .anyMatch(each -> each.getOperation() == OperationDefinition.Operation.MUTATION);
    }

    /** The maximum number of nodes that the field can return. */
    private static long nodes(ExecutableNormalizedField field, long parents) {
        Map<String, Object> arguments = field.getResolvedArguments();
        long each = arguments.getOrDefault("first", arguments.get("last")) instanceof Integer size
                ? size
                : arguments.get("ids") instanceof List<?> ids ? ids.size() : 0;
        long own = parents * each;
        return own
                + field.getChildren().stream()
                        .mapToLong(child -> nodes(child, Math.max(own, parents)))
                        .sum();
    }

    private static long requests(ExecutableNormalizedField field, long parents) {
        Map<String, Object> arguments = field.getResolvedArguments();
        if (arguments.get("ids") instanceof List<?> ids) {
            if (ids.size() > MAX_PAGE_SIZE) {
                throw new FakeGraphQlException("ARGUMENT_LIMIT", "You may not provide more than 100 node ids");
            }
            return childRequests(field, parents * ids.size());
        }
        boolean connection = field.getChildren().stream()
                .anyMatch(child -> Set.of("nodes", "edges").contains(child.getName()));
        if (!connection) {
            return childRequests(field, parents);
        }
        if (!(arguments.getOrDefault("first", arguments.get("last")) instanceof Integer size)
                || size < 1
                || size > MAX_PAGE_SIZE) {
            throw new FakeGraphQlException(
                    "EXCESSIVE_PAGINATION",
                    "The `%s` connection needs a `first` or `last` from 1 to 100".formatted(field.getName()));
        }
        return parents + childRequests(field, parents * size);
    }

    private static long childRequests(ExecutableNormalizedField field, long parents) {
        return field.getChildren().stream()
                .mapToLong(child -> requests(child, parents))
                .sum();
    }
}
