package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.http.AllowedHost;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator allows one repository's builds to do.
 *
 * @param hosts the hosts that a confined build may reach in addition to the defaults, also for a fork
 * @param env entries of the form {@code NAME} or {@code NAME=value}
 * @param forkEnv replaces {@code env} in a fork's build
 * @param files the files that a confined build may read in addition to the system and the toolchains; a fork's build
 *     gets none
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

    /** This policy, made at least as strict as {@code other}, but without its variables, files or hosts. */
    public BuildPolicy restrictedBy(BuildPolicy other) {
        Mode stricter = mode == Mode.HOST || other.mode == Mode.CI ? other.mode : mode;
        var lowerLimits = new ResourceLimits(
                Math.min(limits.memory(), other.limits.memory()),
                Math.min(limits.processes(), other.limits.processes()),
                Math.min(limits.disk(), other.limits.disk()));
        Duration shorter = Collections.min(List.of(timeout, other.timeout));
        return new BuildPolicy(
                stricter, shorter, network && other.network, hosts, lowerLimits, env, forkEnv, files, image);
    }

    /** Returns the reduced policy for untrusted code from a fork. */
    public BuildPolicy forFork() {
        return new BuildPolicy(mode, timeout, network, hosts, limits, forkEnv, forkEnv, List.of(), image);
    }
}
