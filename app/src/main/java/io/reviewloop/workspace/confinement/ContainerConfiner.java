package io.reviewloop.workspace.confinement;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.ProxyEnvironment;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildContext;
import io.reviewloop.workspace.network.NetworkFilter;
import io.reviewloop.workspace.network.NetworkNamespaceSetup;
import io.reviewloop.workspace.network.NetworkPolicy;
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
 * @param user the container user that has the service's access to the worktree
 */
record ContainerConfiner(Path engine, String user, HostMachine machine, SubstituteFiles substitutes)
        implements BuildConfiner {
    private static final Logger log = LoggerFactory.getLogger(ContainerConfiner.class);

    private static final Path SERVICE_JAVA_MOUNT = Path.of("/run/reviewloop-java");
    private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(30);
    private static final Pattern ROOTLESS = Pattern.compile("(?m)^\\s*rootless(: true)?\\s*$");
    private static final List<String> CLIENT_VARIABLES = Lists.ofWords("""
            DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS_VERIFY CONTAINER_HOST XDG_RUNTIME_DIR
            DBUS_SESSION_BUS_ADDRESS
            """);

    static ContainerConfiner probe(HostMachine machine) throws UnavailableException {
        var failure = new UnavailableException("Neither docker nor podman is installed.");
        for (String name : List.of("docker", "podman")) {
            try {
                Optional<Path> engine = machine.findProgram(name);
                if (engine.isPresent()) {
                    return probe(engine.get(), machine);
                }
            } catch (UnavailableException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private static ContainerConfiner probe(Path engine, HostMachine machine) throws UnavailableException {
        String tool = String.valueOf(engine.getFileName());
        String info = BuildConfiner.runProbe(tool, engineCommand(engine, machine, "info"));
        SubstituteFiles substitutes = SubstituteFiles.write(machine);
        // In a rootless engine, the container's root maps to the user who runs the engine.
        String user = ROOTLESS.matcher(info).find() ? "0:0" : substitutes.uid() + ":" + substitutes.gid();
        var container = new ContainerConfiner(engine, user, machine, substitutes);
        DataFolder.writePrivateFile(machine.dataFolder().resolve(LeftoverBuilds.CONTAINERS_MARKER), "");
        // Remove leftover containers, which keep running when the service is killed.
        ChildProcess list =
                engineCommand(engine, machine, "ps", "--all", "--quiet", "--filter", "label=" + container.label());
        BuildConfiner.runProbe(tool, list).lines().forEach(container::remove);
        return container;
    }

    /** The container has no network. As under bubblewrap, it connects only through the network filter's socket. */
    @Override
    public ProcessReport run(BuildContext build, Path cache, String command, Duration timeout) throws IOException {
        var fileSystem = new ConfinedFileSystem(machine, substitutes).withBuild(build, cache);
        Map<String, String> variables = BuildEnvironment.inContainer(machine, build.policy());
        Optional<NetworkPolicy> network = build.networkPolicy(machine, variables);
        if (network.isEmpty()) {
            return run(build, fileSystem, variables, BuildShell.invocation(command), timeout);
        }
        try (var filter = NetworkFilter.open(network.get(), ProxyEnvironment.from(machine.environment()))) {
            fileSystem.mountNetworkFilter(filter);
            fileSystem.mountReadOnly(SERVICE_JAVA_MOUNT, HostMachine.JAVA_HOME);
            // Try both Javas: the image's may be missing or too old, and the service's may not run on the image's C
            // library.
            String forwarder = filter.setup().forwarderStartScript(List.of("java", SERVICE_JAVA_MOUNT + "/bin/java"));
            List<String> shell = new ArrayList<>(List.of("sh", "-c", forwarder + "exec \"$@\"", "sh"));
            shell.addAll(BuildShell.invocation(command));
            return run(build, fileSystem, NetworkNamespaceSetup.withProxy(variables), shell, timeout)
                    .withDeniedConnections(filter.describeDenials());
        }
    }

    private ProcessReport run(
            BuildContext build,
            ConfinedFileSystem fileSystem,
            Map<String, String> variables,
            List<String> shell,
            Duration timeout)
            throws IOException {
        String name = "reviewloop-" + UUID.randomUUID();
        try {
            ChildProcess container = containerProcess(name, fileSystem, build, variables, shell, timeout);
            ProcessReport report = build.watchdog().run(container, List.of(), ChildProcess::runWithMergedOutput);
            boolean failed = !report.result().succeeded() && !report.result().timedOut();
            return failed && report.exceededLimit() == null && ranOutOfMemory(name)
                    ? build.watchdog().reportExceeded(report.result(), ResourceLimitKind.MEMORY)
                    : report.withAdviceFrom(output -> ConfinementAdvice.onProcessError(
                            output, build.policy().limits().processes()));
        } finally {
            // Killing the engine's client does not stop the container.
            remove(name);
        }
    }

    private boolean ranOutOfMemory(String name) throws IOException {
        ChildProcess inspect = engineCommand(engine, machine, "inspect", "--format", "{{.State.OOMKilled}}", name);
        return inspect.run(new byte[0]).out().text().startsWith("true");
    }

    private ChildProcess containerProcess(
            String name,
            ConfinedFileSystem fileSystem,
            BuildContext build,
            Map<String, String> variables,
            List<String> shell,
            Duration timeout) {
        List<String> line = new ArrayList<>(List.of(engine.toString(), "run", "--init", "--read-only"));
        line.addAll(List.of("--name", name, "--label", label(), "--user", user, "--cap-drop", "ALL"));
        line.addAll(List.of("--security-opt", "no-new-privileges", "--security-opt", "label=disable"));
        line.addAll(List.of("--workdir", ConfinedFileSystem.WORKTREE.toString()));
        line.addAll(List.of("--network", "none", "--hostname", "localhost"));
        ResourceLimits limits = build.policy().limits();
        String memory = String.valueOf(limits.memory());
        line.addAll(List.of("--memory", memory, "--memory-swap", memory));
        line.addAll(List.of("--pids-limit", String.valueOf(limits.processes())));
        Map<Path, Mount> mounts = fileSystem.mounts();
        mounts.forEach((target, mount) -> line.addAll(arguments(mount, target)));
        intermediateFolders(mounts).forEach(folder -> line.addAll(arguments(new Mount.Tmpfs(), folder)));
        // Pass only each variable's name, which keeps its value out of the arguments, unless the engine's client needs
        // a different value for that name.
        Map<String, String> environment = new HashMap<>(
                CleanEnvironment.of(machine.environment(), CLIENT_VARIABLES).variables());
        new TreeMap<>(variables).forEach((variable, value) -> {
            boolean inherited = value.equals(environment.computeIfAbsent(variable, unset -> value));
            line.addAll(List.of("--env", inherited ? variable : variable + "=" + value));
        });
        line.addAll(List.of(
                "--entrypoint", shell.get(0), requireNonNull(build.policy().image())));
        line.addAll(shell.subList(1, shell.size()));
        return new ChildProcess(line, build.folder(), environment, timeout, BuildShell.OUTPUT_CAP);
    }

    /** The parents of mounts in the home, such as ~/.gradle. The engine would create them writable only by root. */
    private Stream<Path> intermediateFolders(Map<Path, Mount> mounts) {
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
            BuildConfiner.runProbe("Removing it", engineCommand(engine, machine, "rm", "--force", "--volumes", name));
        } catch (UnavailableException e) {
            log.warn("The container {} may be left behind. {}", name, e.getMessage());
        }
    }

    private static ChildProcess engineCommand(Path engine, HostMachine machine, String... arguments) {
        List<String> command = Lists.concat(List.of(engine.toString()), List.of(arguments));
        return machine.process(command, CLIENT_VARIABLES, CLIENT_TIMEOUT);
    }
}
