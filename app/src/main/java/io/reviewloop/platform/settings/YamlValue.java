package io.reviewloop.platform.settings;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import java.io.StringReader;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A YAML value with its line number. Scalars stay text, as YAML would read the command {@code true} as a boolean. */
public record YamlValue(
        String file, String source, String name, @Nullable Node node) {
    /** The entries of a mapping. A missing key returns an absent value. */
    public interface Fields {
        YamlValue get(String key);
    }

    public static YamlValue parse(String file, String source) {
        try {
            return new YamlValue(file, source, "the file", new Yaml().compose(new StringReader(source)));
        } catch (MarkedYAMLException e) {
            int line = e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1;
            throw Problem.invalid(
                    "%s, line %d: this is not valid YAML (%s). Use ordinary spaces, not tabs or no-break ones, and put quotes around a value that has a colon or starts with a symbol."
                            .formatted(file, line, TextFormat.oneLine(String.valueOf(e.getProblem()))));
        } catch (YAMLException e) {
            throw Problem.invalid("%s is not valid YAML (%s). Save it as plain UTF-8 text."
                    .formatted(file, TextFormat.oneLine(String.valueOf(e.getMessage()))));
        }
    }

    public boolean isAbsent() {
        return node == null || node.getTag().equals(Tag.NULL);
    }

    /** Whether this value is a mapping in which no key contains a space. */
    public boolean isMappingWithSimpleKeys() {
        return node instanceof MappingNode mapping
                && mapping.getValue().stream()
                        .allMatch(entry -> entry.getKeyNode() instanceof ScalarNode key
                                && !key.getValue().contains(" "));
    }

    /** Reads this value as a mapping. A key that is not in {@code allowed} is an error. */
    public Fields fields(List<String> allowed) {
        Map<String, YamlValue> found = new HashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                YamlValue key = child("a key", entry.getKeyNode());
                String text = key.text();
                if (!allowed.contains(text)) {
                    String remedy = SpellingSuggester.findClosest(text, allowed)
                            .map("Did you mean `%s`?"::formatted)
                            .orElse("Use one of " + String.join(", ", allowed) + ".");
                    throw key.error("`%s` is not a known key. %s".formatted(TextFormat.truncate(text, 60), remedy));
                }
                if (found.put(text, child("`" + text + "`", entry.getValueNode())) != null) {
                    throw key.error("`%s` is set twice. Keep one.".formatted(text));
                }
            }
        } else if (!isAbsent()) {
            throw error(
                    "%s must be lines of `key: value`, with keys from %s.".formatted(name, String.join(", ", allowed)));
        }
        return key -> found.getOrDefault(key, new YamlValue(file, source, "`" + key + "`", null));
    }

    /** Reads a mapping whose keys are free, in the file's order. {@code example} is one line of it. */
    public List<Map.Entry<YamlValue, YamlValue>> entries(String example) {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue().stream()
                    .map(entry -> {
                        YamlValue key = child("a key", entry.getKeyNode());
                        String keyName = "`" + TextFormat.truncate(key.text(), 60) + "`";
                        return Map.entry(key, child(keyName, entry.getValueNode()));
                    })
                    .toList();
        }
        if (!isAbsent()) {
            throw error("%s must be lines of `key: value`, such as `%s`.".formatted(name, example));
        }
        return List.of();
    }

    public <T> T orElse(T fallback, Function<YamlValue, T> reader) {
        return isAbsent() ? fallback : reader.apply(this);
    }

    /** Reads this value as a list. A single value counts as a list of one. */
    public List<YamlValue> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> child("each item of " + name, item))
                    .toList();
        }
        return isAbsent() ? List.of() : List.of(this);
    }

    public String text() {
        if (!(node instanceof ScalarNode scalar)
                || isAbsent()
                || scalar.getValue().isBlank()) {
            throw error("%s must be some text. If it holds a colon or brackets, put quotes around it.".formatted(name));
        }
        // YAML would drop a leading "!" as a tag, and so turn the command "! grep ..." into its opposite.
        if (source.startsWith(
                "!", source.offsetByCodePoints(0, scalar.getStartMark().getIndex()))) {
            throw error("%s starts with `!`, which YAML does not read as text. Put quotes around it.".formatted(name));
        }
        return scalar.getValue().strip();
    }

    public <E extends Enum<E>> Optional<E> asEnum(Class<E> type) {
        if (isAbsent()) {
            return Optional.empty();
        }
        String text = text();
        // YAML treats true, yes and on as the same value, and a tool that rewrites the file may choose any of them.
        String word = BooleanUtils.toString(BooleanUtils.toBooleanObject(text), "on", "off", text);
        E constant = EnumUtils.getEnumIgnoreCase(type, word.replace('-', '_'));
        if (constant == null) {
            String choices =
                    EnumSet.allOf(type).toString().toLowerCase(Locale.ROOT).replace('_', '-');
            throw error("%s is \"%s\". Use one of %s.".formatted(name, TextFormat.truncate(text, 60), choices));
        }
        return Optional.of(constant);
    }

    public Problem error(String what) {
        String place =
                node == null ? file : file + ", line " + (node.getStartMark().getLine() + 1);
        return Problem.invalid(place + ": " + what);
    }

    private YamlValue child(String childName, Node child) {
        return new YamlValue(file, source, childName, child);
    }
}
