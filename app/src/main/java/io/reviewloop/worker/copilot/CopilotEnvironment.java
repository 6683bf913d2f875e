package io.reviewloop.worker.copilot;

import io.reviewloop.workspace.confinement.CleanEnvironment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The environment variables that Copilot CLI runs with. They include none of the service's own tokens. */
public record CopilotEnvironment(CleanEnvironment clean) {
    /**
     * The variables for the CLI's account, its model provider, the network settings to reach them, and on Linux the
     * keyring that holds its login.
     */
    private static final Pattern INHERITED = Pattern.compile(
            "COPILOT_(GITHUB_TOKEN|HOME|CACHE_HOME|MODEL|OFFLINE|GH_HOST|PROVIDER_\\w+)|GH_(HOST|CONFIG_DIR)"
                    + "|(?i:(https?|no)_proxy)|NODE_EXTRA_CA_CERTS|XDG_(CACHE_HOME|CONFIG_HOME|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS");

    private static final Pattern SECRET = Pattern.compile("\\w+_(TOKEN|KEY|HEADERS)|(?i:https?_proxy)");
    /** These variables would allow every tool, or run hooks that a pull request contains. */
    private static final Pattern FORBIDDEN = Pattern.compile("COPILOT_ALLOW_ALL|GITHUB_COPILOT_PROMPT_MODE_\\w+");

    private static final List<String> TOKENS = List.of("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN");

    /** {@code extras} are the entries of {@code reviewloop.worker.env}. */
    public static CopilotEnvironment of(Map<String, String> serviceVariables, List<String> extras) {
        List<String> inheritedNames = Stream.concat(
                        serviceVariables.keySet().stream().filter(INHERITED.asMatchPredicate()), extras.stream())
                .toList();
        Map<String, String> variables = new HashMap<>(
                CleanEnvironment.of(serviceVariables, inheritedNames).variables());
        variables.keySet().removeIf(FORBIDDEN.asMatchPredicate());
        variables.values().removeIf(String::isBlank);
        // The CLI's indexed search would leave a server running for a worktree that is about to be deleted.
        variables.put("USE_TGREP", "false");
        // Mask only secrets and extras. Masking the other values would corrupt answers, because one of them is the word
        // "responses".
        List<String> secrets = inheritedNames.stream()
                .map(entry -> entry.split("=", 2)[0])
                .filter(name -> SECRET.matcher(name).matches()
                        || !INHERITED.matcher(name).matches())
                .flatMap(name -> Stream.ofNullable(variables.get(name)))
                .toList();
        return new CopilotEnvironment(new CleanEnvironment(Map.copyOf(variables), secrets));
    }

    /** Returns why every run would fail, if that can be known without running the CLI. */
    public Optional<String> findSetupProblem() {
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

    /** Returns the user's own Copilot home, or empty if runs do not need the login stored there. */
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
