package io.reviewloop.workspace.build;

import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requireVariables;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.settings.SettingChecks;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.confinement.BuildPolicy.Mode;
import io.reviewloop.workspace.confinement.ResourceLimits;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** The {@code reviewloop.verify.*} settings. */
public record VerifySettings(
        Mode mode,
        @DurationMin(millis = 1) Duration timeout,
        boolean network,
        @DefaultValue List<String> hosts,
        @Valid Limits limits,
        @Min(value = 1 << 20, message = "{megabyte}") DataSize cacheSize,
        @DefaultValue List<String> env,
        @DefaultValue List<String> forkEnv,
        @DefaultValue List<String> files,
        @Nullable String image,
        @DefaultValue Map<String, @Valid Profile> profiles) {

    /** Resource limits for each build, and for each task of a worker. */
    public record Limits(
            @Min(value = 1 << 20, message = "{megabyte}") DataSize memory,
            @Min(1) int processes,
            @Min(value = 1 << 20, message = "{megabyte}") DataSize disk) {
        ResourceLimits withOverrides(ProfileLimits profile) {
            return new ResourceLimits(
                    requireNonNullElse(profile.memory(), memory).toBytes(),
                    requireNonNullElse(profile.processes(), processes),
                    requireNonNullElse(profile.disk(), disk).toBytes());
        }
    }

    public record ProfileLimits(
            @Min(value = 1 << 20, message = "{megabyte}") @Nullable
            DataSize memory,

            @Min(1) @Nullable Integer processes,

            @Min(value = 1 << 20, message = "{megabyte}") @Nullable
            DataSize disk) {}

    /** Overrides for repositories given as owner/name or owner/*. A profile's lists extend the general lists. */
    public record Profile(
            @DefaultValue List<String> repositories,
            @Nullable Mode mode,
            @DurationMin(millis = 1) @Nullable Duration timeout,
            @Nullable Boolean network,
            @DefaultValue List<String> hosts,
            @DefaultValue @Valid ProfileLimits limits,
            @DefaultValue List<String> env,
            @DefaultValue List<String> forkEnv,
            @DefaultValue List<String> files,
            @Nullable String image) {}

    public BuildPolicy defaultPolicy() {
        List<String> none = List.of();
        var sameLimits = new ProfileLimits(null, null, null);
        return withOverrides(new Profile(none, null, null, null, none, sameLimits, none, none, none, null));
    }

    /**
     * A profile that names the repository takes precedence over one for {@code owner/*}. A repository given as
     * owner/name@ID is a different repository from the one that a profile calls owner/name, and gets only that
     * profile's restrictions.
     */
    public BuildPolicy policyFor(String repository) {
        return findProfile(repository).map(this::withOverrides).orElseGet(() -> {
            BuildPolicy ownerPolicy =
                    findOwnerProfile(repository).map(this::withOverrides).orElseGet(this::defaultPolicy);
            return findProfileIgnoringId(repository)
                    .map(this::withOverrides)
                    .map(ownerPolicy::restrictedBy)
                    .orElse(ownerPolicy);
        });
    }

    public boolean hasProfileWithMode(String repository) {
        return findProfile(repository)
                        .or(() -> findOwnerProfile(repository))
                        .map(Profile::mode)
                        .isPresent()
                || findProfileIgnoringId(repository).map(Profile::mode).isPresent();
    }

    private Optional<Profile> findOwnerProfile(String repository) {
        return findProfile(repository.replaceFirst("/.*", "/*"));
    }

    private Optional<Profile> findProfileIgnoringId(String repository) {
        return findProfile(repository.replaceFirst("@.*", ""));
    }

    /** Returns the default policy, followed by each profile's policy. */
    public List<BuildPolicy> policies() {
        return Stream.concat(
                        Stream.of(defaultPolicy()), profiles.values().stream().map(this::withOverrides))
                .toList();
    }

    private Optional<Profile> findProfile(String pattern) {
        return profiles.values().stream()
                .filter(profile ->
                        profile.repositories().stream().map(String::strip).anyMatch(pattern::equalsIgnoreCase))
                .findFirst();
    }

    private BuildPolicy withOverrides(Profile profile) {
        return new BuildPolicy(
                requireNonNullElse(profile.mode(), mode),
                requireNonNullElse(profile.timeout(), timeout),
                requireNonNullElse(profile.network(), network),
                AllowedHost.parseAll(Lists.concat(hosts, profile.hosts())),
                limits.withOverrides(profile.limits()),
                Lists.concat(env, profile.env()),
                Lists.concat(forkEnv, profile.forkEnv()),
                Lists.concat(files, profile.files()),
                nonBlank(profile.image()).or(() -> nonBlank(image)).orElse(null));
    }

    private static Optional<String> nonBlank(@Nullable String value) {
        return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
    }

    public void check() {
        SettingChecks.requireHosts("verify.hosts", hosts);
        check("verify", defaultPolicy());
        Set<String> seen = new HashSet<>();
        profiles.forEach((name, profile) -> {
            String prefix = "verify.profiles." + name;
            String setting = prefix + ".repositories";
            require(
                    !profile.repositories().isEmpty(),
                    setting,
                    "is not set. List the repositories that the profile is for, as owner/name or owner/*.");
            for (String repository : profile.repositories()) {
                boolean valid = repository.strip().matches("[\\w.-]+/([\\w.-]+(@[\\w-]+)?|\\*)");
                require(valid, setting, "has \"%s\". Write owner/name or owner/*.".formatted(repository));
                boolean first = seen.add(repository.strip().toLowerCase(Locale.ROOT));
                require(first, setting, "has %s, which a profile names already. Keep it in one.".formatted(repository));
            }
            SettingChecks.requireHosts(prefix + ".hosts", profile.hosts());
            check(prefix, withOverrides(profile));
        });
    }

    private static void check(String prefix, BuildPolicy policy) {
        requireVariables(prefix + ".env", policy.env());
        requireVariables(prefix + ".fork-env", policy.forkEnv());
        require(
                policy.network() || policy.mode() != Mode.HOST,
                prefix + ".network",
                "is false, which the mode host cannot enforce. Set the mode to confined, or the network to true.");
        require(
                policy.image() == null || policy.image().matches("\\w[\\w.:/@-]*"),
                prefix + ".image",
                "is not the name of an image. Give one such as maven:3-eclipse-temurin-17.");
        SettingChecks.requirePaths(prefix + ".files", policy.files());
    }
}
