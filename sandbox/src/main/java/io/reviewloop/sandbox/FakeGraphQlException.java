package io.reviewloop.sandbox;

import java.util.Map;

/** A GraphQL error as GitHub sends it: in a 200 response, with a {@code type} next to the message. */
final class FakeGraphQlException extends RuntimeException {
    private final String type;

    FakeGraphQlException(String type, String message) {
        super(message);
        this.type = type;
    }

    static FakeGraphQlException noSuchNode(Object id) {
        return new FakeGraphQlException(
                "NOT_FOUND", "Could not resolve to a node with the global id of '%s'".formatted(id));
    }

    static FakeGraphQlException notAccessible() {
        return new FakeGraphQlException("FORBIDDEN", "Resource not accessible by integration");
    }

    Map<String, Object> toJson() {
        return Map.of("type", type, "message", String.valueOf(getMessage()));
    }
}
