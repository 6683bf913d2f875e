package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.NODES;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists the entries of a job's matrix as GitHub Actions does. */
final class WorkflowMatrix {
    /** GitHub's own limit. */
    private static final int MAX_ENTRIES = 256;

    private WorkflowMatrix() {}

    /** A job with no matrix has one empty entry. A computed matrix has one entry, which is its unevaluated text. */
    static List<JsonNode> entries(JsonNode raw, JsonNode contexts) {
        JsonNode matrix = WorkflowExpression.value(raw, contexts);
        if (matrix.isString()) {
            return List.of(matrix);
        }
        List<ObjectNode> entries = new ArrayList<>(List.of(NODES.objectNode()));
        for (Map.Entry<String, JsonNode> axis : matrix.properties()) {
            if (!Set.of("include", "exclude").contains(axis.getKey())) {
                JsonNode values = WorkflowExpression.value(axis.getValue(), contexts);
                Collection<JsonNode> choices = values.isArray() ? values.values() : List.of(values);
                entries = entries.stream()
                        .flatMap(entry -> choices.stream()
                                .map(choice -> WorkflowExpression.value(choice, contexts))
                                .map(value -> NODES.objectNode().setAll(entry).set(axis.getKey(), value)))
                        .limit(MAX_ENTRIES)
                        .collect(Collectors.toCollection(ArrayList::new));
            }
        }
        for (JsonNode excluded : matrix.path("exclude")) {
            entries.removeIf(entry -> excluded.isObject()
                    && excluded.properties().stream()
                            .allMatch(value -> value.getValue().equals(entry.path(value.getKey()))));
        }
        entries.removeIf(ObjectNode::isEmpty);
        List<ObjectNode> original = List.copyOf(entries);
        JsonNode includes = WorkflowExpression.value(matrix.path("include"), contexts);
        for (JsonNode included : includes.valueStream().limit(MAX_ENTRIES).toList()) {
            if (included instanceof ObjectNode values) {
                List<ObjectNode> extended = original.stream()
                        .filter(entry -> values.properties().stream()
                                .allMatch(value -> !matrix.has(value.getKey())
                                        || value.getValue().equals(entry.path(value.getKey()))))
                        .toList();
                extended.forEach(entry -> entry.setAll(values));
                if (extended.isEmpty()) {
                    entries.add(values);
                }
            }
        }
        return entries.isEmpty() ? List.of(includes.isString() ? includes : NODES.objectNode()) : List.copyOf(entries);
    }
}
