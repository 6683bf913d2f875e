package io.reviewloop.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Release;
import io.reviewloop.text.Templates;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The plugin in one Copilot CLI home: a folder of ours, which is a marketplace with one plugin, and two entries in
 * settings.json. They are the ones that {@code copilot plugin install} would write, so the CLI need not be at hand.
 */
public record Plugin(Path copilotHome) {
    static final String NAME = "reviewloop";
    static final String MARKETPLACE = "reviewloop-local";
    static final String ID = NAME + "@" + MARKETPLACE;
    static final String MARKETPLACES = "extraKnownMarketplaces";
    static final String ENABLED = "enabledPlugins";
    private static final String FOLDER = "reviewloop-plugin";

    /** Each file, by its name in templates/plugin and its place in our folder. */
    enum Part {
        MARKETPLACE("marketplace.json", ".github/plugin/marketplace.json"),
        MANIFEST("plugin.json", "plugin/plugin.json"),
        SKILL("SKILL.md", "plugin/skills/reviewloop/SKILL.md"),
        MCP("mcp.json", "plugin/.mcp.json"),
        HOOK("hooks.json", "plugin/hooks.json");

        private final String template;
        private final String place;

        Part(String template, String place) {
            this.template = template;
            this.place = place;
        }

        String render(Map<String, String> values) {
            return Templates.render("plugin/" + template, values) + "\n";
        }
    }

    /** {@code action} is created, updated or removed. */
    public record Change(String action, String what) {}

    public boolean isInstalled() {
        return Files.exists(file(Part.MANIFEST));
    }

    public boolean isGuarded() {
        return Files.exists(file(Part.HOOK));
    }

    /** The settings come last, so that the CLI never finds half a plugin. */
    public List<Change> install(Launch launch, boolean guarded) {
        try {
            SettingsText before = settings();
            if (isTakenByAnother(before.tree())) {
                throw Problem.conflict(
                        "%s has a marketplace named %s that is not ours. Remove it with `copilot plugin marketplace remove %2$s`, and install again."
                                .formatted(settingsFile(), MARKETPLACE));
            }
            Map<String, String> values = Map.of(
                    "version", json(Release.version()),
                    "program", json(launch.program()),
                    "arguments", json(launch.mcpArguments()),
                    "hook", json(launch.hookLine()));
            List<Change> changes = new ArrayList<>();
            for (Part part : Part.values()) {
                (part == Part.HOOK && !guarded ? delete(file(part)) : write(file(part), part.render(values)))
                        .ifPresent(changes::add);
            }
            ObjectNode marketplace = JsonMapper.shared().createObjectNode();
            marketplace.putObject("source").put("source", "directory").put("path", folder().toString());
            SettingsText after = set(
                    set(before, MARKETPLACES, MARKETPLACE, marketplace, changes),
                    ENABLED,
                    ID,
                    BooleanNode.TRUE,
                    changes);
            write(settingsFile(), after.text());
            return changes;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** A file that somebody else has put into our folder stays, and so does the folder then. */
    public List<Change> uninstall() {
        try {
            List<Change> changes = new ArrayList<>();
            SettingsText before = settings();
            if (!isTakenByAnother(before.tree())) {
                SettingsText after = unset(unset(before, ENABLED, ID, changes), MARKETPLACES, MARKETPLACE, changes);
                if (!changes.isEmpty()) {
                    write(settingsFile(), after.text());
                }
            }
            for (Part part : Part.values()) {
                delete(file(part)).ifPresent(changes::add);
            }
            return changes;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    Path folder() {
        return copilotHome.resolve(FOLDER);
    }

    Path file(Part part) {
        return folder().resolve(part.place);
    }

    Path settingsFile() {
        return copilotHome.resolve("settings.json");
    }

    SettingsText settings() throws IOException {
        var settings = new SettingsText(Files.exists(settingsFile()) ? Files.readString(settingsFile()) : "");
        String fault;
        try {
            JsonNode tree = settings.tree();
            if (Stream.of(tree, tree.path(MARKETPLACES), tree.path(ENABLED))
                    .allMatch(node -> node.isMissingNode() || node.isObject())) {
                return settings;
            }
            fault = "it, its %s and its %s must be objects".formatted(MARKETPLACES, ENABLED);
        } catch (JacksonException e) {
            // Jackson's message may quote the file, which can hold secrets.
            fault = "it is not valid JSON, or repeats a name"
                    + (e.getLocation() == null
                            ? ""
                            : ", at line " + e.getLocation().getLineNr());
        }
        throw Problem.invalid("%s cannot be used: %s. Nothing was changed. Correct the file, and try again."
                .formatted(settingsFile(), fault));
    }

    static String registeredFolder(JsonNode settings) {
        return settings.path(MARKETPLACES).path(MARKETPLACE).at("/source/path").stringValue("");
    }

    /** By the folder's name, so that an entry is still ours after the home was moved. */
    private static boolean isTakenByAnother(JsonNode settings) {
        return settings.path(MARKETPLACES).has(MARKETPLACE)
                && !registeredFolder(settings).endsWith(File.separator + FOLDER);
    }

    private SettingsText set(SettingsText settings, String section, String name, JsonNode value, List<Change> changes) {
        JsonNode old = settings.tree().path(section).path(name);
        if (old.equals(value)) {
            return settings;
        }
        changes.add(new Change(old.isMissingNode() ? "created" : "updated", entry(section, name)));
        return settings.with(section, name, value);
    }

    private SettingsText unset(SettingsText settings, String section, String name, List<Change> changes) {
        if (!settings.tree().path(section).has(name)) {
            return settings;
        }
        changes.add(new Change("removed", entry(section, name)));
        return settings.without(section, name);
    }

    private String entry(String section, String name) {
        return "%s.%s in %s".formatted(section, name, settingsFile());
    }

    /** In one step, through any link, and with the permissions that the file had. A new one is for its owner alone. */
    private static Optional<Change> write(Path file, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        boolean exists = Files.exists(file);
        if (exists && Arrays.equals(Files.readAllBytes(file), bytes)) {
            return Optional.empty();
        }
        Path target = exists ? file.toRealPath() : file;
        Path draft =
                Files.createTempFile(Files.createDirectories(requireNonNull(target.getParent())), "reviewloop", ".new");
        try {
            Files.write(draft, bytes);
            if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        return Optional.of(new Change(exists ? "updated" : "created", file.toString()));
    }

    private Optional<Change> delete(Path file) throws IOException {
        if (!Files.deleteIfExists(file)) {
            return Optional.empty();
        }
        try {
            for (Path parent = file.getParent();
                    parent != null && parent.startsWith(folder());
                    parent = parent.getParent()) {
                Files.delete(parent);
            }
        } catch (DirectoryNotEmptyException stillInUse) {
            // It goes with its last file.
        }
        return Optional.of(new Change("removed", file.toString()));
    }

    private static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }

    Problem unusable(IOException e) {
        return Problem.invalid(
                "A file in %s cannot be read or written (%s). Check its owner and that it is UTF-8, or set COPILOT_HOME."
                        .formatted(copilotHome, e));
    }
}
