package io.reviewloop.ui.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ReleaseVersion;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.messages.TemplateRenderer;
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
 * Installs and removes the plugin in one Copilot CLI home. The plugin is a folder, which is a marketplace with one
 * plugin, and two entries in settings.json. These are the entries that {@code copilot plugin install} would write, so
 * Copilot CLI need not be installed.
 */
public record CopilotPlugin(Path copilotHome) {
    static final String NAME = "reviewloop";
    static final String MARKETPLACE = "reviewloop-local";
    static final String ID = NAME + "@" + MARKETPLACE;
    static final String MARKETPLACES = "extraKnownMarketplaces";
    static final String ENABLED = "enabledPlugins";
    private static final String FOLDER = "reviewloop-plugin";

    /** The plugin's files, each with its template in templates/plugin and its path in the plugin's folder. */
    enum PluginFile {
        MARKETPLACE("marketplace.json", ".github/plugin/marketplace.json"),
        MANIFEST("plugin.json", "plugin/plugin.json"),
        SKILL("SKILL.md", "plugin/skills/reviewloop/SKILL.md"),
        MCP("mcp.json", "plugin/.mcp.json"),
        HOOK_SCRIPT("guard-hook.sh", "plugin/guard-hook.sh"),
        HOOK("hooks.json", "plugin/hooks.json");

        private final String template;
        private final String relativePath;

        PluginFile(String template, String relativePath) {
            this.template = template;
            this.relativePath = relativePath;
        }

        String render(Map<String, String> values) {
            return TemplateRenderer.render("plugin/" + template, values) + "\n";
        }
    }

    /** {@code action} is created, updated or removed. */
    public record Change(String action, String what) {}

    public boolean isInstalled() {
        return Files.exists(file(PluginFile.MANIFEST));
    }

    public boolean hasGuardHook() {
        return Files.exists(file(PluginFile.HOOK));
    }

    /** Writes the settings last, so that Copilot CLI never loads a half-installed plugin. */
    public List<Change> install(PluginLaunchCommand launch, boolean guarded) {
        try {
            JsonSettingsEditor before = settings();
            if (hasForeignMarketplace(before.tree())) {
                throw Problem.conflict(
                        "%s has a marketplace named %s that ReviewLoop did not install. Remove it with `copilot plugin marketplace remove %2$s`, and install again."
                                .formatted(settingsFile(), MARKETPLACE));
            }
            Map<String, String> values = Map.of(
                    "version", json(ReleaseVersion.version()),
                    "program", json(launch.program()),
                    "arguments", json(launch.mcpArguments()),
                    "hook", json(launch.hookCommandLine(file(PluginFile.HOOK_SCRIPT))));
            List<Change> changes = new ArrayList<>();
            for (PluginFile pluginFile : PluginFile.values()) {
                boolean wanted = guarded || (pluginFile != PluginFile.HOOK && pluginFile != PluginFile.HOOK_SCRIPT);
                Path file = file(pluginFile);
                (wanted ? write(file, pluginFile.render(values)) : delete(file)).ifPresent(changes::add);
            }
            ObjectNode marketplace = JsonMapper.shared().createObjectNode();
            marketplace.putObject("source").put("source", "directory").put("path", folder().toString());
            JsonSettingsEditor registered = set(before, MARKETPLACES, MARKETPLACE, marketplace, changes);
            JsonSettingsEditor after = set(registered, ENABLED, ID, BooleanNode.TRUE, changes);
            write(settingsFile(), after.text());
            return changes;
        } catch (IOException e) {
            throw toProblem(e);
        }
    }

    /** Keeps any file that somebody else has put into the plugin's folder, and the folders that contain it. */
    public List<Change> uninstall() {
        try {
            List<Change> changes = new ArrayList<>();
            JsonSettingsEditor before = settings();
            if (!hasForeignMarketplace(before.tree())) {
                JsonSettingsEditor after =
                        unset(unset(before, ENABLED, ID, changes), MARKETPLACES, MARKETPLACE, changes);
                if (!changes.isEmpty()) {
                    write(settingsFile(), after.text());
                }
            }
            for (PluginFile pluginFile : PluginFile.values()) {
                delete(file(pluginFile)).ifPresent(changes::add);
            }
            return changes;
        } catch (IOException e) {
            throw toProblem(e);
        }
    }

    Path folder() {
        return copilotHome.resolve(FOLDER);
    }

    Path file(PluginFile pluginFile) {
        return folder().resolve(pluginFile.relativePath);
    }

    Path settingsFile() {
        return copilotHome.resolve("settings.json");
    }

    JsonSettingsEditor settings() throws IOException {
        var settings = new JsonSettingsEditor(Files.exists(settingsFile()) ? Files.readString(settingsFile()) : "");
        String fault;
        try {
            JsonNode tree = settings.tree();
            if (Stream.of(tree, tree.path(MARKETPLACES), tree.path(ENABLED))
                    .allMatch(node -> node.isMissingNode() || node.isObject())) {
                return settings;
            }
            fault = "it, its %s and its %s must be objects".formatted(MARKETPLACES, ENABLED);
        } catch (JacksonException e) {
            // Omit Jackson's message: it may quote the file, which can contain secrets.
            String line = e.getLocation() == null
                    ? ""
                    : ", at line " + e.getLocation().getLineNr();
            fault = "it is not valid JSON, or repeats a name" + line;
        }
        throw Problem.invalid("%s cannot be used: %s. Nothing was changed. Correct the file, and try again."
                .formatted(settingsFile(), fault));
    }

    static String registeredFolder(JsonNode settings) {
        return settings.path(MARKETPLACES).path(MARKETPLACE).at("/source/path").stringValue("");
    }

    /** Compares only the folder's name, so that our entry is still recognised after the home folder was moved. */
    private static boolean hasForeignMarketplace(JsonNode settings) {
        return settings.path(MARKETPLACES).has(MARKETPLACE)
                && !registeredFolder(settings).endsWith(File.separator + FOLDER);
    }

    private JsonSettingsEditor set(
            JsonSettingsEditor settings, String section, String name, JsonNode value, List<Change> changes) {
        JsonNode old = settings.tree().path(section).path(name);
        if (old.equals(value)) {
            return settings;
        }
        changes.add(new Change(old.isMissingNode() ? "created" : "updated", entry(section, name)));
        return settings.with(section, name, value);
    }

    private JsonSettingsEditor unset(JsonSettingsEditor settings, String section, String name, List<Change> changes) {
        if (!settings.tree().path(section).has(name)) {
            return settings;
        }
        changes.add(new Change("removed", entry(section, name)));
        return settings.without(section, name);
    }

    private String entry(String section, String name) {
        return "%s.%s in %s".formatted(section, name, settingsFile());
    }

    /** Replaces a file atomically, following links and keeping its permissions. Only its owner can read a new file. */
    private static Optional<Change> write(Path file, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        boolean exists = Files.exists(file);
        if (exists && Arrays.equals(Files.readAllBytes(file), bytes)) {
            return Optional.empty();
        }
        Path target = exists ? file.toRealPath() : file;
        Path temporaryFile =
                Files.createTempFile(Files.createDirectories(requireNonNull(target.getParent())), "reviewloop", ".new");
        try {
            Files.write(temporaryFile, bytes);
            if (exists && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(temporaryFile, Files.getPosixFilePermissions(target));
            }
            Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporaryFile);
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
            // The folder is deleted together with its last file.
        }
        return Optional.of(new Change("removed", file.toString()));
    }

    private static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }

    Problem toProblem(IOException e) {
        return Problem.invalid(
                "A file in %s cannot be read or written (%s). Check its owner and that it is UTF-8, or set COPILOT_HOME."
                        .formatted(copilotHome, IoErrorText.of(e, copilotHome)));
    }
}
