package io.reviewloop.worker.cli;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.messages.TemplateRenderer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The arguments of one run and the files of its home, rendered from the CLI's description. */
record CliInvocation(List<String> arguments, Map<String, String> files) {
    /** A CLI must not give up on the verify tool, whose builds have their own time limit and may wait for others. */
    private static final Duration VERIFY_TIMEOUT = Duration.ofDays(1);

    /** {@code readablePaths} are what the CLI's own sandbox must show besides the system and the run's folder. */
    static CliInvocation render(
            CliEnvironment environment, CliRun run, Path home, String serverUrl, List<Path> readablePaths) {
        Map<String, Object> values = Map.ofEntries(
                Map.entry("edits", run.edits()),
                Map.entry("verify", run.verifyTool() != null),
                Map.entry("model", requireNonNullElse(run.model().name(), "")),
                Map.entry("reasoning", requireNonNullElse(run.model().reasoning(), "")),
                Map.entry("home", home.toString()),
                Map.entry("server", serverUrl),
                Map.entry("hookSeconds", GuardHook.CLI_TIMEOUT.toSeconds()),
                Map.entry("verifySeconds", VERIFY_TIMEOUT.toSeconds()),
                Map.entry("quotedWorktree", quote(run.folder())),
                Map.entry(
                        "quotedProvider",
                        environment.provider().map(CliInvocation::quote).orElse("")),
                Map.entry(
                        "quotedReadablePaths",
                        readablePaths.stream()
                                .distinct()
                                .map(CliInvocation::quote)
                                .toList()));
        CliDescription description = environment.description();
        Map<String, String> files = new HashMap<>(description.files());
        files.replaceAll((name, template) -> TemplateRenderer.renderSource(template, values));
        files.values().removeIf(String::isEmpty);
        return new CliInvocation(
                description.arguments().stream()
                        .map(template -> TemplateRenderer.renderSource(template, values))
                        .filter(argument -> !argument.isEmpty())
                        .toList(),
                files);
    }

    /** A JSON string is also a TOML string. */
    private static String quote(Object text) {
        return JsonMapper.shared().writeValueAsString(text.toString());
    }
}
