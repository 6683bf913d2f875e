package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One headless run of the real Copilot CLI with a scripted model, started as a person would start it. */
public record CopilotSession(List<JsonNode> events) {

    /** Runs Copilot CLI in {@code folder}, and writes its output to a file next to that folder. */
    public static CopilotSession run(ScriptedModel model, Path folder, Map<String, String> variables, String prompt)
            throws IOException, InterruptedException {

        Path output = folder.resolveSibling("session.jsonl");
        var builder = new ProcessBuilder(
                        InstalledCopilot.program().toString(),
                        "-p",
                        prompt,
                        "--output-format=json",
                        "--stream=off",
                        "--no-ask-user",
                        "--disable-builtin-mcps",
                        "--no-auto-update",
                        "--allow-tool=reviewloop",
                        "--available-tools=view,skill,reviewloop")
                .directory(Files.createDirectories(folder).toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(Set.of("PATH"));
        environment.put("HOME", InstalledCopilot.FOLDER + "/home");
        environment.put("XDG_CACHE_HOME", InstalledCopilot.FOLDER + "/home/.cache");
        model.environment().forEach(pair -> environment.put(pair.split("=", 2)[0], pair.split("=", 2)[1]));
        environment.putAll(variables);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(LoopHandle.TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
            assertThat(process.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new CopilotSession(Files.readAllLines(output).stream()
                .filter(line -> line.startsWith("{"))
                .map(JsonMapper.shared()::readTree)
                .toList());
    }

    public List<JsonNode> data(String type) {
        return events.stream()
                .filter(event -> event.path("type").asString().equals(type))
                .map(event -> event.path("data"))
                .toList();
    }
}
