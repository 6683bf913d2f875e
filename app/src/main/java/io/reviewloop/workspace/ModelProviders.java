package io.reviewloop.workspace;

import io.reviewloop.model.AllowedHost;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the addresses of the model provider that a worker was configured with. */
final class ModelProviders {
    /** A worker that is given one of these keys uses that provider's own address, unless it is told another. */
    private static final Map<String, List<String>> BY_KEY = Map.of(
            "ANTHROPIC_API_KEY", List.of("api.anthropic.com"),
            "CLAUDE_CODE_OAUTH_TOKEN", List.of("api.anthropic.com"),
            "OPENAI_API_KEY", List.of("api.openai.com"),
            "CODEX_API_KEY", List.of("api.openai.com"),
            "GEMINI_API_KEY", List.of("generativelanguage.googleapis.com"),
            "OPENROUTER_API_KEY", List.of("openrouter.ai"),
            "COPILOT_GITHUB_TOKEN", List.of("api.github.com", "*.githubcopilot.com"));

    private ModelProviders() {}

    /** Every web address on its command line or in its variables counts, except a proxy's. */
    static List<AllowedHost> of(List<String> command, Map<String, String> variables) {
        Stream<String> values = variables.entrySet().stream()
                .filter(variable -> !variable.getKey().matches("(?i).*_PROXY"))
                .map(Map.Entry::getValue);
        Stream<AllowedHost> named =
                Stream.concat(command.stream(), values).flatMap(text -> AllowedHost.inUrls(text).stream());
        Stream<AllowedHost> implied = variables.keySet().stream()
                .flatMap(name -> BY_KEY.getOrDefault(name, List.of()).stream())
                .map(host -> new AllowedHost(host, 443));
        return Stream.concat(named, implied).distinct().toList();
    }
}
