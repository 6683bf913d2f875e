package io.reviewloop.github.client;

import io.reviewloop.platform.ids.NodeId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Reads all pages of a GraphQL connection. Our fragments alias its page info as {@code more} and {@code cursor}. */
record GraphQlPaginator(GitHubGraphQlApi api, Map<String, Object> sharedVariables) {

    <T> List<T> readForwards(JsonNode firstPage, String document, NodeId parentId, Class<T> type) {
        return nodes(pages(firstPage, document, parentId), type);
    }

    /** Reads a connection from its last page to its first. The result is still oldest first. */
    <T> List<T> readBackwards(JsonNode lastPage, String document, NodeId parentId, Class<T> type) {
        List<JsonNode> pages = pages(lastPage, document, parentId);
        Collections.reverse(pages);
        return nodes(pages, type);
    }

    private List<JsonNode> pages(JsonNode start, String document, NodeId parentId) {
        List<JsonNode> pages = new ArrayList<>(List.of(start));
        Set<String> cursors = new HashSet<>();
        JsonNode page = start;
        Map<String, Object> variables = new HashMap<>(sharedVariables);
        variables.put("id", parentId);
        while (page.at("/pageInfo/more").asBoolean()) {
            String cursor = page.at("/pageInfo/cursor").asString();
            if (!cursors.add(cursor)) {
                throw new GitHubException(
                        GitHubException.Kind.UNAVAILABLE, "GitHub sent the same page of %s twice.".formatted(document));
            }
            variables.put("cursor", cursor);
            page = api.call(document, variables, "/node/page");
            // If a page had to be made smaller, use that size for the next page too.
            variables.put(
                    GitHubGraphQlApi.PAGE_SIZE, Math.max(1, page.path("nodes").size()));
            pages.add(page);
        }
        return pages;
    }

    static <T> List<T> nodes(List<JsonNode> pages, Class<T> type) {
        return pages.stream()
                .flatMap(page -> page.path("nodes").valueStream())
                .filter(node -> !node.isNull())
                .map(node -> GitHubJson.read(node, type))
                .toList();
    }
}
