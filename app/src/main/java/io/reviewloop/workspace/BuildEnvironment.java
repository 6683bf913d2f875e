package io.reviewloop.workspace;

import io.reviewloop.model.BuildPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The variables of a build: a clean environment, and what it takes to reach the operator's registries. */
final class BuildEnvironment {
    /** Each names a file or folder of trusted certificates, which a confined build is shown. */
    static final List<String> CERTIFICATES = List.of(
            "SSL_CERT_FILE",
            "SSL_CERT_DIR",
            "CURL_CA_BUNDLE",
            "GIT_SSL_CAINFO",
            "NODE_EXTRA_CA_CERTS",
            "REQUESTS_CA_BUNDLE",
            "PIP_CERT",
            "CARGO_HTTP_CAINFO");

    private static final Pattern ROUTES = Pattern.compile(
            "(?i)(HTTPS?|ALL|NO)_PROXY|MVNW_REPOURL|NPM_CONFIG_REGISTRY|COREPACK_NPM_REGISTRY|YARN_NPM_REGISTRY_SERVER|PIP_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|INDEX_URL)|GO(PROXY|SUMDB|NOSUMDB|PRIVATE)|RUSTUP_DIST_SERVER");

    /** What means the same in a container as outside it. */
    private static final Pattern PORTABLE = Pattern.compile("LANG|LANGUAGE|LC_\\w+|TZ");

    private BuildEnvironment() {}

    static Map<String, String> onHost(Machine machine, BuildPolicy policy) {
        Map<String, String> variables = local(machine);
        // A daemon would be shared with other builds, and then ended under them with this one.
        variables.put("GRADLE_OPTS", "-Dorg.gradle.daemon=false");
        return completed(variables, machine, policy);
    }

    static Map<String, String> inBubblewrap(Machine machine, BuildPolicy policy) {
        return completed(confined(local(machine), machine), machine, policy);
    }

    static Map<String, String> inContainer(Machine machine, BuildPolicy policy) {
        Map<String, String> variables = local(machine);
        variables.keySet().removeIf(name -> !PORTABLE.matcher(name).matches());
        return completed(confined(variables, machine), machine, policy);
    }

    /** A confined worker's own variables, and those that toolchains and certificates need. */
    static Map<String, String> ofWorker(Machine machine, Map<String, String> own) {
        Map<String, String> variables = CleanEnvironment.named(machine.environment(), Toolchains.VARIABLES);
        variables.putAll(CleanEnvironment.named(machine.environment(), CERTIFICATES));
        variables.putAll(own);
        return confined(variables, machine);
    }

    private static Map<String, String> local(Machine machine) {
        Map<String, String> variables = new HashMap<>(
                CleanEnvironment.of(machine.environment(), Toolchains.VARIABLES).variables());
        // Whole, with entries such as node_modules/.bin: a build runs the pull request's code anyway.
        variables.putAll(CleanEnvironment.named(machine.environment(), List.of("PATH")));
        return variables;
    }

    private static Map<String, String> confined(Map<String, String> variables, Machine machine) {
        variables.keySet().removeAll(List.of("TEMP", "TMP"));
        variables.putAll(Map.of("HOME", machine.buildHome().toString(), "TMPDIR", "/tmp"));
        // Otherwise .NET makes a sparse file of terabytes at start, which the rlimit on a file's size forbids.
        variables.put("DOTNET_EnableWriteXorExecute", "0");
        return variables;
    }

    /** An address with a password or a query in it is a secret, and is passed on only if the operator names it. */
    private static Map<String, String> completed(Map<String, String> variables, Machine machine, BuildPolicy policy) {
        machine.environment().forEach((name, value) -> {
            if (CERTIFICATES.contains(name)
                    || (ROUTES.matcher(name).matches() && !value.contains("@") && !value.contains("?"))) {
                variables.put(name, value);
            }
        });
        variables.putAll(CleanEnvironment.named(machine.environment(), policy.env()));
        return variables;
    }
}
