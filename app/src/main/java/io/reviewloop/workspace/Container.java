package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    @Override
    public Program.Result run(Build build, Path cache, String command, Duration timeout) throws IOException {
        String name = "reviewloop-" + UUID.randomUUID();
        try {
            return program(name, View.ofImage(machine, standIns).with(build, cache), build, command, timeout)
                    .runLogged();
        } finally {
            // Ending the client does not end the container.
            remove(name);
        }
    }

    private Program program(String name, View view, Build build, String command, Duration timeout) {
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
        if (!build.policy().network()) {
            line.addAll(List.of("--network", "none"));
        }
        Map<Path, Mount> mounts = view.mounts();
        mounts.forEach((target, mount) -> line.addAll(arguments(mount, target)));
        foldersBetween(mounts).forEach(folder -> line.addAll(arguments(new Mount.Scratch(), folder)));
        // By name alone, which keeps the values out of the arguments, unless the client needs that name for itself.
        Map<String, String> environment = new HashMap<>(clientEnvironment(machine));
        new TreeMap<>(BuildEnvironment.inContainer(machine, build.policy()))
                .forEach((variable, value) -> line.addAll(List.of(
                        "--env",
                        value.equals(environment.computeIfAbsent(variable, unset -> value))
                                ? variable
                                : variable + "=" + value)));
        List<String> shell = Shell.invocation(command);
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
