package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.BuildPolicy;
import io.reviewloop.model.Commands;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Problem;
import io.reviewloop.model.VerificationPlan;
import io.reviewloop.model.VerificationPlan.Confinement;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides where a pull request's code may run on this machine, and opens a shell there. */
public final class Builds {
    private static final String CANNOT_CONFINE =
            "The service's machine cannot confine builds, so nothing of the pull request runs there. Its checks judge each fix, and without checks a fix waits for approval. "
                    + "To build fixes, install bubblewrap, or set reviewloop.verify.mode=host to build the repository's own branches unconfined.";
    private static final String UNCONFINED =
            "Builds of the repository's own branches run unconfined, with the files and the network of the service's user, ";

    /** {@code explanation} may be posted on the pull request, so it names nothing of this machine. */
    public record Placement(Confinement confinement, String explanation) {
        /** Whether nothing is built here, and the pull request's checks judge every fix. */
        public boolean leavesToChecks() {
            return confinement == Confinement.CI || confinement == Confinement.UNAVAILABLE;
        }

        public boolean isConfined() {
            return confinement == Confinement.BUBBLEWRAP || confinement == Confinement.CONTAINER;
        }

        /** Why this pull request's code cannot be built here, with the remedy. */
        public Optional<String> refusal() {
            return confinement == Confinement.REFUSED ? Optional.of(explanation) : Optional.empty();
        }
    }

    private final Machine machine;
    private final Function<String, BuildPolicy> policies;
    private final Predicate<String> mayUseHost;
    private final Caches caches;
    private final List<String> obstacles = new ArrayList<>();
    private final @Nullable Enclosure enclosure;

    /**
     * Tries out what this machine can confine with.
     *
     * @param policies gives the policy of {@code owner/name}
     * @param possible every policy that it can give
     * @param mayUseHost whether the operator has agreed to build {@code owner/name} unconfined if nothing can confine it
     * @param cacheSize the most bytes that all caches may take
     */
    public Builds(
            Machine machine,
            Function<String, BuildPolicy> policies,
            List<BuildPolicy> possible,
            Predicate<String> mayUseHost,
            long cacheSize) {
        this.machine = machine;
        this.policies = policies;
        this.mayUseHost = mayUseHost;
        this.caches = new Caches(machine.dataFolder(), cacheSize);
        possible.stream()
                .flatMap(policy -> policy.files().stream())
                .forEach(file -> machine.checkShowable("reviewloop.verify.files", file));
        List<BuildPolicy> confined = possible.stream()
                .filter(policy -> policy.mode() == BuildPolicy.Mode.CONFINED)
                .toList();
        this.enclosure = confined.isEmpty()
                ? null
                : probe(machine, confined.stream().anyMatch(policy -> policy.image() != null), obstacles);
    }

    private static @Nullable Enclosure probe(Machine machine, boolean hasImage, List<String> obstacles) {
        try {
            return Bubblewrap.probe(machine);
        } catch (Enclosure.Unavailable e) {
            obstacles.add(e.getMessage());
        }
        try {
            return hasImage ? Container.probe(machine) : null;
        } catch (Enclosure.Unavailable e) {
            obstacles.add(e.getMessage());
            return null;
        }
    }

    /** Why the machine cannot confine as it was asked to, for its operator. */
    public List<String> obstacles() {
        return List.copyOf(obstacles);
    }

    BuildPolicy policyOf(BuildTarget target) {
        BuildPolicy policy = policies.apply(target.repository());
        return target.fork() ? policy.forFork() : policy;
    }

    public Placement placementOf(BuildTarget target) {
        return place(target.repository(), target.fork());
    }

    /** For a repository that no profile names. */
    public Placement generalPlacement() {
        return place("", false);
    }

    /** What every loop of the repository shows if its builds are unconfined, or cannot run. */
    public Optional<String> warningFor(String repository) {
        Placement placement = place(repository, false);
        return placement.confinement() == Confinement.NONE || placement.confinement() == Confinement.UNAVAILABLE
                ? Optional.of(placement.explanation())
                : Optional.empty();
    }

    private Placement place(String repository, boolean fork) {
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
            case CONFINED -> confine(repository, policy, fork);
        };
    }

    private Placement confine(String repository, BuildPolicy policy, boolean fork) {
        String network = policy.network() ? "with a filtered network" : "without the network";
        if (enclosure instanceof Bubblewrap) {
            return new Placement(Confinement.BUBBLEWRAP, "Builds are confined by bubblewrap, %s.".formatted(network));
        }
        if (enclosure instanceof Container && policy.image() != null) {
            return new Placement(Confinement.CONTAINER, "Builds are confined in a container, %s.".formatted(network));
        }
        // Nothing could take the network away from a build on the host.
        return !fork && policy.network() && mayUseHost.test(repository)
                ? new Placement(
                        Confinement.NONE,
                        UNCONFINED
                                + "as its operator agreed. To withdraw that, delete the file %s in the data folder."
                                        .formatted(HostBuildAnswer.FILE))
                : new Placement(Confinement.UNAVAILABLE, CANNOT_CONFINE);
    }

    public VerificationPlan plan(BuildTarget target, CommitId baseOid, Commands commands) {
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

    boolean needsBaseBuild(BuildTarget target) {
        return placementOf(target).isConfined() && caches.needsBaseBuild(target);
    }

    /** The values that the operator passes on to this pull request's builds. */
    Collection<String> passedOn(BuildTarget target) {
        return CleanEnvironment.named(machine.environment(), policyOf(target).env())
                .values();
    }

    /** The only way to a shell, so that no caller can run what is refused. */
    Shell open(Worktree worktree, BuildTarget target) {
        Placement placement = placementOf(target);
        return switch (placement.confinement()) {
            case REFUSED, CI, UNAVAILABLE -> throw new Problem(Problem.Kind.REFUSED, placement.explanation());
            case NONE -> new HostShell(machine, build(worktree, target, List.of(worktree.folder())));
            case BUBBLEWRAP, CONTAINER -> confined(requireNonNull(enclosure), worktree, target);
        };
    }

    private Build build(Worktree worktree, BuildTarget target, List<Path> writable) {
        BuildPolicy policy = policyOf(target);
        return new Build(
                worktree.folder(), policy, target.fork(), new Watchdog(policy.limits(), machine.cgroups(), writable));
    }

    private Shell confined(Enclosure enclosure, Worktree worktree, BuildTarget target) {
        Path cache = caches.lease(target);
        Build build = build(worktree, target, List.of(worktree.folder(), cache));
        return new Shell() {
            @Override
            public Program.Result run(String command, Duration timeout) throws IOException {
                return enclosure
                        .run(build, cache, command, timeout)
                        .withAdviceFrom(output -> ConfinementAdvice.onConnectionError(
                                output, build.policy().network()))
                        .withNotesInOutput();
            }

            @Override
            public void close() {
                caches.release(cache);
            }
        };
    }
}
