package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.BuildPolicy;
import io.reviewloop.model.Commands;
import io.reviewloop.model.Problem;
import io.reviewloop.model.VerificationPlan;
import io.reviewloop.model.VerificationPlan.Confinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides where a pull request's code may run on this machine, and opens a shell there. */
public final class Builds {
    private static final String REMEDY =
            "Install bubblewrap, or set reviewloop.verify.image where docker or podman runs, and restart the service; or set reviewloop.verify.mode to ci.";

    /** {@code explanation} may be posted on the pull request, so it names nothing of this machine. */
    public record Placement(Confinement confinement, String explanation) {
        /** Whether nothing is built here, and the pull request's checks judge every fix. */
        public boolean leavesToChecks() {
            return confinement == Confinement.CI;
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
    private final Caches caches;
    private final List<String> obstacles = new ArrayList<>();
    private final @Nullable Enclosure enclosure;

    /**
     * Tries out what this machine can confine with.
     *
     * @param policies gives the policy of {@code owner/name}
     * @param possible every policy that it can give
     */
    public Builds(Machine machine, Function<String, BuildPolicy> policies, List<BuildPolicy> possible) {
        this.machine = machine;
        this.policies = policies;
        this.caches = new Caches(machine.dataFolder(), 20L << 30);
        possible.stream().flatMap(policy -> policy.files().stream()).forEach(file -> checkShowable(file, machine));
        List<BuildPolicy> confined = possible.stream()
                .filter(policy -> policy.mode() == BuildPolicy.Mode.CONFINED)
                .toList();
        this.enclosure = confined.isEmpty()
                ? null
                : probe(machine, confined.stream().anyMatch(policy -> policy.image() != null), obstacles);
    }

    private static void checkShowable(String file, Machine machine) {
        Path path = machine.expand(file);
        if (!Files.exists(path)) {
            throw Problem.invalid(
                    "reviewloop.verify.files has %s, which does not exist. Correct it or remove it.".formatted(file));
        }
        if (machine.isOffLimits(path)) {
            throw Problem.invalid(
                    "reviewloop.verify.files has %s, which would show builds the whole home or the service's own data. Name only the files that they need."
                            .formatted(file));
        }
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

    /** Whether the operator has chosen to build this target unconfined. */
    public boolean isSetToHost(BuildTarget target) {
        return policyOf(target).mode() == BuildPolicy.Mode.HOST;
    }

    public Placement placementOf(BuildTarget target) {
        return place(policyOf(target), target.fork());
    }

    public Placement place(BuildPolicy policy, boolean fork) {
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
                        : new Placement(
                                Confinement.NONE,
                                "Builds run unconfined, as the service's user, since reviewloop.verify.mode is host.");
            case CONFINED -> confine(policy, fork);
        };
    }

    private Placement confine(BuildPolicy policy, boolean fork) {
        String network = policy.network() ? "with the network" : "without the network";
        if (enclosure instanceof Bubblewrap) {
            return new Placement(Confinement.BUBBLEWRAP, "Builds are confined by bubblewrap, %s.".formatted(network));
        }
        if (enclosure instanceof Container && policy.image() != null) {
            return new Placement(Confinement.CONTAINER, "Builds are confined in a container, %s.".formatted(network));
        }
        if (fork) {
            return new Placement(
                    Confinement.REFUSED,
                    "A fork's code never runs unconfined, and the service's machine cannot confine it. " + REMEDY);
        }
        return policy.network()
                ? new Placement(
                        Confinement.NONE,
                        "The service's machine cannot confine builds, so they run as its user with a clean environment, and forks do not run. "
                                + REMEDY)
                : new Placement(
                        Confinement.REFUSED,
                        "reviewloop.verify.network is false, and the service's machine cannot confine builds to enforce it. "
                                + REMEDY);
    }

    public VerificationPlan plan(BuildTarget target, String baseOid, Commands commands) {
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
        var build = new Build(worktree.folder(), policyOf(target));
        Placement placement = placementOf(target);
        return switch (placement.confinement()) {
            case REFUSED, CI -> throw new Problem(Problem.Kind.REFUSED, placement.explanation());
            case NONE -> new HostShell(machine, build);
            case BUBBLEWRAP, CONTAINER -> confined(requireNonNull(enclosure), build, caches.lease(target));
        };
    }

    private Shell confined(Enclosure enclosure, Build build, Path cache) {
        return new Shell() {
            @Override
            public Program.Result run(String command, Duration timeout) throws IOException {
                return enclosure.run(build, cache, command, timeout);
            }

            @Override
            public void close() {

                caches.release(cache);
            }
        };
    }
}
