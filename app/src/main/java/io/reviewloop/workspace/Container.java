package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Proxies;
import io.reviewloop.model.ResourceLimits;
import io.reviewloop.network.NamespaceSetup;
import io.reviewloop.network.NetworkFilter;
import io.reviewloop.network.NetworkPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Confines each command in a container of the operator's image, through docker or podman.
 *
 * @param user the one that has the service's rights to the worktree
 */
record Container(Path engine, String user, Machine machine, StandIns standIns) implements Enclosure {
    private static final Logger log = LoggerFactory.getLogger(Container.class);

    private static final Path SERVICES_JAVA = Path.of("/run/reviewloop-java");
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Pattern ROOTLESS = Pattern.compile("(?m)^\\s*rootless(: true)?\\s*$");
    private static final List<String> CLIENT_VARIABLES = List.of(
            "DOCKER_HOST",
            "DOCKER_CONTEXT",
            "DOCKER_CONFIG",
            "DOCKER_CERT_PATH",
            "DOCKER_TLS_VERIFY",
            "CONTAINER_HOST",
            "XDG_RUNTIME_DIR",
            "DBUS_SESSION_BUS_ADDRESS");

    static Container probe(Machine machine) throws Unavailable {
        var failure = new Unavailable("Neither docker nor podman is installed.");
        for (Path engine : Stream.of("docker", "podman")
                .flatMap(name -> machine.program(name).stream())
                .toList()) {
            try {
                return probe(engine, machine);
            } catch (Unavailable e) {
                failure = e;
            }
        }
        throw failure;
    }

    private static Container probe(Path engine, Machine machine) throws Unavailable {
        String info = Enclosure.attempt(String.valueOf(engine.getFileName()), client(engine, machine, "info"));
        StandIns standIns = StandIns.write(machine);
        // In a rootless engine, root is the user who runs it.
        var container = new Container(
                engine,
                ROOTLESS.matcher(info).find() ? "0:0" : standIns.uid() + ":" + standIns.gid(),
                machine,
                standIns);
        // Containers outlive a service that is killed.
        Enclosure.attempt(
                        String.valueOf(engine.getFileName()),
                        client(engine, machine, "ps", "--all", "--quiet", "--filter", "label=" + container.label()))
                .lines()
                .forEach(container::remove);
        return container;
    }

    /** The container never has a network of its own. Its only way out is the filter's socket, as under bubblewrap. */
    @Override
    public RunReport run(Build build, Path cache, String command, Duration timeout) throws IOException {
        View view = View.ofImage(machine, standIns).with(build, cache);
        Map<String, String> variables = BuildEnvironment.inContainer(machine, build.policy());
        Optional<NetworkPolicy> network = build.network(machine, variables);
        if (network.isEmpty()) {
            return run(build, view, variables, Shell.invocation(command), timeout);
        }
        try (var filter = NetworkFilter.open(network.get(), Proxies.from(machine.environment()))) {
            view.showFilter(filter);
            view.showAt(SERVICES_JAVA, Machine.JAVA_HOME);
            // The image's Java may be missing or too old, and the service's may not run on the image's C library.
            String forwarder = filter.setup().startForwarder(List.of("java", SERVICES_JAVA + "/bin/java"));
            List<String> shell = new ArrayList<>(List.of("sh", "-c", forwarder + "exec \"$@\"", "sh"));
            shell.addAll(Shell.invocation(command));
            return run(build, view, NamespaceSetup.withProxy(variables), shell, timeout)
                    .withRefusals(filter.refusals());
        }
    }

    private RunReport run(Build build, View view, Map<String, String> variables, List<String> shell, Duration timeout)
            throws IOException {
        String name = "reviewloop-" + UUID.randomUUID();
        try {
            RunReport report = build.watchdog()
                    .run(program(name, view, build, variables, shell, timeout), List.of(), Program::runLogged);
            boolean failed = !report.result().succeeded() && !report.result().timedOut();
            return failed && report.exceededLimit() == null && ranOutOfMemory(name)
                    ? build.watchdog().ended(report.result(), Limit.MEMORY)
                    : report.withAdviceFrom(output -> ConfinementAdvice.onProcessError(
                            output, build.policy().limits().processes()));
        } finally {
            // Ending the client does not end the container.
            remove(name);
        }
    }

    private boolean ranOutOfMemory(String name) throws IOException {
        return client(engine, machine, "inspect", "--format", "{{.State.OOMKilled}}", name)
                .run(new byte[0])
                .out()
                .text()
                .startsWith("true");
    }

    private Program program(
            String name, View view, Build build, Map<String, String> variables, List<String> shell, Duration timeout) {
        List<String> line = new ArrayList<>(List.of(
                engine.toString(),
                "run",
                "--name",
                name,
                "--label",
                label(),
                "--init",
                "--user",
                user,
                "--cap-drop",
                "ALL",
                "--security-opt",
                "no-new-privileges",
                "--security-opt",
                "label=disable",
                "--read-only",
                "--workdir",
                View.WORKTREE.toString()));
        line.addAll(List.of("--network", "none", "--hostname", "localhost"));
        ResourceLimits limits = build.policy().limits();
        String memory = String.valueOf(limits.memory());
        line.addAll(List.of("--memory", memory, "--memory-swap", memory));
        line.addAll(List.of("--pids-limit", String.valueOf(limits.processes())));
        Map<Path, Mount> mounts = view.mounts();
        mounts.forEach((target, mount) -> line.addAll(arguments(mount, target)));
        foldersBetween(mounts).forEach(folder -> line.addAll(arguments(new Mount.Scratch(), folder)));
        // By name alone, which keeps the values out of the arguments, unless the client needs that name for itself.
        Map<String, String> environment = new HashMap<>(clientEnvironment(machine));
        new TreeMap<>(variables)
                .forEach((variable, value) -> line.addAll(List.of(
                        "--env",
                        value.equals(environment.computeIfAbsent(variable, unset -> value))
                                ? variable
                                : variable + "=" + value)));
        line.addAll(List.of(
                "--entrypoint", shell.get(0), requireNonNull(build.policy().image())));
        line.addAll(shell.subList(1, shell.size()));
        return new Program(line, build.folder(), environment, timeout, Shell.OUTPUT_CAP);
    }

    /** The engine would make ~/.gradle for ~/.gradle/caches as root, and the build could not write there. */
    private Stream<Path> foldersBetween(Map<Path, Mount> mounts) {
        Path home = machine.buildHome();
        return mounts.keySet().stream()
                .filter(target -> target.startsWith(home) && target.getNameCount() > home.getNameCount() + 1)
                .map(target -> home.resolve(home.relativize(target).getName(0)))
                .filter(folder -> !mounts.containsKey(folder))
                .distinct();
    }

    private static List<String> arguments(Mount mount, Path target) {
        if (mount instanceof Mount.ReadOnly shown) {
            return List.of("--volume", shown.source() + ":" + target + ":ro");
        }
        return mount instanceof Mount.Writable shared
                ? List.of("--volume", shared.source() + ":" + target)
                : List.of("--tmpfs", target + ":exec,mode=1777");
    }

    private String label() {
        return "io.reviewloop.data-dir=" + machine.dataFolder();
    }

    private void remove(String name) {
        try {
            Enclosure.attempt("Removing it", client(engine, machine, "rm", "--force", "--volumes", name));
        } catch (Unavailable e) {
            log.warn("The container {} may be left behind. {}", name, e.getMessage());
        }
    }

    private static Program client(Path engine, Machine machine, String... arguments) {
        return new Program(
                Stream.concat(Stream.of(engine.toString()), Stream.of(arguments))
                        .toList(),
                machine.dataFolder(),
                clientEnvironment(machine),
                PATIENCE,
                Shell.OUTPUT_CAP);
    }

    private static Map<String, String> clientEnvironment(Machine machine) {
        return CleanEnvironment.of(machine.environment(), CLIENT_VARIABLES).variables();
    }
}
