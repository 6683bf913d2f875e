package io.reviewloop.github.client;

import static io.reviewloop.github.client.GitHubException.Kind.UNAVAILABLE;

import io.reviewloop.github.auth.OwnCommentDetector;
import io.reviewloop.github.ratelimit.WriteDeadline;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.RequestMethod;
import io.reviewloop.review.Reviewer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;

/** Sends GraphQL documents by name, in the variant that this host's schema supports. */
final class GitHubGraphQlApi {
    /** The features that the host supports. They are read from its schema, and never inferred from its name. */
    record Capabilities(
            Optional<RequestMethod> requestMethod,
            Reviewer.@Nullable SchemaFields reviewerFields,
            boolean resolutionReason) {}

    static final String PAGE_SIZE = "pageSize";

    static final int MAX_PAGE_SIZE = 100;

    private final GraphQlTransport transport;
    private final OwnCommentDetector ownComments;
    private final Reviewer reviewer;
    private final OwnWorkflow ownWorkflow;
    private final Supplier<Capabilities> capabilities = SingletonSupplier.of(this::introspect);

    GitHubGraphQlApi(
            GraphQlTransport transport, OwnCommentDetector ownComments, Reviewer reviewer, OwnWorkflow ownWorkflow) {
        this.ownWorkflow = ownWorkflow;
        this.transport = transport;
        this.ownComments = ownComments;
        this.reviewer = reviewer;
    }

    Reviewer reviewer() {
        return reviewer;
    }

    OwnWorkflow ownWorkflow() {
        return ownWorkflow;
    }

    Capabilities capabilities() {
        return capabilities.get();
    }

    /** Sends a document. If GitHub rejects a paged document as too expensive, it is sent again with smaller pages. */
    GraphQlTransport.Response send(String name, Map<String, Object> variables) {
        String document = GraphQlDocumentLoader.load(name, capabilities().reviewerFields());
        GraphQlTransport.Response response = transport.send(document, variables);
        int size = (int) variables.getOrDefault(PAGE_SIZE, MAX_PAGE_SIZE);
        if (response.isTooLarge() && size > 1 && document.contains("$" + PAGE_SIZE)) {
            Map<String, Object> smaller = new HashMap<>(variables);
            smaller.put(PAGE_SIZE, Math.max(1, size / 4));
            return send(name, smaller);
        }
        ownComments.flagOwnComments(response.data());
        return response;
    }

    record Batch<T>(List<T> ids, GraphQlTransport.Response response) {}

    /** Sends a document for all {@code ids}, halving each batch that GitHub rejects as too expensive. */
    List<Batch<NodeId>> sendInBatches(String name, List<NodeId> ids) {
        return sendInBatches(ids, batch -> send(name, Map.of("ids", batch)));
    }

    static <T> List<Batch<T>> sendInBatches(List<T> ids, Function<List<T>, GraphQlTransport.Response> send) {
        GraphQlTransport.Response response = send.apply(ids);
        if (!response.isTooLarge() || ids.size() < 2) {
            return List.of(new Batch<>(ids, response));
        }
        return Lists.batches(ids, (ids.size() + 1) / 2).stream()
                .flatMap(half -> sendInBatches(half, send).stream())
                .toList();
    }

    GraphQlTransport.Response sendText(String document, Map<String, Object> variables) {
        return transport.send(document, variables);
    }

    /** Sends a document and returns the value at a JSON pointer. Throws if the response has any error. */
    JsonNode call(String name, Map<String, Object> variables, String pointer) {
        return requireValueAt(send(name, variables).requireComplete(), name, pointer);
    }

    /** An error that comes with a payload is about reading the result, so the mutation may have taken effect. */
    JsonNode mutate(String name, Map<String, Object> variables, String pointer, WriteDeadline deadline) {
        GraphQlTransport.Response response =
                transport.write(GraphQlDocumentLoader.load(name, capabilities().reviewerFields()), variables, deadline);
        ownComments.flagOwnComments(response.data());
        if (!response.errors().isEmpty() && response.data().valueStream().anyMatch(JsonNode::isObject)) {
            String error = response.errors().get(0).messageAsSentence();
            throw new GitHubException(UNAVAILABLE, "GitHub sent a partial response to %s: %s".formatted(name, error));
        }
        return requireValueAt(response.requireComplete(), name, pointer);
    }

    static JsonNode requireValueAt(JsonNode data, String name, String pointer) {
        JsonNode value = data.at(pointer);
        if (value.isMissingNode() || value.isNull()) {
            throw new GitHubException(UNAVAILABLE, "GitHub's response to %s lacks %s.".formatted(name, pointer));
        }
        return value;
    }

    // Queries one type at a time, because servers limit how often a query may use an introspection field.
    private Capabilities introspect() {
        Set<String> mutations = fieldNamesOf("Mutation");
        Set<String> commentFields = fieldNamesOf("PullRequestReviewComment");
        Optional<RequestMethod> method = reviewer.requestMethods().stream()
                .filter(each -> mutations.contains(each.mutation()))
                .findFirst();
        var fields = reviewer.schemaFields()
                .filter(each ->
                        fieldNamesOf("PullRequestReview").containsAll(List.of(each.authorship(), each.effort())))
                .filter(each -> commentFields.contains(each.authorship()))
                .map(each -> each.severity() != null && commentFields.contains(each.severity())
                        ? each
                        : each.withoutSeverity());
        boolean resolutionReason = fieldNamesOf("ResolveReviewThreadInput").contains("resolutionReason");
        return new Capabilities(method, fields.orElse(null), resolutionReason);
    }

    private Set<String> fieldNamesOf(String type) {
        var response = transport.send(GraphQlDocumentLoader.load("type-members", null), Map.of("name", type));
        return Set.copyOf(response.requireComplete().path("__type").findValuesAsString("name"));
    }
}
