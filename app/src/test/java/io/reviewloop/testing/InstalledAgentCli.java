package io.reviewloop.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.sandbox.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The Claude Code and Codex that .ci/run installs. One on the PATH is never used, because it could be signed in. */
public enum InstalledAgentCli {
    /** The package's own launcher needs an install script, which .ci/run does not run. */
    CLAUDE_CODE("claude-code", "@anthropic-ai/claude-code-%s-%s/claude".formatted(os(), architecture())),
    CODEX("codex", ".bin/codex");

    public final String kind;
    private final String program;

    InstalledAgentCli(String kind, String program) {
        this.kind = kind;
        this.program = program;
    }

    private static String os() {
        return System.getProperty("os.name").toLowerCase(Locale.ROOT).contains("mac") ? "darwin" : "linux";
    }

    private static String architecture() {
        return System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
    }

    /**
     * Returns the settings that make this CLI the worker. It gets the scripted model as its provider and its proxy, and
     * none of the user's credentials. If it is not installed, this skips the test, except in CI.
     *
     * @param key empty to use the login in {@code loginFolder}
     */
    public List<String> settingsFor(ScriptedModel model, String key, Path loginFolder) {
        Path path = Path.of("../target", kind, "node_modules", program)
                .toAbsolutePath()
                .normalize();
        assumeTrue(
                Files.exists(path) || System.getenv("CI") != null,
                kind + " is not installed. .ci/run installs it, with npm.");
        String server = model.url().replace("/v1", "");
        String variables = this == CLAUDE_CODE
                ? "ANTHROPIC_BASE_URL=%s,ANTHROPIC_API_KEY=%s,ANTHROPIC_AUTH_TOKEN=,CLAUDE_CODE_OAUTH_TOKEN=,CLAUDE_CONFIG_DIR=%s,CLAUDE_CODE_MAX_RETRIES=0"
                : "OPENAI_BASE_URL=%s/v1,OPENAI_API_KEY=%s,CODEX_API_KEY=,CODEX_HOME=%s";
        return List.of(
                "reviewloop.worker.kind=" + kind,
                "reviewloop.worker.%s.program=%s".formatted(kind, path),
                "reviewloop.worker.env=" + variables.formatted(server, key, loginFolder)
                        + ",HTTPS_PROXY=%1$s,https_proxy=%1$s".formatted(server));
    }
}
