package io.reviewloop.workspace.build;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.confinement.PackageMirrorFinder;
import io.reviewloop.workspace.confinement.ResourceWatchdog;
import io.reviewloop.workspace.network.NetworkPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The worktree of one build, and the policy and limits for its commands. */
public record BuildContext(Path folder, BuildPolicy policy, boolean fork, ResourceWatchdog watchdog) {
    /** Empty if the build gets no network at all. */
    public Optional<NetworkPolicy> networkPolicy(HostMachine machine, Map<String, String> variables) {
        if (!policy.network()) {
            return Optional.empty();
        }
        List<AllowedHost> mirrors = PackageMirrorFinder.findHosts(machine, policy, variables);
        return Optional.of(NetworkPolicy.forBuild(Lists.concat(policy.hosts(), mirrors), fork));
    }
}
