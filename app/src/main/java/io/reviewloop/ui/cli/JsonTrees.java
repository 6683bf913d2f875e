package io.reviewloop.ui.cli;

import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and writes JSON trees with Jackson's streaming API. Creating a mapper would take a quarter of a command's run
 * time.
 */
final class JsonTrees {
    private static final JsonFactory JSON_FACTORY = new JsonFactory();
    private static final JsonNodeFactory NODE_FACTORY = JsonNodeFactory.instance;

    private JsonTrees() {}

    static ObjectNode object() {
        return NODE_FACTORY.objectNode();
    }

    /** Wraps all items in one page, in the API's format. */
    static ObjectNode page(List<JsonNode> items) {
        ObjectNode page = object();
        page.putArray("items").addAll(items);
        return page.putNull("next");
    }

    /** Returns a member as text, or an empty string if it is missing or null. */
    static String text(JsonNode node, String member) {
        return node.hasNonNull(member) ? node.path(member).asString("") : "";
    }

    /** Returns the missing node if the text is not JSON. */
    static JsonNode read(String text) {
        try (JsonParser parser = JSON_FACTORY.createParser(ObjectReadContext.empty(), text)) {
            return read(parser, parser.nextToken());
        } catch (JacksonException notJson) {
            return NODE_FACTORY.missingNode();
        }
    }

    private static JsonNode read(JsonParser parser, @Nullable JsonToken token) {
        if (token == null) {
            return NODE_FACTORY.missingNode();
        }
        return switch (token) {
            case START_OBJECT -> {
                ObjectNode object = object();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    object.set(name, read(parser, parser.nextToken()));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODE_FACTORY.arrayNode();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    array.add(read(parser, next));
                }
                yield array;
            }
            case VALUE_STRING -> NODE_FACTORY.stringNode(parser.getString());
            case VALUE_NUMBER_INT -> NODE_FACTORY.numberNode(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> NODE_FACTORY.numberNode(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> NODE_FACTORY.booleanNode(parser.getBooleanValue());
            default -> NODE_FACTORY.nullNode();
        };
    }

    static String write(JsonNode value) {
        var text = new StringWriter();
        try (JsonGenerator generator = JSON_FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(generator, value);
        }
        return text.toString();
    }

    private static void write(JsonGenerator generator, JsonNode value) {
        switch (value.getNodeType()) {
            case OBJECT -> {
                generator.writeStartObject();
                for (Map.Entry<String, JsonNode> member : value.properties()) {
                    write(generator.writeName(member.getKey()), member.getValue());
                }
                generator.writeEndObject();
            }
            case ARRAY -> {
                generator.writeStartArray();
                value.forEach(item -> write(generator, item));
                generator.writeEndArray();
            }
            case STRING -> generator.writeString(value.asString());
            case NUMBER -> generator.writeNumber(value.decimalValue());
            case BOOLEAN -> generator.writeBoolean(value.asBoolean());
            default -> generator.writeNull();
        }
    }
}
