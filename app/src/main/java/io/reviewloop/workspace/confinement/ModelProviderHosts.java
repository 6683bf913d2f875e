package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.http.AllowedHost;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the addresses of the model provider that a worker was configured with. */
final class ModelProviderHosts {
    /** A worker with one of these keys uses the provider's default hosts, unless a variable sets another address. */
    private record Provider(String keys, String addressVariables, List<String> hosts) {
        boolean isUsedWith(Map<String, String> variables) {
            return variables.keySet().stream().anyMatch(name -> name.matches(keys))
                    && variables.entrySet().stream()
                            .filter(variable -> variable.getKey().matches(addressVariables))
                            .allMatch(variable ->
                                    AllowedHost.findInUrls(variable.getValue()).isEmpty());
        }
    }

    private static final List<Provider> KNOWN = List.of(
            new Provider(
                    "ANTHROPIC_API_KEY|CLAUDE_CODE_OAUTH_TOKEN",
                    "ANTHROPIC_(BASE_URL|API_BASE)",
                    List.of("api.anthropic.com")),
            new Provider("(OPENAI|CODEX)_API_KEY", "OPENAI_(BASE_URL|API_BASE)", List.of("api.openai.com")),
            new Provider("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", List.of("generativelanguage.googleapis.com")),
            new Provider("OPENROUTER_API_KEY", "OPENROUTER_(BASE_URL|API_BASE)", List.of("openrouter.ai")),
            new Provider(
                    "COPILOT_GITHUB_TOKEN",
                    "COPILOT_PROVIDER_BASE_URL",
                    List.of("api.github.com", "*.githubcopilot.com")));

    private ModelProviderHosts() {}

    /** Every URL on the worker's command line or in its variables counts, except proxy URLs. */
    static List<AllowedHost> of(List<String> command, Map<String, String> variables) {
        Stream<String> values = variables.entrySet().stream()
                .filter(variable -> !variable.getKey().matches("(?i).*_PROXY"))
                .map(Map.Entry::getValue);
        Stream<AllowedHost> named =
                Stream.concat(command.stream(), values).flatMap(text -> AllowedHost.findInUrls(text).stream());
        Stream<AllowedHost> implied = KNOWN.stream()
                .filter(provider -> provider.isUsedWith(variables))
                .flatMap(provider -> provider.hosts().stream())
                .map(host -> new AllowedHost(host, 443));
        return Stream.concat(named, implied).distinct().toList();
    }
}
