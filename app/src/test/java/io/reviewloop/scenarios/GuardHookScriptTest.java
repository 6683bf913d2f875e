package io.reviewloop.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestRig;
import io.reviewloop.ui.plugin.CopilotPlugin;
import io.reviewloop.ui.plugin.PluginLaunchCommand;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Runs the installed hook as Copilot CLI does. In place of Java, it has a command that prints its input. */
class GuardHookScriptTest extends ScenarioTestBase {
    private static final String JAVA_RAN = "Java got {";

    private final Map<String, String> environment = new HashMap<>(Map.of("REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN));

    @TempDir
    Path home;

    private static String payload(Path cwd, String line) {
        return JsonMapper.shared()
                .writeValueAsString(
                        Map.of("cwd", cwd.toString(), "toolName", "bash", "toolArgs", Map.of("command", line)));
    }

    private String hook(Path dataFolder, String payload) throws IOException {
        Path copilotHome = home.resolve("it's Copilot's");
        new CopilotPlugin(copilotHome)
                .install(
                        new PluginLaunchCommand(List.of("/bin/sh", "-c", "printf 'Java got '; /bin/cat"), dataFolder),
                        true);
        String line = JsonMapper.shared()
                .readTree(copilotHome.resolve("reviewloop-plugin/plugin/hooks.json"))
                .at("/hooks/preToolUse/0/bash")
                .asString();
        var builder = new ProcessBuilder("bash", "-c", line)
                .redirectInput(
                        Files.writeString(home.resolve("payload"), payload).toFile());
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("HOME", home.toString());
        builder.environment().putAll(environment);
        Process hook = builder.start();
        String output = new String(hook.getInputStream().readAllBytes(), UTF_8);
        assertThat(hook.onExit().join().exitValue()).isZero();
        return output;
    }

    private String hook(String line) throws IOException {
        return hook(rig.dataFolder(), payload(home, line));
    }

    @Test
    void theLocalServiceDecidesWithoutJavaAndAsTheCommandDoes() throws IOException {
        Files.createSymbolicLink(home.resolve("notes"), home.resolve(".netrc"));

        assertThat(hook("ls")).isEmpty();
        assertThat(hook("cat notes")).contains("\"deny\"", "rule credential-file");
        assertThat(hook("echo " + "é ".repeat(40_000))).contains("too large");
        String byCommand = terminalIn(home)
                .start("guard", "hook")
                .types(payload(home, "gh pr merge 1"))
                .exits(0)
                .out();
        assertThat(JsonMapper.shared().readTree(hook("gh pr merge 1")))
                .as("the same held call, with the same id")
                .isEqualTo(JsonMapper.shared().readTree(byCommand));
        assertThat(rig.api()
                        .post("/api/v1/guard/hook", home + "\n" + payload(home, "ls"))
                        .status())
                .as("over TCP")
                .isEqualTo(404);

        environment.put("REVIEWLOOP_API_TOKEN", "wrong");
        assertThat(hook("cat notes")).isEmpty();
    }

    @Test
    void javaTakesTheCallsThatTheLocalServiceCannotInspect() throws IOException {
        assertThat(hook(rig.dataFolder(), payload(home.resolve("unseen"), "ls")))
                .startsWith(JAVA_RAN);

        environment.put("REVIEWLOOP_URL", "https://reviewloop.invalid");
        assertThat(hook("ls")).startsWith(JAVA_RAN);
        environment.remove("REVIEWLOOP_URL");

        Path withoutCurl = Files.createDirectory(home.resolve("bin"));
        for (String program : List.of("sh", "cat")) {
            Files.createSymbolicLink(withoutCurl.resolve(program), Path.of("/bin", program));
        }
        environment.put("PATH", withoutCurl.toString());
        assertThat(hook("ls")).startsWith(JAVA_RAN);
    }

    @Test
    void aServiceThatIsDownKilledOrSlowBlocksNothing() throws IOException {
        String call = payload(home, "git push -f");
        assertThat(hook(home, call)).as("stopped").isEmpty();

        Files.writeString(home.resolve("address"), rig.api().url() + "\n");
        assertThat(hook(home, call)).as("with no socket, as on Windows").startsWith(JAVA_RAN);
        try (var silent = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            silent.bind(UnixDomainSocketAddress.of(home.resolve("guard.sock")));
            assertThat(hook(home, call)).as("slow").isEmpty();
        }
        assertThat(hook(home, call)).as("killed, so Java checks the lock").startsWith(JAVA_RAN);
    }
}
