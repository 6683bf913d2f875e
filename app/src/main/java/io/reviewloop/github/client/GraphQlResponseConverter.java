package io.reviewloop.github.client;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.graphql.GraphQlResponse;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * Has Spring's GraphQL client read a response's data straight into a tree. It would otherwise read maps, and each page of
 * a snapshot would have to be copied.
 */
final class GraphQlResponseConverter extends JacksonJsonHttpMessageConverter {

    private record Body(@Nullable JsonNode data, @Nullable List<Map<String, Object>> errors) {}

    GraphQlResponseConverter() {
        super(GitHubJson.JSON);
    }

    @Override
    public Object read(ResolvableType type, HttpInputMessage response, @Nullable Map<String, Object> hints)
            throws IOException {
        return super.read(ResolvableType.forClass(Body.class), response, hints) instanceof Body body
                ? Map.of(
                        "data", requireNonNullElse(body.data(), NullNode.getInstance()),
                        "errors", requireNonNullElse(body.errors(), List.of()))
                : Map.of();
    }

    static JsonNode dataOf(GraphQlResponse response) {
        return requireNonNullElse(response.<JsonNode>getData(), NullNode.getInstance());
    }

    /** Spring's own errors lack the {@code type} that GitHub adds. */
    static List<GraphQlError> errorsOf(GraphQlResponse response) {
        return response.toMap().get("errors") instanceof List<?> errors
                ? errors.stream()
                        .map(error -> GitHubJson.JSON.convertValue(error, GraphQlError.class))
                        .toList()
                : List.of();
    }
}
