package io.reviewloop.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Problem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Checks the plugin as a Copilot CLI would find it that this user starts in {@code workingFolder}. It changes nothing. */
public record PluginStatus(Plugin plugin, Path userHome, Path workingFolder) {
    public static final String CHECK = "plugin";

    private static final String INSTALL = "Run `reviewloop plugin install`.";
    private static final Pattern OUR_SKILL = Pattern.compile("(?m)^name:\\s*[\"']?reviewloop[\"']?\\s*$");

    /** {@code serviceVersion} is null if no service answers. */
    public List<Diagnosis> check(@Nullable String serviceVersion) {
        if (!plugin.isInstalled()) {
            return List.of(failure("The plugin is not installed in %s.".formatted(plugin.copilotHome()), INSTALL));
        }
        try {
            JsonNode settings = plugin.settings().tree();
            String version =
                    read(plugin.file(Plugin.Part.MANIFEST)).path("version").stringValue("unknown");
            return Stream.of(
                            List.of(
                                    registration(settings, version),
                                    versions(version, serviceVersion),
                                    guard(settings)),
                            damage(),
                            otherManifests(settings),
                            otherSkills(),
                            otherServers())
                    .flatMap(List::stream)
                    .toList();
        } catch (Problem e) {
            return List.of(failure("Copilot CLI's settings are broken.", String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return List.of(failure(
                    "The plugin could not be checked.",
                    String.valueOf(plugin.unusable(e).getMessage())));
        }
    }

    private Diagnosis registration(JsonNode settings, String version) {
        return Plugin.registeredFolder(settings).equals(plugin.folder().toString())
                        && settings.path(Plugin.ENABLED).path(Plugin.ID).booleanValue(false)
                ? Diagnosis.ok(CHECK, "The plugin %s is enabled, from %s.".formatted(version, plugin.folder()))
                : failure("The plugin is not enabled in %s.".formatted(plugin.settingsFile()), INSTALL);
    }

    private static Diagnosis versions(String ours, @Nullable String service) {
        if (service == null) {
            return Diagnosis.warning(
                    CHECK,
                    "No service answers, so its version is unknown.",
                    "Start one with `reviewloop serve`, or check REVIEWLOOP_URL.");
        }
        return service.equals(ours)
                ? Diagnosis.ok(CHECK, "The service has the same version.")
                : failure(
                        "The plugin is version %s, and the service is %s.".formatted(ours, service),
                        "Run `reviewloop plugin install` with the service's version of the jar.");
    }

    private Diagnosis guard(JsonNode settings) {
        if (!plugin.isGuarded()) {
            return Diagnosis.ok(
                    CHECK, "The guard is off for your own sessions; `reviewloop plugin install --guard` turns it on.");
        }
        return settings.path("disableAllHooks").booleanValue(false)
                ? failure(
                        "The guard's hook is installed, but disableAllHooks is set.",
                        "Remove that from %s.".formatted(plugin.settingsFile()))
                : Diagnosis.ok(CHECK, "The guard's hook is installed.");
    }

    private List<Diagnosis> damage() {
        JsonNode server = read(plugin.file(Plugin.Part.MCP)).path("mcpServers").path(Plugin.NAME);
        List<String> arguments = server.path("args")
                .valueStream()
                .map(argument -> argument.stringValue(""))
                .toList();
        int jar = arguments.indexOf("-jar");
        List<String> needed = new ArrayList<>(List.of(
                plugin.file(Plugin.Part.MARKETPLACE).toString(),
                plugin.file(Plugin.Part.SKILL).toString()));
        server.path("command").stringValueOpt().ifPresent(needed::add);
        if (jar >= 0 && jar + 1 < arguments.size()) {
            needed.add(arguments.get(jar + 1));
        }
        List<Diagnosis> notes = new ArrayList<>();
        needed.stream()
                .filter(file -> !new File(file).exists())
                .forEach(file -> notes.add(failure("The plugin needs %s, which is gone.".formatted(file), INSTALL)));
        if (!server.has("command")) {
            notes.add(failure("%s is missing or broken.".formatted(plugin.file(Plugin.Part.MCP)), INSTALL));
        }
        if (plugin.isGuarded()
                && read(plugin.file(Plugin.Part.HOOK))
                        .at("/hooks/preToolUse/0/bash")
                        .isMissingNode()) {
            notes.add(
                    failure("%s is broken, so nothing is guarded.".formatted(plugin.file(Plugin.Part.HOOK)), INSTALL));
        }
        return notes;
    }

    /** Those that the CLI looks for ahead of ours, and other plugins of our name. */
    private List<Diagnosis> otherManifests(JsonNode settings) {
        Stream<Diagnosis> ahead = Stream.of(
                        "marketplace.json", ".plugin/marketplace.json", "plugin/.plugin/plugin.json")
                .map(plugin.folder()::resolve)
                .filter(Files::exists)
                .map(file -> failure("The manifest %s shadows ours.".formatted(file), "Delete it."));
        Stream<Diagnosis> namesakes = settings.path(Plugin.ENABLED)
                .propertyStream()
                .filter(entry -> entry.getValue().booleanValue(false))
                .map(Map.Entry::getKey)
                .filter(id -> id.startsWith(Plugin.NAME + "@") && !id.equals(Plugin.ID))
                .map(id -> failure(
                        "The plugin %s has our name, and may shadow ours.".formatted(id),
                        "Remove it with `copilot plugin uninstall`."));
        Stream<Diagnosis> copies = children(plugin.copilotHome().resolve("installed-plugins/_direct"))
                .filter(copy -> Stream.of(".plugin", "", ".github/plugin", ".claude-plugin")
                        .anyMatch(place -> read(copy.resolve(place).resolve("plugin.json"))
                                .path("name")
                                .stringValue("")
                                .equals(Plugin.NAME)))
                .map(copy -> failure(
                        "The plugin in %s has our name, and may shadow ours.".formatted(copy),
                        "Remove it with `copilot plugin uninstall reviewloop`, and install ours again."));
        return Stream.of(ahead, namesakes, copies).flatMap(notes -> notes).toList();
    }

    private List<Diagnosis> otherSkills() {
        Stream<Path> personal = Stream.of(plugin.copilotHome().resolve("skills"), userHome.resolve(".agents/skills"));
        Stream<Path> project = projectFolders()
                .flatMap(folder -> Stream.of(".github/skills", ".agents/skills", ".claude/skills")
                        .map(folder::resolve));
        return Stream.concat(project, personal)
                .distinct()
                .flatMap(PluginStatus::children)
                .filter(PluginStatus::hasOurName)
                .map(skill -> failure(
                        "The skill in %s shadows ours.".formatted(skill), "Give it another name, or delete it."))
                .toList();
    }

    private static boolean hasOurName(Path skill) {
        String frontMatter = text(skill.resolve("SKILL.md")).split("\\R---", 2)[0];
        return frontMatter.contains("name:")
                ? OUR_SKILL.matcher(frontMatter).find()
                : !frontMatter.isEmpty() && skill.endsWith(Plugin.NAME);
    }

    private List<Diagnosis> otherServers() {
        return Stream.concat(
                        Stream.of(plugin.copilotHome().resolve("mcp-config.json")),
                        projectFolders().map(folder -> folder.resolve(".mcp.json")))
                .filter(file -> read(file).path("mcpServers").has(Plugin.NAME))
                .map(file -> Diagnosis.warning(
                        CHECK,
                        "%s has an MCP server of our name, and only one is used.".formatted(file),
                        "Rename or remove it."))
                .toList();
    }

    /** From the working folder up to its repository's root. */
    private Stream<Path> projectFolders() {
        List<Path> folders = new ArrayList<>();
        for (Path folder = workingFolder; folder != null; folder = folder.getParent()) {
            folders.add(folder);
            if (Files.exists(folder.resolve(".git"))) {
                return folders.stream();
            }
        }
        return Stream.of(workingFolder);
    }

    private static Stream<Path> children(Path folder) {
        return Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
                .map(File::toPath)
                .sorted();
    }

    /** What cannot be read here, the CLI cannot load either. */
    private static String text(Path file) {
        try {
            return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException unreadable) {
            return "";
        }
    }

    private static JsonNode read(Path file) {
        try {
            return new SettingsText(text(file)).tree();
        } catch (JacksonException broken) {
            return JsonMapper.shared().missingNode();
        }
    }

    private static Diagnosis failure(String message, String remedy) {
        return Diagnosis.failure(CHECK, message, remedy);
    }
}
