package io.reviewloop.workspace.confinement;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.BuildContext;
import io.reviewloop.workspace.build.VerificationPlan;
import io.reviewloop.workspace.build.VerificationPlan.Confinement;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides where a pull request's code may run on this machine, and opens a shell there. */
public final class BuildLauncher {
    private static final String CANNOT_CONFINE =
            "The service's machine cannot confine builds, so nothing of the pull request runs there. Its checks judge each fix, and without checks a fix waits for approval. "
                    + "To build fixes, install bubblewrap, or set reviewloop.verify.mode=host to build the repository's own branches unconfined.";
    private static final String UNCONFINED =
            "Builds of the repository's own branches run unconfined, with the files and the network of the service's user, ";

    /** Where a build runs. {@code explanation} may be posted, so it reveals nothing about this machine. */
    public record Placement(Confinement confinement, String explanation) {
        /** Whether nothing is built here, and the pull request's checks judge every fix. */
        public boolean defersToChecks() {
            return confinement == Confinement.CI || confinement == Confinement.UNAVAILABLE;
        }

        public boolean isConfined() {
            return confinement == Confinement.BUBBLEWRAP || confinement == Confinement.CONTAINER;
        }

        /** Why this pull request's code cannot be built here, with the remedy. */
        public Optional<String> rejectionReason() {
            return confinement == Confinement.REFUSED ? Optional.of(explanation) : Optional.empty();
        }
    }

    private final HostMachine machine;
    private final Function<String, BuildPolicy> policies;
    private final Predicate<String> mayUseHost;
    private final BuildCachePool caches;
    private final List<String> confinementProblems = new ArrayList<>();
    private final @Nullable BuildConfiner confiner;

    /**
     * Probes which kinds of confinement work on this machine.
     *
     * @param policies returns the policy of {@code owner/name}
     * @param allPolicies every policy that {@code policies} can return
     * @param mayUseHost whether the operator has agreed to build {@code owner/name} unconfined if confinement is
     *     unavailable
     * @param cacheSize the maximum size of all caches together, in bytes
     */
    public BuildLauncher(
            HostMachine machine,
            Function<String, BuildPolicy> policies,
            List<BuildPolicy> allPolicies,
            Predicate<String> mayUseHost,
            long cacheSize) {
        this.machine = machine;
        this.policies = policies;
        this.mayUseHost = mayUseHost;
        this.caches = new BuildCachePool(machine.dataFolder(), cacheSize);
        allPolicies.stream()
                .flatMap(policy -> policy.files().stream())
                .forEach(file -> machine.requireMountable("reviewloop.verify.files", file));
        List<BuildPolicy> confined = allPolicies.stream()
                .filter(policy -> policy.mode() == BuildPolicy.Mode.CONFINED)
                .toList();
        this.confiner = confined.isEmpty() ? null : probe(confined.stream().anyMatch(policy -> policy.image() != null));
    }

    private @Nullable BuildConfiner probe(boolean hasImage) {
        try {
            return BubblewrapConfiner.probe(machine);
        } catch (BuildConfiner.UnavailableException e) {
            confinementProblems.add(e.getMessage());
        }
        try {
            return hasImage ? ContainerConfiner.probe(machine) : null;
        } catch (BuildConfiner.UnavailableException e) {
            confinementProblems.add(e.getMessage());
            return null;
        }
    }

    /** Why the machine cannot confine builds as configured. These messages are for the operator. */
    public List<String> confinementProblems() {
        return List.copyOf(confinementProblems);
    }

    public BuildPolicy policyOf(BuildTarget target) {
        BuildPolicy policy = policies.apply(target.repository());
        return target.fork() ? policy.forFork() : policy;
    }

    public Placement placementOf(BuildTarget target) {
        return choosePlacement(target.repository(), target.fork());
    }

    /** The placement for a repository that no profile names. */
    public Placement defaultPlacement() {
        return choosePlacement("", false);
    }

    /** The warning that every loop of the repository shows if its builds are unconfined or cannot run. */
    public Optional<String> warningFor(String repository) {
        Placement placement = choosePlacement(repository, false);
        return placement.confinement() == Confinement.NONE || placement.confinement() == Confinement.UNAVAILABLE
                ? Optional.of(placement.explanation())
                : Optional.empty();
    }

    private Placement choosePlacement(String repository, boolean fork) {
        BuildPolicy policy = policies.apply(repository);
        return switch (policy.mode()) {
            case CI ->
                new Placement(
                        Confinement.CI,
                        "Nothing is built here: fixes are pushed, and the pull request's checks judge them.");
            case HOST ->
                fork
                        ? new Placement(
                                Confinement.REFUSED,
                                "A fork's code never runs unconfined, and reviewloop.verify.mode is host. Set it to confined or ci for this repository.")
                        : new Placement(Confinement.NONE, UNCONFINED + "since reviewloop.verify.mode is host.");
            case CONFINED -> chooseConfinedPlacement(repository, policy, fork);
        };
    }

    private Placement chooseConfinedPlacement(String repository, BuildPolicy policy, boolean fork) {
        String network = policy.network() ? "with a filtered network" : "without the network";
        if (confiner instanceof BubblewrapConfiner) {
            return new Placement(Confinement.BUBBLEWRAP, "Builds are confined by bubblewrap, %s.".formatted(network));
        }
        if (confiner instanceof ContainerConfiner && policy.image() != null) {
            return new Placement(Confinement.CONTAINER, "Builds are confined in a container, %s.".formatted(network));
        }
        // A build on the host cannot be cut off from the network, so a policy without network rules out the host.
        String agreed = "as its operator agreed. To withdraw that, delete the file %s in the data folder.";
        return !fork && policy.network() && mayUseHost.test(repository)
                ? new Placement(Confinement.NONE, UNCONFINED + agreed.formatted(HostBuildConsent.FILE))
                : new Placement(Confinement.UNAVAILABLE, CANNOT_CONFINE);
    }

    public VerificationPlan plan(BuildTarget target, CommitId baseOid, BuildCommands commands) {
        Placement placement = placementOf(target);
        return new VerificationPlan(
                baseOid,
                commands.format(),
                commands.verify(),
                placement.confinement(),
                placement.explanation(),
                settingsThatMayHelp(target, placement));
    }

    private List<String> settingsThatMayHelp(BuildTarget target, Placement placement) {
        List<String> settings = new ArrayList<>();
        settings.add(
                target.fork() ? "reviewloop.verify.fork-env, for variables" : "reviewloop.verify.env, for variables");
        settings.add("reviewloop.verify.timeout");
        if (!policyOf(target).network()) {
            settings.add("reviewloop.verify.network, which is off");
        } else if (placement.isConfined()) {
            settings.add(
                    "reviewloop.verify.hosts, for a host that the network filter refused, or for a server such as localhost:5432");
        }
        if (placement.confinement() == Confinement.CONTAINER) {
            settings.add("reviewloop.verify.image, for tools");
        }
        if (placement.isConfined() && !target.fork()) {
            settings.add(
                    "reviewloop.verify.files, since a confined build sees no home files such as ~/.m2/settings.xml or ~/.npmrc");
            settings.add("reviewloop.verify.mode=host, to build unconfined");
        }
        settings.add("reviewloop.verify.mode=ci, to let the checks judge");
        return settings;
    }

    public boolean needsBaseBuild(BuildTarget target) {
        return placementOf(target).isConfined() && caches.needsBaseBuild(target);
    }

    /** The values of the variables that the operator passes on to this pull request's builds. */
    public List<String> passedEnvironmentValues(BuildTarget target) {
        return CleanEnvironment.of(machine.environment(), policyOf(target).env())
                .added();
    }

    /** This is the only way to get a shell, so no caller can run a build that is not allowed. */
    public BuildShell openShell(Worktree worktree, BuildTarget target) {
        Placement placement = placementOf(target);
        return switch (placement.confinement()) {
            case REFUSED, CI, UNAVAILABLE -> throw new Problem(Problem.Kind.REFUSED, placement.explanation());
            case NONE -> new HostShell(machine, buildContext(worktree, target, List.of(worktree.folder())));
            case BUBBLEWRAP, CONTAINER -> confined(requireNonNull(confiner), worktree, target);
        };
    }

    private BuildContext buildContext(Worktree worktree, BuildTarget target, List<Path> writable) {
        BuildPolicy policy = policyOf(target);
        var watchdog = new ResourceWatchdog(policy.limits(), machine.cgroups(), writable);
        return new BuildContext(worktree.folder(), policy, target.fork(), watchdog);
    }

    private BuildShell confined(BuildConfiner confiner, Worktree worktree, BuildTarget target) {
        Path cache = caches.lease(target);
        BuildContext buildContext = buildContext(worktree, target, List.of(worktree.folder(), cache));
        return new BuildShell() {
            @Override
            public ChildProcess.Result run(String command, Duration timeout) throws IOException {
                return confiner.run(buildContext, cache, command, timeout)
                        .withAdviceFrom(output -> ConfinementAdvice.onConnectionError(
                                output, buildContext.policy().network()))
                        .withNotesInOutput();
            }

            @Override
            public void close() {
                caches.release(cache);
            }
        };
    }
}
