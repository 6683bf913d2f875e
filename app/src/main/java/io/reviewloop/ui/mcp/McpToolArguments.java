package io.reviewloop.ui.mcp;

import io.reviewloop.platform.Problem;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The arguments of a tool call, whose names and types have been validated against the tool's schema. */
record McpToolArguments(JsonNode json) {
    boolean has(String name) {
        return json.hasNonNull(name);
    }

    /** Returns an empty string if the argument is missing. */
    String text(String name) {
        return json.path(name).stringValue("");
    }

    boolean flag(String name) {
        return json.path(name).booleanValue(false);
    }

    long number(String name) {
        if (!json.path(name).canConvertToLong()) {
            throw Problem.invalid("%s is too large. Use a number that another tool gave you.".formatted(name));
        }
        return json.path(name).asLong();
    }

    long number(String name, long defaultValue) {
        return has(name) ? number(name) : defaultValue;
    }

    List<Integer> numbers(String name) {
        return json.path(name).valueStream().map(JsonNode::asInt).toList();
    }

    <E extends Enum<E>> @Nullable E enumValue(String name, Class<E> type) {
        return has(name) ? Enum.valueOf(type, text(name)) : null;
    }

    @Nullable
    Instant instant(String name) {
        try {
            return has(name) ? Instant.parse(text(name)) : null;
        } catch (DateTimeParseException e) {
            throw Problem.invalid(
                    "%s is not a time. Pass the loop's updatedAt as you got it, or leave it out.".formatted(name));
        }
    }

    Map<String, Object> object(String name) {
        return JsonMapper.shared().readerForMapOf(Object.class).readValue(json.path(name));
    }
}
