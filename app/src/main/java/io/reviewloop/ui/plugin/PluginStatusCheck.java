package io.reviewloop.ui.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.ui.plugin.CopilotPlugin.PluginFile;
import io.reviewloop.workspace.confinement.HostMachine;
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

/** Checks the plugin as Copilot CLI would see it if started in {@code workingFolder}. It changes nothing. */
public record PluginStatusCheck(CopilotPlugin plugin, Path userHome, Path workingFolder) {
    public static final String CHECK = "plugin";

    private static final String INSTALL_REMEDY = "Run `reviewloop plugin install`.";
    private static final Pattern OUR_SKILL = Pattern.compile("(?m)^name:\\s*[\"']?reviewloop[\"']?\\s*$");

    /** {@code serviceVersion} is null if no service answers. */
    public List<DoctorResult> check(@Nullable String serviceVersion) {
        if (!plugin.isInstalled()) {
            return List.of(
                    failure("The plugin is not installed in %s.".formatted(plugin.copilotHome()), INSTALL_REMEDY));
        }
        try {
            JsonNode settings = plugin.settings().tree();
            String version =
                    read(plugin.file(PluginFile.MANIFEST)).path("version").stringValue("unknown");
            List<DoctorResult> found = new ArrayList<>(List.of(
                    checkRegistration(settings, version),
                    checkVersions(version, serviceVersion),
                    checkGuardHook(settings)));
            found.addAll(checkFiles());
            found.addAll(findShadowingManifests(settings));
            found.addAll(findShadowingSkills());
            found.addAll(findConflictingServers());
            return found;
        } catch (Problem e) {
            return List.of(failure("Copilot CLI's settings are broken.", String.valueOf(e.getMessage())));
        } catch (IOException e) {
            String remedy = String.valueOf(plugin.toProblem(e).getMessage());
            return List.of(failure("The plugin could not be checked.", remedy));
        }
    }

    private DoctorResult checkRegistration(JsonNode settings, String version) {
        boolean enabled =
                settings.path(CopilotPlugin.ENABLED).path(CopilotPlugin.ID).booleanValue(false);
        return enabled
                        && CopilotPlugin.registeredFolder(settings)
                                .equals(plugin.folder().toString())
                ? DoctorResult.ok(CHECK, "The plugin %s is enabled, from %s.".formatted(version, plugin.folder()))
                : failure("The plugin is not enabled in %s.".formatted(plugin.settingsFile()), INSTALL_REMEDY);
    }

    private static DoctorResult checkVersions(String pluginVersion, @Nullable String runningVersion) {
        if (runningVersion == null) {
            return DoctorResult.warning(
                    CHECK,
                    "No service answers, so its version is unknown.",
                    "Start one with `reviewloop serve`, or check REVIEWLOOP_URL.");
        }
        return runningVersion.equals(pluginVersion)
                ? DoctorResult.ok(CHECK, "The service has the same version.")
                : failure(
                        "The plugin is version %s, and the service is %s.".formatted(pluginVersion, runningVersion),
                        "Run `reviewloop plugin install` with the service's version of the jar.");
    }

    private DoctorResult checkGuardHook(JsonNode settings) {
        if (!plugin.hasGuardHook()) {
            return DoctorResult.ok(
                    CHECK, "The guard is off for your own sessions; `reviewloop plugin install --guard` turns it on.");
        }
        return settings.path("disableAllHooks").booleanValue(false)
                ? failure(
                        "The guard's hook is installed, but disableAllHooks is set.",
                        "Remove that from %s.".formatted(plugin.settingsFile()))
                : DoctorResult.ok(CHECK, "The guard's hook is installed.");
    }

    private List<DoctorResult> checkFiles() {
        JsonNode server = read(plugin.file(PluginFile.MCP)).path("mcpServers").path(CopilotPlugin.NAME);
        List<String> needed = new ArrayList<>();
        needed.add(plugin.file(PluginFile.MARKETPLACE).toString());
        needed.add(plugin.file(PluginFile.SKILL).toString());
        server.path("command").stringValueOpt().ifPresent(needed::add);
        Stream<String> arguments = server.path("args").valueStream().map(argument -> argument.stringValue(""));
        arguments
                .dropWhile(argument -> !argument.equals("-jar"))
                .skip(1)
                .findFirst()
                .ifPresent(needed::add);
        Path script = plugin.file(PluginFile.HOOK_SCRIPT);
        if (text(plugin.file(PluginFile.HOOK)).contains(String.valueOf(script.getFileName()))) {
            needed.add(script.toString());
        }
        List<String> faults = new ArrayList<>();
        needed.stream()
                .filter(file -> !new File(file).exists())
                .forEach(file -> faults.add("The plugin needs %s, which is gone.".formatted(file)));
        if (!server.has("command")) {
            faults.add("%s is missing or broken.".formatted(plugin.file(PluginFile.MCP)));
        }
        Path hook = plugin.file(PluginFile.HOOK);
        if (plugin.hasGuardHook() && read(hook).at("/hooks/preToolUse/0/bash").isMissingNode()) {
            faults.add("%s is broken, so nothing is guarded.".formatted(hook));
        }
        return faults.stream().map(fault -> failure(fault, INSTALL_REMEDY)).toList();
    }

    /** Finds manifests that Copilot CLI would load before ReviewLoop's, and other plugins with the same name. */
    private List<DoctorResult> findShadowingManifests(JsonNode settings) {
        Stream<DoctorResult> earlierManifests = Stream.of(
                        "marketplace.json", ".plugin/marketplace.json", "plugin/.plugin/plugin.json")
                .map(plugin.folder()::resolve)
                .filter(Files::exists)
                .map(file -> failure("The manifest %s shadows ReviewLoop's.".formatted(file), "Delete it."));
        Stream<DoctorResult> sameNamePlugins = settings.path(CopilotPlugin.ENABLED)
                .propertyStream()
                .filter(entry -> entry.getValue().booleanValue(false))
                .map(Map.Entry::getKey)
                .filter(id -> id.startsWith(CopilotPlugin.NAME + "@") && !id.equals(CopilotPlugin.ID))
                .map(id -> failure(
                        "The plugin %s has the same name, and may shadow ReviewLoop's.".formatted(id),
                        "Remove it with `copilot plugin uninstall`."));
        Stream<DoctorResult> copies =
                HostMachine.children(plugin.copilotHome().resolve("installed-plugins/_direct")).stream()
                        .filter(copy -> Stream.of(".plugin", "", ".github/plugin", ".claude-plugin")
                                .anyMatch(place -> read(copy.resolve(place).resolve("plugin.json"))
                                        .path("name")
                                        .stringValue("")
                                        .equals(CopilotPlugin.NAME)))
                        .map(
                                copy -> failure(
                                        "The plugin in %s has the same name, and may shadow ReviewLoop's."
                                                .formatted(copy),
                                        "Remove it with `copilot plugin uninstall reviewloop`, and install ReviewLoop's plugin again."));
        return Stream.of(earlierManifests, sameNamePlugins, copies)
                .flatMap(diagnoses -> diagnoses)
                .toList();
    }

    private List<DoctorResult> findShadowingSkills() {
        Stream<Path> personal = Stream.of(plugin.copilotHome().resolve("skills"), userHome.resolve(".agents/skills"));
        Stream<Path> project = projectFolders()
                .flatMap(folder -> Stream.of(".github/skills", ".agents/skills", ".claude/skills")
                        .map(folder::resolve));
        return Stream.concat(project, personal)
                .distinct()
                .flatMap(folder -> HostMachine.children(folder).stream())
                .filter(PluginStatusCheck::hasOurName)
                .map(skill -> failure(
                        "The skill in %s shadows ReviewLoop's.".formatted(skill),
                        "Give it another name, or delete it."))
                .toList();
    }

    private static boolean hasOurName(Path skill) {
        String frontMatter = text(skill.resolve("SKILL.md")).split("\\R---", 2)[0];
        return frontMatter.contains("name:")
                ? OUR_SKILL.matcher(frontMatter).find()
                : !frontMatter.isEmpty() && skill.endsWith(CopilotPlugin.NAME);
    }

    private List<DoctorResult> findConflictingServers() {
        return Stream.concat(
                        Stream.of(plugin.copilotHome().resolve("mcp-config.json")),
                        projectFolders().map(folder -> folder.resolve(".mcp.json")))
                .filter(file -> read(file).path("mcpServers").has(CopilotPlugin.NAME))
                .map(file -> DoctorResult.warning(
                        CHECK,
                        "%s has another MCP server named reviewloop, and only one is used.".formatted(file),
                        "Rename or remove it."))
                .toList();
    }

    /** Returns the folders from the working folder up to its repository's root. */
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

    /** Treats an unreadable file as empty, because Copilot CLI cannot load it either. */
    private static String text(Path file) {
        try {
            return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException unreadable) {
            return "";
        }
    }

    private static JsonNode read(Path file) {
        try {
            return new JsonSettingsEditor(text(file)).tree();
        } catch (JacksonException broken) {
            return JsonMapper.shared().missingNode();
        }
    }

    private static DoctorResult failure(String message, String remedy) {
        return DoctorResult.failure(CHECK, message, remedy);
    }
}
