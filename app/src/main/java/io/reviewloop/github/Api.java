package io.reviewloop.github;

import java.util.Map;
import java.util.Set;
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

    Transport.Response send(String name, Map<String, Object> variables) {
        Transport.Response response =
                transport.send(Documents.load(name, capabilities().copilotFields()), variables);
        authorship.claimOurs(response.data());
        return response;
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
