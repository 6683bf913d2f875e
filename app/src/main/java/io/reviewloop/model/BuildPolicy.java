package io.reviewloop.model;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator allows one repository's builds.
 *
 * @param hosts what a confined build may reach beyond its defaults, a fork's too
 * @param env entries of the form {@code NAME} or {@code NAME=value}
 * @param forkEnv takes the place of {@code env} in a fork's build
 * @param files what a confined build may read beyond the system and the toolchains; a fork's gets none
 */
public record BuildPolicy(
        Mode mode,
        Duration timeout,
        boolean network,
        List<AllowedHost> hosts,
        ResourceLimits limits,
        List<String> env,
        List<String> forkEnv,
        List<String> files,
        @Nullable String image) {
    public enum Mode {
        CONFINED,
        HOST,
        CI
    }

    /** This policy, made as strict as the other. It gains none of the other's variables, files or hosts. */
    public BuildPolicy restrictedBy(BuildPolicy other) {
        Mode stricter = mode == Mode.HOST || other.mode == Mode.CI ? other.mode : mode;
        var lower = new ResourceLimits(
                Math.min(limits.memory(), other.limits.memory()),
                Math.min(limits.processes(), other.limits.processes()),
                Math.min(limits.disk(), other.limits.disk()));
        return new BuildPolicy(
                stricter,
                Collections.min(List.of(timeout, other.timeout)),
                network && other.network,
                hosts,
                lower,
                env,
                forkEnv,
                files,
                image);
    }

    /** What is left of it for a stranger's code. */
    public BuildPolicy forFork() {
        return new BuildPolicy(mode, timeout, network, hosts, limits, forkEnv, forkEnv, List.of(), image);
    }
}
