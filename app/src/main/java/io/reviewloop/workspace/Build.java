package io.reviewloop.workspace;

import io.reviewloop.model.AllowedHost;
import io.reviewloop.model.BuildPolicy;
import io.reviewloop.network.NetworkPolicy;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One verification's worktree, and what its commands are allowed. */
record Build(Path folder, BuildPolicy policy, boolean fork, Watchdog watchdog) {
    /** Empty if it gets no network at all. */
    Optional<NetworkPolicy> network(Machine machine, Map<String, String> variables) {
        if (!policy.network()) {
            return Optional.empty();
        }
        Stream<AllowedHost> mirrors = ConfiguredMirrors.of(machine, policy, variables).stream();
        return Optional.of(NetworkPolicy.forBuild(
                Stream.concat(policy.hosts().stream(), mirrors).toList(), fork));
    }
}
