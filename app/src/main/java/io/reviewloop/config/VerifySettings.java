package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.require;
import static io.reviewloop.config.SettingValues.variables;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.BuildPolicy;
import io.reviewloop.model.BuildPolicy.Mode;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.verify.*} settings. */
public record VerifySettings(
        Mode mode,
        Duration timeout,
        boolean network,
        @DefaultValue List<String> env,
        @DefaultValue List<String> forkEnv,
        @DefaultValue List<String> files,
        @Nullable String image,
        @DefaultValue Map<String, Profile> profiles) {

    /** What differs for some repositories, each {@code owner/name} or {@code owner/*}. Its lists add to the general ones. */
    public record Profile(
            @DefaultValue List<String> repositories,
            @Nullable Mode mode,
            @Nullable Duration timeout,
            @Nullable Boolean network,
            @DefaultValue List<String> env,
            @DefaultValue List<String> forkEnv,
            @DefaultValue List<String> files,
            @Nullable String image) {}

    public BuildPolicy general() {
        return new BuildPolicy(
                mode, timeout, network, env, forkEnv, files, given(image).orElse(null));
    }

    /** A profile that names the repository comes before one for all of its owner's. */
    public BuildPolicy policyFor(String repository) {
        return profileNaming(repository)
                .or(() -> profileNaming(repository.replaceFirst("/.*", "/*")))
                .map(this::under)
                .orElseGet(this::general);
    }

    /** The general policy, then each profile's. */
    public List<BuildPolicy> policies() {
        return Stream.concat(Stream.of(general()), profiles.values().stream().map(this::under))
                .toList();
    }

    private Optional<Profile> profileNaming(String pattern) {
        return profiles.values().stream()
                .filter(profile ->
                        profile.repositories().stream().map(String::strip).anyMatch(pattern::equalsIgnoreCase))
                .findFirst();
    }

    private BuildPolicy under(Profile profile) {
        return new BuildPolicy(
                requireNonNullElse(profile.mode(), mode),
                requireNonNullElse(profile.timeout(), timeout),
                requireNonNullElse(profile.network(), network),
                both(env, profile.env()),
                both(forkEnv, profile.forkEnv()),
                both(files, profile.files()),
                given(profile.image()).or(() -> given(image)).orElse(null));
    }

    private static Optional<String> given(@Nullable String value) {
        return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    void check() {
        check("verify", general());
        Set<String> named = new HashSet<>();
        profiles.forEach((name, profile) -> {
            String prefix = "verify.profiles." + name;
            require(
                    !profile.repositories().isEmpty(),
                    prefix + ".repositories",
                    "is not set. List the repositories that the profile is for, as owner/name or owner/*.");
            for (String repository : profile.repositories()) {
                require(
                        repository.strip().matches("[\\w.-]+/([\\w.-]+|\\*)"),
                        prefix + ".repositories",
                        "has \"%s\". Write owner/name or owner/*.".formatted(repository));
                require(
                        named.add(repository.strip().toLowerCase(Locale.ROOT)),
                        prefix + ".repositories",
                        "has %s, which a profile names already. Keep it in one.".formatted(repository));
            }
            check(prefix, under(profile));
        });
    }

    private static void check(String prefix, BuildPolicy policy) {
        positive(prefix + ".timeout", policy.timeout());
        variables(prefix + ".env", policy.env());
        variables(prefix + ".fork-env", policy.forkEnv());
        require(
                policy.network() || policy.mode() != Mode.HOST,
                prefix + ".network",
                "is false, which the mode host cannot enforce. Set the mode to confined, or the network to true.");
        require(
                policy.image() == null || policy.image().matches("\\w[\\w.:/@-]*"),
                prefix + ".image",
                "is not the name of an image. Give one such as maven:3-eclipse-temurin-17.");
        for (String file : policy.files()) {
            require(
                    file.startsWith("/") || file.startsWith("~/"),
                    prefix + ".files",
                    "has \"%s\". Start each path with / or ~/.".formatted(file));
        }
    }
}
