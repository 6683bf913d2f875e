package io.reviewloop.github;

import io.reviewloop.model.NodeId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Pages a connection to its end. Our fragments alias its page info as {@code more} and {@code cursor}. */
final class Connections {
    private final Api api;
    private final Map<String, Object> shared;

    Connections(Api api) {
        this(api, Map.of());
    }

    /** {@code shared} are further variables, for every page. */
    Connections(Api api, Map<String, Object> shared) {
        this.shared = shared;
        this.api = api;
    }

    <T> List<T> forwards(JsonNode firstPage, String document, NodeId parentId, Class<T> type) {
        return nodes(pages(firstPage, document, parentId), type);
    }

    /** For a connection that is read from its end. The result is still oldest first. */
    <T> List<T> backwards(JsonNode lastPage, String document, NodeId parentId, Class<T> type) {
        List<JsonNode> pages = pages(lastPage, document, parentId);
        Collections.reverse(pages);
        return nodes(pages, type);
    }

    private List<JsonNode> pages(JsonNode start, String document, NodeId parentId) {
        List<JsonNode> pages = new ArrayList<>(List.of(start));
        Set<String> cursors = new HashSet<>();
        JsonNode page = start;
        Map<String, Object> variables = new HashMap<>(shared);
        variables.put("id", parentId);
        while (page.at("/pageInfo/more").asBoolean()) {
            String cursor = page.at("/pageInfo/cursor").asString();
            if (!cursors.add(cursor)) {
                throw new GitHubException(
                        GitHubException.Kind.UNAVAILABLE, "GitHub sent the same page of %s twice.".formatted(document));
            }
            variables.put("cursor", cursor);
            page = api.call(document, variables, "/node/page");
            // A page that had to be made smaller sets the size of the next.
            variables.put(Api.PAGE_SIZE, Math.max(1, page.path("nodes").size()));
            pages.add(page);
        }
        return pages;
    }

    private static <T> List<T> nodes(List<JsonNode> pages, Class<T> type) {
        return pages.stream()
                .flatMap(page -> page.path("nodes").valueStream())
                .filter(node -> !node.isNull())
                .map(node -> Wire.read(node, type))
                .toList();
    }
}
