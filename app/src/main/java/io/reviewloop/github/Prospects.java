package io.reviewloop.github;

import io.reviewloop.model.NodeId;
import io.reviewloop.model.Prospect;
import io.reviewloop.model.PullRequestRef;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds and reads pull requests for the watch rules. Each call costs one point, unless GitHub makes us ask for less. */
public final class Prospects {
    /** The price allows 49, but GitHub has been reported to cut timelines short in wide batches. */
    public static final int BATCH = 25;

    public record Found(NodeId id, PullRequestRef ref, Instant updatedAt) {}

    /** {@code next} is null on the last page. */
    public record Page(List<Found> found, @Nullable String next) {}

    /** By the id that was asked for. One that is gone, or hidden from us, is in neither. */
    public record Reading(Map<NodeId, Prospect> prospects, Set<NodeId> failed) {}

    private record FoundNode(NodeId id, int number, Instant updatedAt, Wire.Repository repository) {
        Found toModel() {
            return new Found(id, repository.pullRequest(number), updatedAt);
        }
    }

    /** With no label, it is a draft becoming ready. */
    private record EventNode(NodeId id, Instant createdAt, Wire.@Nullable Ref label, Wire.@Nullable Actor actor) {}

    private final Api api;

    Prospects(Api api) {
        this.api = api;
    }

    /** The open pull requests of {@code owner/name} or {@code owner/*} that have changed since then, oldest change first. */
    public Page search(String repositories, Instant since, @Nullable String cursor) {
        String scope = repositories.endsWith("/*") ? "user:" + repositories.replace("/*", "") : "repo:" + repositories;
        String query = "is:pr is:open %s updated:>=%s sort:updated-asc"
                .formatted(scope, since.truncatedTo(ChronoUnit.SECONDS));
        Transport.Response response = api.send(
                "watch-search", cursor == null ? Map.of("query", query) : Map.of("query", query, "cursor", cursor));
        JsonNode page = Api.at(
                response.apartFrom(error -> error.isInItemOf("search", "nodes") && error.isHidden()),
                "watch-search",
                "/search");
        return new Page(
                nodes(page, FoundNode.class).stream().map(FoundNode::toModel).toList(),
                page.at("/pageInfo/more").asBoolean()
                        ? page.at("/pageInfo/cursor").asString()
                        : null);
    }

    /** One that comes with an error is not used, as missing labels would look like removed ones. It does not hold up the rest. */
    public Reading read(List<NodeId> ids) {
        Map<NodeId, Prospect> prospects = new HashMap<>();
        Set<NodeId> failed = new HashSet<>();
        for (Api.Batch<NodeId> batch : api.sendInBatches("watch-read", ids)) {
            if (batch.response().isTooLarge()) {
                failed.addAll(batch.ids());
            } else {
                read(batch.ids(), batch.response(), prospects, failed);
            }
        }
        return new Reading(prospects, failed);
    }

    private static void read(
            List<NodeId> ids, Transport.Response response, Map<NodeId, Prospect> prospects, Set<NodeId> failed) {
        JsonNode nodes = Api.at(response.apartFrom(error -> error.isInItemOf("nodes")), "watch-read", "/nodes");
        for (int index = 0; index < ids.size(); index++) {
            JsonNode node = nodes.path(index);
            List<ApiError> errors = response.errorsAt("nodes", index);
            if (errors.isEmpty() && node.has("id")) {
                prospects.put(ids.get(index), prospect(node));
            } else if (errors.stream().anyMatch(error -> !error.isHidden() || !node.isNull())) {
                failed.add(ids.get(index));
            }
        }
    }

    private static Prospect prospect(JsonNode node) {
        Wire.Header header = Wire.read(node, Wire.Header.class);
        Instant readyAt = Instant.parse(node.path("createdAt").asString());
        List<Prospect.Labelling> labellings = new ArrayList<>();
        for (EventNode event : nodes(node.path("timelineItems"), EventNode.class)) {
            if (event.label() == null) {
                readyAt = event.createdAt();
            } else {

                labellings.add(new Prospect.Labelling(
                        event.id(),
                        event.label().name(),
                        event.createdAt(),
                        Wire.Actor.person(event.actor()).orElse(null)));
            }
        }
        return new Prospect(
                header.toModel(),
                header.author() != null && header.author().isBot(),
                readyAt,
                labellings,
                People.commandsInConversation(nodes(node.path("comments"), Wire.IssueCommentNode.class)));
    }

    private static <T> List<T> nodes(JsonNode connection, Class<T> type) {
        return connection
                .path("nodes")
                .valueStream()
                .filter(node -> node.has("id"))
                .map(node -> Wire.read(node, type))
                .toList();
    }
}
