package io.reviewloop.sandbox;

import java.util.Map;

/** An error as GitHub sends it, inside a 200 and with a {@code type} beside the message. */
final class ApiError extends RuntimeException {
    private final String type;

    ApiError(String type, String message) {
        super(message);
        this.type = type;
    }

    static ApiError noSuchNode(Object id) {
        return new ApiError("NOT_FOUND", "Could not resolve to a node with the global id of '%s'".formatted(id));
    }

    static ApiError notAccessible() {
        return new ApiError("FORBIDDEN", "Resource not accessible by integration");
    }

    Map<String, Object> toJson() {
        return Map.of("type", type, "message", String.valueOf(getMessage()));
    }
}
