package io.reviewloop.workspace.discovery;

import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Parses JSON, TOML and YAML into Jackson trees. A malformed document yields a missing node. */
final class DocumentParser {
    static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    private static final ObjectMapper TOML = new TomlMapper();

    /** Aliases can make a small YAML document expand without limit. */
    private static final int MAX_NODES = 50_000;

    private static final int MAX_DEPTH = 50;

    private int nodes;

    private DocumentParser() {}

    static JsonNode parseJson(String text) {
        return read(JSON, text);
    }

    static JsonNode parse(String path, String text) {
        if (path.endsWith(".toml")) {
            return read(TOML, text);
        }
        return path.matches(".*\\.jsonc?") ? parseJson(text) : parseYaml(text);
    }

    /** Scalars other than true, false and null stay as they are written, so "on" is a key and 3.10 is not 3.1. */
    static JsonNode parseYaml(String text) {
        var options = new LoaderOptions();
        options.setMaxAliasesForCollections(MAX_NODES);
        try {
            Node top = new Yaml(options).compose(new StringReader(text));
            return top == null ? NODES.missingNode() : new DocumentParser().convert(top, 0);
        } catch (YAMLException | IllegalArgumentException broken) {
            return NODES.missingNode();
        }
    }

    /** Empty for anything but a scalar. */
    static String text(JsonNode node) {
        return node.isValueNode() && !node.isNull() ? node.asString() : "";
    }

    /** The scalars of a list, or a single scalar. */
    static List<String> texts(JsonNode node) {
        Stream<JsonNode> items = node.isArray() ? node.valueStream() : Stream.of(node);
        return items.map(DocumentParser::text).filter(text -> !text.isEmpty()).toList();
    }

    private static JsonNode read(ObjectMapper mapper, String text) {
        try {
            return mapper.readTree(text);
        } catch (JacksonException broken) {
            return NODES.missingNode();
        }
    }

    private JsonNode convert(Node node, int depth) {
        if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
            throw new YAMLException("The document is too large.");
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = NODES.arrayNode();
            sequence.getValue().forEach(item -> array.add(convert(item, depth + 1)));
            return array;
        }
        if (node instanceof MappingNode mapping) {
            ObjectNode object = NODES.objectNode();
            mapping.getValue()
                    .forEach(entry -> object.set(
                            text(convert(entry.getKeyNode(), depth + 1)), convert(entry.getValueNode(), depth + 1)));
            return object;
        }
        if (!(node instanceof ScalarNode scalar) || node.getTag().equals(Tag.NULL)) {
            return NODES.nullNode();
        }
        String value = scalar.getValue();
        return node.getTag().equals(Tag.BOOL) && value.matches("(?i)true|false")
                ? NODES.booleanNode(Boolean.parseBoolean(value))
                : NODES.stringNode(value);
    }
}
