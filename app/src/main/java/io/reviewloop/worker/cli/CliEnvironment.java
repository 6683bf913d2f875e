package io.reviewloop.worker.cli;

import io.reviewloop.workspace.confinement.CleanEnvironment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The environment variables that a CLI runs with. They include none of the service's own tokens. */
public record CliEnvironment(CliDescription description, CleanEnvironment clean) {
    private static final Pattern PROXY = Pattern.compile("(?i)(https?|no)_proxy");
    private static final Pattern SECRET = Pattern.compile("\\w+_(TOKEN|KEY|HEADERS)|(?i:https?_proxy)");

    /** {@code extras} are the entries of {@code reviewloop.worker.env}. */
    public static CliEnvironment of(
            CliDescription description, Map<String, String> serviceVariables, List<String> extras) {
        CliDescription.Variables rules = description.variables();
        Predicate<String> isInherited = rules.inherited().asMatchPredicate().or(PROXY.asMatchPredicate());
        List<String> inheritedNames = Stream.concat(
                        serviceVariables.keySet().stream().filter(isInherited), extras.stream())
                .toList();
        Map<String, String> variables = new HashMap<>(
                CleanEnvironment.of(serviceVariables, inheritedNames).variables());
        if (rules.forbidden() != null) {
            variables.keySet().removeIf(rules.forbidden().asMatchPredicate());
        }
        // All workers share the extras, so those can hold the key of a fallback or of an earlier choice.
        variables.keySet().removeIf(name -> !isInherited.test(name) && isKeyOfAnyCli(name));
        variables.values().removeIf(String::isBlank);
        rules.defaults().forEach(variables::putIfAbsent);
        rules.aliases().forEach((name, other) -> variables.computeIfAbsent(name, absent -> variables.get(other)));
        variables.putAll(rules.fixed());
        // Mask only secrets and extras. Masking the other values would corrupt answers, because one of them is the word
        // "responses".
        List<String> secrets = inheritedNames.stream()
                .map(entry -> entry.split("=", 2)[0])
                .filter(name -> SECRET.matcher(name).matches() || !isInherited.test(name))
                .flatMap(name -> Stream.ofNullable(variables.get(name)))
                .toList();
        return new CliEnvironment(description, new CleanEnvironment(Map.copyOf(variables), secrets));
    }

    private static boolean isKeyOfAnyCli(String name) {
        return SECRET.matcher(name).matches()
                && InstalledCli.KINDS.stream()
                        .map(kind -> CliDescription.of(kind).variables().inherited())
                        .anyMatch(inherited -> inherited.matcher(name).matches());
    }

    /** Returns why every run would fail, if that can be known without running the CLI. */
    public Optional<String> findSetupProblem() {
        return description.variables().refused().stream()
                .flatMap(refused -> refused.names().stream()
                        .filter(name -> value(name).orElse("").strip().startsWith(refused.prefix()))
                        .map(name -> name + " " + refused.reason()))
                .findFirst();
    }

    Optional<String> value(String name) {
        return Optional.ofNullable(clean.variables().get(name));
    }

    Path userHome() {
        return Path.of(value("HOME").orElse(System.getProperty("user.home")));
    }

    Optional<String> provider() {
        return value(description.variables().provider());
    }

    Optional<String> defaultModel() {
        return Optional.ofNullable(description.variables().model()).flatMap(this::value);
    }

    /** Returns where the user's own login is stored, or empty if runs do not need it. */
    Optional<Path> loginFile() {
        CliDescription.Login login = description.login();
        return login.replacedBy().stream().anyMatch(name -> value(name).isPresent())
                ? Optional.empty()
                : Optional.of(value(login.homeVariable())
                        .map(Path::of)
                        .orElseGet(() -> userHome().resolve(login.defaultHome()))
                        .resolve(login.file()));
    }

    Map<String, String> withHome(Path home) {
        Map<String, String> variables = new HashMap<>(clean.variables());
        variables.put(description.login().homeVariable(), home.toString());
        return variables;
    }
}
