package io.reviewloop.platform.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.TextDecoder;
import io.reviewloop.platform.messages.IoErrorText;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The text of the data folder's settings file. People edit it too, so a change keeps their settings and comments. */
public final class SettingsFile {
    public static final String NAME = "settings.yml";

    private static final String HEADER =
            "# ReviewLoop's settings; see docs/settings.md. This file may hold keys, so keep it private.\n";

    private final String text;
    private final List<PropertySource<?>> documents;

    private SettingsFile(String text) {
        this.text = text;
        try {
            this.documents = new YamlPropertySourceLoader().load(NAME, new ByteArrayResource(text.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A missing file has no settings. Throws a {@link Problem} that names the file if it cannot be used. */
    public static SettingsFile read(Path path) {
        try {
            var file = new SettingsFile(Files.exists(path) ? TextDecoder.read(path) : HEADER);
            // Spring gives this name to a document that is only text or a list.
            if (file.has("document")) {
                throw Problem.invalid("%s holds no settings. Write each as `name: value`.".formatted(path));
            }
            if (file.documents.size() > 1) {
                throw Problem.invalid(
                        "%s has several YAML documents. Remove the lines `---` between them.".formatted(path));
            }
            if (file.get(SettingSources.DATA_DIR).isPresent()) {
                throw Problem.invalid(
                        "%s sets %s, but is found through that setting. Remove it there, and set REVIEWLOOP_DATA_DIR."
                                .formatted(path, SettingSources.DATA_DIR));
            }
            return file;
        } catch (CharacterCodingException e) {
            throw Problem.invalid("%s is not in UTF-8. Save it again in that encoding.".formatted(path));
        } catch (MarkedYAMLException e) {
            throw Problem.invalid(
                    "%s: %s".formatted(path, SettingSources.explain(e).orElse("It is not valid YAML.")));
        } catch (IOException | YAMLException e) {
            throw Problem.invalid(
                    "%s cannot be read (%s). Correct or remove it.".formatted(path, IoErrorText.of(e, path)));
        }
    }

    public String text() {
        return text;
    }

    /** A blank value counts as none. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(binder().bind(name, String.class).orElse(null))
                .filter(value -> !value.isBlank());
    }

    /** Returns whether the file has this setting, or one below it. */
    public boolean has(String name) {
        var wanted = ConfigurationPropertyName.of(name);
        return names().map(each -> ConfigurationPropertyName.adapt(each, '.'))
                .anyMatch(each -> wanted.equals(each) || wanted.isAncestorOf(each));
    }

    private Stream<String> names() {
        return documents.stream().flatMap(each -> Stream.of(((EnumerablePropertySource<?>) each).getPropertyNames()));
    }

    public List<String> getList(String name) {
        return binder().bind(name, Bindable.listOf(String.class)).orElseGet(List::of);
    }

    private Binder binder() {
        return new Binder(ConfigurationPropertySources.from(documents));
    }

    public SettingsFile with(String name, String value) {
        return edit(name, Optional.of(value));
    }

    /** An empty list removes the setting. */
    public SettingsFile with(String name, List<String> values) {
        return values.isEmpty() ? without(name) : edit(name, Optional.of(values));
    }

    /** Removes a setting, and all settings below it. */
    public SettingsFile without(String name) {
        return edit(name, Optional.empty());
    }

    private SettingsFile edit(String name, Optional<Object> value) {
        var writing = new DumperOptions();
        writing.setProcessComments(true);
        writing.setSplitLines(false);
        var yaml = new Yaml(new LoaderOptions().setProcessComments(true), writing);
        var out = new StringWriter();
        MappingNode root;
        if (!documents.isEmpty() && yaml.compose(new StringReader(text)) instanceof MappingNode mapping) {
            root = mapping;
        } else {
            out.write(text.lines()
                    .filter(line -> line.startsWith("#"))
                    .map(line -> line + "\n")
                    .collect(Collectors.joining()));
            root = new MappingNode(Tag.MAP, new ArrayList<>(), DumperOptions.FlowStyle.BLOCK);
        }
        var change = new Change(ConfigurationPropertyName.adapt(name, '.'), value.map(yaml::represent));
        if (!change.replaceIn(root, "") && change.value().isPresent()) {
            add(root, name, change.value().get());
        }
        if (!root.getValue().isEmpty()) {
            yaml.serialize(root, out);
        }
        return new SettingsFile(out.toString());
    }

    /** Spring accepts nested and dotted keys in several spellings, so a setting can be anywhere in the file. */
    private record Change(ConfigurationPropertyName name, Optional<Node> value) {
        /** Returns whether the new value took the place of an old one. */
        boolean replaceIn(MappingNode mapping, String prefix) {
            boolean replaced = false;
            List<NodeTuple> entries = new ArrayList<>();
            for (NodeTuple entry : mapping.getValue()) {
                String path = prefix + keyOf(entry);
                var entryName = ConfigurationPropertyName.adapt(path, '.');
                if (entryName.equals(name) && value.isPresent()) {
                    if (entry.getValueNode() instanceof ScalarNode && value.get() instanceof ScalarNode) {
                        value.get().setInLineComments(entry.getValueNode().getInLineComments());
                    }
                    entries.add(new NodeTuple(entry.getKeyNode(), value.get()));
                    replaced = true;
                } else if (entryName.isAncestorOf(name) && entry.getValueNode() instanceof MappingNode child) {
                    replaced |= replaceIn(child, path + ".");
                    // Spring would read an empty group as an unknown setting.
                    if (!child.getValue().isEmpty()) {
                        entries.add(entry);
                    }
                } else if (!entryName.equals(name)
                        && !name.isAncestorOf(entryName)
                        && !isEmptyGroup(entry, entryName)) {
                    entries.add(entry);
                }
            }
            mapping.setValue(entries);
            return replaced;
        }

        private boolean isEmptyGroup(NodeTuple entry, ConfigurationPropertyName entryName) {
            return entryName.isAncestorOf(name) && entry.getValueNode().getTag().equals(Tag.NULL);
        }
    }

    /** Adds the setting to the deepest of its groups that the file has. */
    private static void add(MappingNode mapping, String name, Node value) {
        for (NodeTuple entry : mapping.getValue()) {
            String prefix = keyOf(entry) + ".";
            if (name.startsWith(prefix) && entry.getValueNode() instanceof MappingNode child) {
                add(child, name.substring(prefix.length()), value);
                return;
            }
        }
        mapping.getValue()
                .add(new NodeTuple(new ScalarNode(Tag.STR, name, null, null, DumperOptions.ScalarStyle.PLAIN), value));
    }

    private static String keyOf(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
    }
}
