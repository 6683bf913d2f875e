package io.reviewloop.mcp;

import io.reviewloop.model.Problem;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A call's arguments, once the tool's schema has vouched for their names and types. */
record Arguments(JsonNode given) {
    boolean has(String name) {
        return given.hasNonNull(name);
    }

    /** Empty if it was not given. */
    String text(String name) {
        return given.path(name).stringValue("");
    }

    boolean flag(String name) {
        return given.path(name).booleanValue(false);
    }

    long number(String name) {
        if (!given.path(name).canConvertToLong()) {
            throw Problem.invalid("%s is too large. Use a number that another tool gave you.".formatted(name));
        }
        return given.path(name).asLong();
    }

    long number(String name, long otherwise) {
        return has(name) ? number(name) : otherwise;
    }

    List<Integer> numbers(String name) {
        return given.path(name).valueStream().map(JsonNode::asInt).toList();
    }

    <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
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
        return JsonMapper.shared().readerForMapOf(Object.class).readValue(given.path(name));
    }
}
