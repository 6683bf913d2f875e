package io.reviewloop.github.client;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.EnrolmentCandidate.LabelEvent;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads pull requests for the watch rules. Each call costs one point, unless GitHub forces smaller batches. */
public record EnrolmentCandidateClient(GitHubGraphQlApi api) {
    /** One point would cover 49 pull requests, but GitHub has been reported to truncate timelines in large batches. */
    public static final int BATCH_SIZE = 25;

    public record SearchHit(NodeId id, PullRequestRef ref, Instant updatedAt) {}

    /** One page of search results. {@code next} is the cursor, and is null on the last page. */
    public record Page(List<SearchHit> hits, @Nullable String next) {}

    /** The results by requested id. A deleted or hidden pull request is in neither collection. */
    public record ReadResult(Map<NodeId, EnrolmentCandidate> candidates, Set<NodeId> failed) {}

    private record SearchHitNode(NodeId id, int number, Instant updatedAt, GitHubJson.Repository repository) {}

    /** A timeline event: a label was added or, if {@code label} is null, a draft was marked ready for review. */
    private record EventNode(
            NodeId id, Instant createdAt, GitHubJson.@Nullable Ref label, GitHubJson.@Nullable Actor actor) {}

    /** Finds the changed open pull requests of owner/name or a whole owner, least recently changed first. */
    public Page search(String repositories, Instant since, @Nullable String cursor) {
        String scope = repositories.endsWith("/*") ? "user:" + repositories.replace("/*", "") : "repo:" + repositories;
        String query = "is:pr is:open %s updated:>=%s sort:updated-asc"
                .formatted(scope, since.truncatedTo(ChronoUnit.SECONDS));
        GraphQlTransport.Response response = api.send(
                "watch-search", cursor == null ? Map.of("query", query) : Map.of("query", query, "cursor", cursor));
        JsonNode data = response.dataIgnoring(error -> error.isInItemOf("search", "nodes") && error.isHidden());
        JsonNode page = GitHubGraphQlApi.requireValueAt(data, "watch-search", "/search");
        Stream<SearchHit> hits = nodes(page, SearchHitNode.class).stream()
                .map(hit -> new SearchHit(hit.id(), hit.repository().pullRequest(hit.number()), hit.updatedAt()));
        JsonNode info = page.path("pageInfo");
        return new Page(
                hits.toList(),
                info.path("more").asBoolean() ? info.path("cursor").asString() : null);
    }

    /** A pull request that comes with an error is not used, because missing labels would look like removed ones. */
    public ReadResult read(List<NodeId> ids) {
        Map<NodeId, EnrolmentCandidate> candidates = new HashMap<>();
        Set<NodeId> failed = new HashSet<>();
        for (GitHubGraphQlApi.Batch<NodeId> batch : api.sendInBatches("watch-read", ids)) {
            GraphQlTransport.Response response = batch.response();
            if (response.isTooLarge()) {
                failed.addAll(batch.ids());
                continue;
            }
            JsonNode nodes = GitHubGraphQlApi.requireValueAt(
                    response.dataIgnoring(error -> error.isInItemOf("nodes")), "watch-read", "/nodes");
            for (int index = 0; index < batch.ids().size(); index++) {
                JsonNode node = nodes.path(index);
                List<GraphQlError> errors = response.errorsAt("nodes", index);
                if (errors.isEmpty() && node.has("id")) {
                    candidates.put(batch.ids().get(index), parseCandidate(node));
                } else if (errors.stream().anyMatch(error -> !error.isHidden() || !node.isNull())) {
                    failed.add(batch.ids().get(index));
                }
            }
        }
        return new ReadResult(candidates, failed);
    }

    private static EnrolmentCandidate parseCandidate(JsonNode node) {
        GitHubJson.Header header = GitHubJson.read(node, GitHubJson.Header.class);
        Instant readyAt = Instant.parse(node.path("createdAt").asString());
        List<LabelEvent> labelEvents = new ArrayList<>();
        for (EventNode event : nodes(node.path("timelineItems"), EventNode.class)) {
            if (event.label() == null) {
                readyAt = event.createdAt();
            } else {
                String person = GitHubJson.Actor.person(event.actor()).orElse(null);
                labelEvents.add(new LabelEvent(event.id(), event.label().name(), event.createdAt(), person));
            }
        }
        boolean byBot = header.author() != null && header.author().isBot();
        var comments = nodes(node.path("comments"), GitHubJson.IssueCommentNode.class);
        var commands = VerdictAndCommandReader.commandsInConversation(comments);
        return new EnrolmentCandidate(header.toModel(), byBot, readyAt, labelEvents, commands);
    }

    private static <T> List<T> nodes(JsonNode connection, Class<T> type) {
        return connection
                .path("nodes")
                .valueStream()
                .filter(node -> node.has("id"))
                .map(node -> GitHubJson.read(node, type))
                .toList();
    }
}
