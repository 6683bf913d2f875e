package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The environment variables of a build: a clean environment, plus those needed to reach the operator's registries. */
final class BuildEnvironment {
    /** Variables that name a file or folder of trusted certificates. These paths are mounted into a confined build. */
    static final List<String> CERTIFICATES = Lists.ofWords("""
            SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE PIP_CERT
            CARGO_HTTP_CAINFO
            """);

    private static final Pattern PROXY_AND_REGISTRY_VARIABLES = Pattern.compile(
            "(?i)(HTTPS?|ALL|NO)_PROXY|MVNW_REPOURL|NPM_CONFIG_REGISTRY|COREPACK_NPM_REGISTRY|YARN_NPM_REGISTRY_SERVER|PIP_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PROXY|SUMDB|NOSUMDB|PRIVATE)|RUSTUP_DIST_SERVER");

    /** Variables that mean the same inside a container as outside it. */
    private static final Pattern PORTABLE = Pattern.compile("LANG|LANGUAGE|LC_\\w+|TZ");

    private BuildEnvironment() {}

    static Map<String, String> onHost(HostMachine machine, BuildPolicy policy) {
        Map<String, String> variables = baseVariables(machine);
        // Other builds would share a Gradle daemon, and lose it when this build's processes are killed.
        variables.put("GRADLE_OPTS", "-Dorg.gradle.daemon=false");
        return addOperatorVariables(variables, machine, policy);
    }

    static Map<String, String> inBubblewrap(HostMachine machine, BuildPolicy policy) {
        return addOperatorVariables(adjustForConfinement(baseVariables(machine), machine), machine, policy);
    }

    static Map<String, String> inContainer(HostMachine machine, BuildPolicy policy) {
        Map<String, String> variables = baseVariables(machine);
        variables.keySet().removeIf(name -> !PORTABLE.matcher(name).matches());
        return addOperatorVariables(adjustForConfinement(variables, machine), machine, policy);
    }

    /** A confined worker's own variables, plus those that toolchains and certificates need. */
    static Map<String, String> ofWorker(HostMachine machine, Map<String, String> own) {
        Map<String, String> variables = CleanEnvironment.resolveExtras(machine.environment(), ToolchainPaths.VARIABLES);
        variables.putAll(CleanEnvironment.resolveExtras(machine.environment(), CERTIFICATES));
        variables.putAll(own);
        return adjustForConfinement(variables, machine);
    }

    private static Map<String, String> baseVariables(HostMachine machine) {
        Map<String, String> variables =
                new HashMap<>(CleanEnvironment.of(machine.environment(), ToolchainPaths.VARIABLES)
                        .variables());
        // Keep relative PATH entries such as node_modules/.bin, because a build runs the pull request's code anyway.
        variables.putAll(CleanEnvironment.resolveExtras(machine.environment(), List.of("PATH")));
        return variables;
    }

    private static Map<String, String> adjustForConfinement(Map<String, String> variables, HostMachine machine) {
        variables.keySet().removeAll(List.of("TEMP", "TMP"));
        variables.putAll(Map.of("HOME", machine.buildHome().toString(), "TMPDIR", "/tmp"));
        // Otherwise .NET creates a sparse file of terabytes at start, which exceeds the rlimit on file size.
        variables.put("DOTNET_EnableWriteXorExecute", "0");
        return variables;
    }

    /** A URL with a password or a query is a secret, so its variable is passed on only if the operator lists it. */
    private static Map<String, String> addOperatorVariables(
            Map<String, String> variables, HostMachine machine, BuildPolicy policy) {
        machine.environment().forEach((name, value) -> {
            if (CERTIFICATES.contains(name)
                    || (PROXY_AND_REGISTRY_VARIABLES.matcher(name).matches()
                            && !value.contains("@")
                            && !value.contains("?"))) {
                variables.put(name, value);
            }
        });
        variables.putAll(CleanEnvironment.resolveExtras(machine.environment(), policy.env()));
        return variables;
    }
}
