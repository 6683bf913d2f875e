package io.reviewloop.cli;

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

/** Reads and writes trees with Jackson's streaming parts. Starting a mapper would take a quarter of a command's time. */
final class Json {
    private static final JsonFactory STREAMS = new JsonFactory();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Json() {}

    static ObjectNode object() {
        return NODES.objectNode();
    }

    /** All items as one page of the API's. */
    static ObjectNode page(List<JsonNode> items) {
        ObjectNode page = object();
        page.putArray("items").addAll(items);
        return page.putNull("next");
    }

    /** Empty where the service sent nothing. */
    static String text(JsonNode node, String member) {
        return node.hasNonNull(member) ? node.path(member).asString("") : "";
    }

    /** The missing node, if the text is not JSON. */
    static JsonNode read(String text) {
        try (JsonParser parser = STREAMS.createParser(ObjectReadContext.empty(), text)) {
            return read(parser, parser.nextToken());
        } catch (JacksonException notJson) {
            return NODES.missingNode();
        }
    }

    private static JsonNode read(JsonParser parser, @Nullable JsonToken token) {
        if (token == null) {
            return NODES.missingNode();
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
                ArrayNode array = NODES.arrayNode();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    array.add(read(parser, next));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.stringNode(parser.getString());
            case VALUE_NUMBER_INT -> NODES.numberNode(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    static String write(JsonNode value) {
        var text = new StringWriter();
        try (JsonGenerator generator = STREAMS.createGenerator(ObjectWriteContext.empty(), text)) {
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
