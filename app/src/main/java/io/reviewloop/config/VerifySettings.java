package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.atLeastOne;
import static io.reviewloop.config.SettingValues.atLeastOneMegabyte;
import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.require;
import static io.reviewloop.config.SettingValues.variables;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.AllowedHost;
import io.reviewloop.model.BuildPolicy;
import io.reviewloop.model.BuildPolicy.Mode;
import io.reviewloop.model.ResourceLimits;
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
import org.springframework.util.unit.DataSize;

/** The {@code reviewloop.verify.*} settings. */
public record VerifySettings(
        Mode mode,
        Duration timeout,
        boolean network,
        @DefaultValue List<String> hosts,
        Limits limits,
        DataSize cacheSize,
        @DefaultValue List<String> env,
        @DefaultValue List<String> forkEnv,
        @DefaultValue List<String> files,
        @Nullable String image,
        @DefaultValue Map<String, Profile> profiles) {

    /** For each build, and for each task of a worker. */
    public record Limits(DataSize memory, int processes, DataSize disk) {
        ResourceLimits inBytes() {
            return new ResourceLimits(memory.toBytes(), processes, disk.toBytes());
        }

        Limits under(ProfileLimits profile) {
            return new Limits(
                    requireNonNullElse(profile.memory(), memory),
                    requireNonNullElse(profile.processes(), processes),
                    requireNonNullElse(profile.disk(), disk));
        }
    }

    public record ProfileLimits(
            @Nullable DataSize memory,
            @Nullable Integer processes,
            @Nullable DataSize disk) {}

    /** What differs for some repositories, each {@code owner/name} or {@code owner/*}. Its lists add to the general ones. */
    public record Profile(
            @DefaultValue List<String> repositories,
            @Nullable Mode mode,
            @Nullable Duration timeout,
            @Nullable Boolean network,
            @DefaultValue List<String> hosts,
            @DefaultValue ProfileLimits limits,
            @DefaultValue List<String> env,
            @DefaultValue List<String> forkEnv,
            @DefaultValue List<String> files,
            @Nullable String image) {}

    public BuildPolicy general() {
        return new BuildPolicy(
                mode,
                timeout,
                network,
                AllowedHost.parseAll(hosts),
                limits.inBytes(),
                env,
                forkEnv,
                files,
                given(image).orElse(null));
    }

    /**
     * A profile that names the repository comes before one for all of its owner's. A repository that is given as
     * owner/name@ID is not the one that a profile means by owner/name, and gets only that profile's restrictions.
     */
    public BuildPolicy policyFor(String repository) {
        return profileNaming(repository).map(this::under).orElseGet(() -> {
            BuildPolicy ofOwner = profileOfOwner(repository).map(this::under).orElseGet(this::general);
            return profileOfNamesake(repository)
                    .map(this::under)
                    .map(ofOwner::restrictedBy)
                    .orElse(ofOwner);
        });
    }

    public boolean hasProfileWithMode(String repository) {
        return profileNaming(repository)
                        .or(() -> profileOfOwner(repository))
                        .map(Profile::mode)
                        .isPresent()
                || profileOfNamesake(repository).map(Profile::mode).isPresent();
    }

    private Optional<Profile> profileOfOwner(String repository) {
        return profileNaming(repository.replaceFirst("/.*", "/*"));
    }

    private Optional<Profile> profileOfNamesake(String repository) {
        return profileNaming(repository.replaceFirst("@.*", ""));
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
                AllowedHost.parseAll(both(hosts, profile.hosts())),
                limits.under(profile.limits()).inBytes(),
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
        SettingValues.hosts("verify.hosts", hosts);
        atLeastOneMegabyte("verify.cache-size", cacheSize.toBytes());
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
                        repository.strip().matches("[\\w.-]+/([\\w.-]+(@[\\w-]+)?|\\*)"),
                        prefix + ".repositories",
                        "has \"%s\". Write owner/name or owner/*.".formatted(repository));
                require(
                        named.add(repository.strip().toLowerCase(Locale.ROOT)),
                        prefix + ".repositories",
                        "has %s, which a profile names already. Keep it in one.".formatted(repository));
            }
            SettingValues.hosts(prefix + ".hosts", profile.hosts());
            check(prefix, under(profile));
        });
    }

    private static void check(String prefix, BuildPolicy policy) {
        positive(prefix + ".timeout", policy.timeout());
        atLeastOneMegabyte(prefix + ".limits.memory", policy.limits().memory());
        atLeastOne(prefix + ".limits.processes", policy.limits().processes());
        atLeastOneMegabyte(prefix + ".limits.disk", policy.limits().disk());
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
        SettingValues.paths(prefix + ".files", policy.files());
    }
}
