package io.reviewloop.ui.plugin;

import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.says;
import static io.reviewloop.sandbox.ScriptedModel.tool;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.testing.CopilotSession;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopilotPluginTest {
    @TempDir
    Path root;

    private Path home;
    private Path settings;
    private Path work;
    private TestTerminal terminal;

    @BeforeEach
    void openTerminal() throws IOException {
        home = Files.createDirectories(root.resolve("it's my home"));
        settings = home.resolve("settings.json");
        work = Files.createDirectories(root.resolve("work"));
        terminal = new TestTerminal(work, root.resolve("data"));
        terminal.environment.putAll(Map.of("COPILOT_HOME", home.toString(), "HOME", root.toString()));
    }

    @Test
    void installCanBeRepeatedAndSaysWhatItChanged() {
        assertThat(terminal.run("plugin", "install").exits(0).out())
                .contains("created", "SKILL.md", "enabledPlugins.reviewloop@reviewloop-local")
                .doesNotContain("hooks.json");
        assertThat(terminal.run("plugin", "install", "--guard", "--json")
                        .exits(0)
                        .json()
                        .path("changes"))
                .hasSize(2)
                .asString()
                .contains("hooks.json", "guard-hook.sh");
        assertThat(terminal.run("plugin", "install").exits(0).out())
                .startsWith("Nothing to change.")
                .contains("The guard checks");
        assertThat(terminal.run("plugin", "status").exits(0).out())
                .contains("is enabled", "No service answers", "hook is installed");
        assertThat(terminal.run("plugin", "install", "--no-guard").exits(0).out())
                .startsWith("removed");
        terminal.run("plugin", "uninstall").exits(0);
        assertThat(home.toFile().list()).containsExactly("settings.json");
        assertThat(terminal.run("plugin", "uninstall").exits(0).out()).startsWith("Nothing to change.");
        assertThat(terminal.run("plugin", "status").exits(1).out())
                .contains("not installed", "reviewloop plugin install");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"theme\":\"dark\"}",
                "\uFEFF{\r\n\t\"name\": \"Zoë 🚢\",\r\n\t\"n\": 1.50\r\n}\r\n",
                "// mine {\n{ // here\n  \"enabledPlugins\": {\"a@b\": false /* , */,},\n  \"extraKnownMarketplaces\": {\n    \"b\": {}\n  }\n}\n"
            })
    void uninstallRestoresTheUsersSettingsByteForByte(String userSettings) throws IOException {
        Path dotfile = Files.writeString(root.resolve("dotfile.json"), userSettings);
        Files.createSymbolicLink(settings, dotfile);
        terminal.run("plugin", "install").exits(0);
        terminal.run("plugin", "status").exits(0);
        Path added = Files.writeString(home.resolve("reviewloop-plugin/notes.txt"), "mine");
        terminal.run("plugin", "uninstall").exits(0);
        assertThat(Files.readString(dotfile)).isEqualTo(userSettings);
        assertThat(settings).isSymbolicLink();
        assertThat(added).exists();
    }

    @Test
    void anEntryIsRemovedWhereverTheCliHasMovedIt() {
        assertThat(new JsonSettingsEditor("{\"s\": {\"a\": 1, // one\n \"ours\": true}}")
                        .without("s", "ours")
                        .text())
                .isEqualTo("{\"s\": {\"a\": 1 // one\n }}");
        assertThat(new JsonSettingsEditor("{\"a\": 1, \"s\": {\"ours\": \"x\"}}")
                        .without("s", "ours")
                        .text())
                .isEqualTo("{\"a\": 1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\": ",
                "[]",
                "{} {}",
                "{\"enabledPlugins\": []}",
                "{\"a\": 1, \"a\": 2}",
                "{\"extraKnownMarketplaces\": {\"reviewloop-local\": {\"source\": {\"path\": \"/theirs\"}}}}"
            })
    void settingsThatCannotBeUsedAreLeftAlone(String userSettings) throws IOException {
        Files.writeString(settings, userSettings);
        assertThat(terminal.run("plugin", "install").exits(1).err()).contains("settings.json", "again.");
        assertThat(settings).hasContent(userSettings);
        assertThat(home.toFile().list()).containsExactly("settings.json");
    }

    @Test
    void statusReportsAVersionMismatchShadowingFilesAndAMissingJar() throws IOException {
        var plugin = new CopilotPlugin(home);
        plugin.install(new PluginLaunchCommand(List.of("/bin/sh", "-jar", root + "/gone.jar"), root), false);
        Files.writeString(
                Files.createDirectories(plugin.folder().resolve("plugin/.plugin"))
                        .resolve("plugin.json"),
                "{}");
        Files.writeString(
                Files.createDirectories(work.resolve(".github/skills/other")).resolve("SKILL.md"),
                "---\nname: reviewloop\n---\n");
        Files.createDirectories(work.resolve(".git"));

        assertThat(new PluginStatusCheck(plugin, root, work.resolve("src")).check("9.9.9"))
                .filteredOn(note -> note.level() == DoctorResult.Level.FAILURE)
                .allMatch(note -> !note.remedy().isEmpty())
                .extracting(DoctorResult::message)
                .satisfiesExactly(
                        message -> assertThat(message).contains("the service is 9.9.9"),
                        message -> assertThat(message).contains("gone.jar, which is gone"),
                        message -> assertThat(message).contains(".plugin/plugin.json shadows"),
                        message -> assertThat(message).contains("skills/other shadows"));
    }

    @Test
    void withNoServiceTheToolsAreStillOfferedAndSayHowToStartOne() {
        String said = terminal.start("mcp").types("""
                {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}
                {"jsonrpc": "2.0", "method": "notifications/initialized"}
                {"jsonrpc": "2.0", "id": 2, "method": "tools/list"}
                {"jsonrpc": "2.0", "id": "c", "method": "tools/call", "params": {"name": "list_loops"}}
                nonsense
                """).exits(0).out();
        assertThat(said)
                .hasLineCount(4)
                .contains("serverInfo", "register_pull_request", "\"isError\":true", "reviewloop serve", "-32700");
    }

    /** A tool call is denied if any of its hooks denies it, so one session tests all the hooks. */
    @Test
    @Tag("copilot-cli")
    void theHookBlocksNothingWhenJavaOrTheJarIsGoneOrTheServiceIsDown() throws Exception {
        var plugin = new CopilotPlugin(home);
        PluginLaunchCommand real = PluginLaunchCommand.ofThisProcess(root.resolve("data"));
        for (String java : List.of(root + "/java", real.program())) {
            plugin.install(new PluginLaunchCommand(List.of(java, "-jar", root + "/gone.jar"), root), true);
            Files.copy(
                    plugin.folder().resolve("plugin/hooks.json"),
                    Files.createDirectories(home.resolve("hooks")).resolve(UUID.randomUUID() + ".json"));
        }
        plugin.install(real, true);
        Files.writeString(work.resolve("a.txt"), "own work");

        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer dying =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        dying.createContext("/", exchange -> {
            asked.add(exchange.getRequestURI().getPath());
            exchange.close();
        });
        dying.start();
        try (var model = new ScriptedModel()) {
            model.on("Read it", calls(tool("view", Map.of("path", "a.txt"))), says("Done."));
            CopilotSession.run(
                    model,
                    work,
                    Map.of(
                            "COPILOT_HOME",
                            home.toString(),
                            "REVIEWLOOP_URL",
                            "http://127.0.0.1:" + dying.getAddress().getPort(),
                            "REVIEWLOOP_API_TOKEN",
                            "any"),
                    "Read it");

            assertThat(model.lastRequest("Read it").toolResults().get(0)).contains("own work");
            assertThat(asked).contains("/api/v1/guard/calls");
        } finally {
            dying.stop(0);
        }
    }
}
