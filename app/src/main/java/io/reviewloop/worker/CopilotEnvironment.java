package io.reviewloop.worker;

import io.reviewloop.workspace.CleanEnvironment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The variables that Copilot CLI runs with. None of the service's own tokens is among them. */
public record CopilotEnvironment(CleanEnvironment clean) {
    /** Its account, its model provider, the way to either, and on Linux the way to the keyring that holds its login. */
    private static final Pattern PASSED_ON = Pattern.compile(
            "COPILOT_(GITHUB_TOKEN|HOME|CACHE_HOME|MODEL|OFFLINE|GH_HOST|PROVIDER_\\w+)|GH_(HOST|CONFIG_DIR)"
                    + "|(?i:(https?|no)_proxy)|NODE_EXTRA_CA_CERTS|XDG_(CACHE_HOME|CONFIG_HOME|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS");

    private static final Pattern SECRET = Pattern.compile("\\w+_(TOKEN|KEY|HEADERS)|(?i:https?_proxy)");
    /** These would allow every tool, or run the hooks that a pull request brings along. */
    private static final Pattern NEVER = Pattern.compile("COPILOT_ALLOW_ALL|GITHUB_COPILOT_PROMPT_MODE_\\w+");

    private static final List<String> TOKENS = List.of("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN");

    /** {@code extras} are those of {@code reviewloop.worker.env}. */
    public static CopilotEnvironment of(Map<String, String> service, List<String> extras) {
        List<String> passedOn = Stream.concat(
                        service.keySet().stream().filter(PASSED_ON.asMatchPredicate()), extras.stream())
                .toList();
        Map<String, String> variables =
                new HashMap<>(CleanEnvironment.of(service, passedOn).variables());
        variables.keySet().removeIf(NEVER.asMatchPredicate());
        variables.values().removeIf(String::isBlank);
        // Its indexed search leaves a server running, for a worktree that is about to go.
        variables.put("USE_TGREP", "false");
        // Masking the others would garble answers: the value of one is the word "responses".
        List<String> secrets = passedOn.stream()
                .map(entry -> entry.split("=", 2)[0])
                .filter(name -> SECRET.matcher(name).matches()
                        || !PASSED_ON.matcher(name).matches())
                .flatMap(name -> Stream.ofNullable(variables.get(name)))
                .toList();
        return new CopilotEnvironment(new CleanEnvironment(Map.copyOf(variables), secrets));
    }

    /** Why no run could succeed, where that is known without one. */
    public Optional<String> obstacle() {
        return TOKENS.stream()
                .filter(name -> value(name)
                        .filter(token -> token.strip().startsWith("ghp_"))
                        .isPresent())
                .findFirst()
                .map(
                        "%s holds a classic token (ghp_), which Copilot CLI refuses. Give it a fine-grained token with the Copilot Requests permission, or unset it and run `copilot login`."
                                ::formatted);
    }

    Optional<String> value(String name) {
        return Optional.ofNullable(clean.variables().get(name));
    }

    Path userHome() {
        return Path.of(value("HOME").orElse(System.getProperty("user.home")));
    }

    Optional<String> provider() {
        return value("COPILOT_PROVIDER_BASE_URL");
    }

    /** The user's own Copilot home, unless a run has no need of the login there. */
    Optional<Path> homeWithLogin() {
        return provider().isPresent() || value("COPILOT_GITHUB_TOKEN").isPresent()
                ? Optional.empty()
                : Optional.of(value("COPILOT_HOME")
                        .map(Path::of)
                        .orElseGet(() -> userHome().resolve(".copilot")));
    }

    Map<String, String> withHome(Path home) {
        Map<String, String> variables = new HashMap<>(clean.variables());
        variables.put("COPILOT_HOME", home.toString());
        return variables;
    }
}
