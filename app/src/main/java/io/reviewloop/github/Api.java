package io.reviewloop.github;

import io.reviewloop.model.Lists;
import io.reviewloop.model.NodeId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.JsonNode;

/** Calls documents by name, in the variant that this host's schema allows. */
final class Api {
    /** Learnt from the schema, never from the host's name. */
    record Capabilities(Set<String> mutations, boolean copilotFields, boolean resolutionReason) {
        GitHub.Requesting requesting() {
            if (mutations.contains("requestCopilotCodeReview")) {
                return GitHub.Requesting.DIRECT;
            }
            return mutations.contains("requestReviewsByLogin") ? GitHub.Requesting.AS_REVIEWER : GitHub.Requesting.NONE;
        }
    }

    /** The variable by which a document that is paged takes the size of its pages. */
    static final String PAGE_SIZE = "pageSize";

    static final int LARGEST_PAGE = 100;

    private final Transport transport;
    private final Authorship authorship;
    private final Supplier<Capabilities> capabilities = SingletonSupplier.of(this::introspect);

    Api(Transport transport, Authorship authorship) {
        this.transport = transport;
        this.authorship = authorship;
    }

    WriteDeadline startDeadline() {
        return transport.startDeadline();
    }

    Capabilities capabilities() {
        return capabilities.get();
    }

    /** If GitHub finds a paged document too costly, it is sent again with smaller pages. */
    Transport.Response send(String name, Map<String, Object> variables) {
        String document = Documents.load(name, capabilities().copilotFields());
        Transport.Response response = transport.send(document, variables);
        int size = (int) variables.getOrDefault(PAGE_SIZE, LARGEST_PAGE);
        if (response.isTooLarge() && size > 1 && document.contains("$" + PAGE_SIZE)) {
            Map<String, Object> smaller = new HashMap<>(variables);
            smaller.put(PAGE_SIZE, Math.max(1, size / 4));
            return send(name, smaller);
        }
        authorship.claimOurs(response.data());
        return response;
    }

    /** The answer for a batch of {@code ids}. */
    record Batch<T>(List<T> ids, Transport.Response response) {}

    /** Sends a document for all of {@code ids}, halving each batch that GitHub finds too costly. */
    List<Batch<NodeId>> sendInBatches(String name, List<NodeId> ids) {
        return sendInBatches(ids, batch -> send(name, Map.of("ids", batch)));
    }

    static <T> List<Batch<T>> sendInBatches(List<T> ids, Function<List<T>, Transport.Response> send) {
        Transport.Response response = send.apply(ids);
        if (!response.isTooLarge() || ids.size() < 2) {
            return List.of(new Batch<>(ids, response));
        }
        return Lists.batches(ids, (ids.size() + 1) / 2).stream()
                .flatMap(half -> sendInBatches(half, send).stream())
                .toList();
    }

    /** For a document that is put together for the call. */
    Transport.Response sendText(String document, Map<String, Object> variables) {
        return transport.send(document, variables);
    }

    /** The value at a JSON pointer of a whole answer. */
    JsonNode call(String name, Map<String, Object> variables, String pointer) {
        return at(send(name, variables).whole(), name, pointer);
    }

    /** Like {@link #call}. An error beside the mutation's payload is about reading the result, and so is no refusal. */
    JsonNode mutate(String name, Map<String, Object> variables, String pointer, WriteDeadline deadline) {
        Transport.Response response =
                transport.write(Documents.load(name, capabilities().copilotFields()), variables, deadline);
        authorship.claimOurs(response.data());
        if (!response.errors().isEmpty() && response.data().valueStream().anyMatch(JsonNode::isObject)) {
            throw new GitHubException(
                    GitHubException.Kind.UNAVAILABLE,
                    "GitHub answered %s only in part: %s"
                            .formatted(name, response.errors().get(0).sentence()));
        }
        return at(response.whole(), name, pointer);
    }

    static JsonNode at(JsonNode data, String name, String pointer) {
        JsonNode value = data.at(pointer);
        if (value.isMissingNode() || value.isNull()) {
            throw new GitHubException(
                    GitHubException.Kind.UNAVAILABLE, "GitHub's answer to %s lacks %s.".formatted(name, pointer));
        }
        return value;
    }

    // One type a query, since servers limit how often a query may use an introspection field.
    private Capabilities introspect() {
        return new Capabilities(
                members("Mutation"),
                members("PullRequestReview").containsAll(Set.of("isCopilotCodeReview", "copilotCodeReviewEffort"))
                        && members("PullRequestReviewComment").contains("isCopilotCodeReview"),
                members("ResolveReviewThreadInput").contains("resolutionReason"));
    }

    private Set<String> members(String type) {
        JsonNode found = transport
                .send(Documents.load("type-members", false), Map.of("name", type))
                .whole()
                .path("__type");
        return Set.copyOf(found.findValuesAsString("name"));
    }
}
