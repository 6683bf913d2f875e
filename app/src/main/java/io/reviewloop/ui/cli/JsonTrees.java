package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads and builds the JSON that commands exchange with the service. */
final class JsonTrees {
    /** Decimal numbers are passed on with the digits that the service sent. */
    static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private JsonTrees() {}

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Wraps all items in one page, in the API's format. */
    static ObjectNode page(List<JsonNode> items) {
        return object().putPOJO("items", items).putNull("next");
    }

    /** Returns a member as text, or an empty string if it is missing or null. */
    static String text(JsonNode node, String member) {
        return node.hasNonNull(member) ? node.path(member).asString("") : "";
    }

    /** Returns the missing node if the text is not JSON. */
    static JsonNode read(String text) {
        // Jackson skips a byte order mark in bytes, but not in a string.
        return read(text.getBytes(UTF_8));
    }

    static JsonNode read(byte[] bytes) {
        try {
            return MAPPER.readTree(bytes);
        } catch (JacksonException notJson) {
            return MAPPER.missingNode();
        }
    }
}
