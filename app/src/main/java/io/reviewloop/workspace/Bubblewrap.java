package io.reviewloop.workspace;

import io.reviewloop.model.Proxies;
import io.reviewloop.network.NamespaceSetup;
import io.reviewloop.network.NetworkFilter;
import io.reviewloop.network.NetworkPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Confines a command in namespaces of its own. When it ends, the kernel ends every process in them. */
record Bubblewrap(Path executable, Machine machine, StandIns standIns) implements Enclosure {
    /** Being installed proves little: many containers and some distributions forbid the namespaces. */
    static Bubblewrap probe(Machine machine) throws Unavailable {
        Path executable = machine.program("bwrap").orElseThrow(() -> new Unavailable("bubblewrap is not installed."));
        var bubblewrap = new Bubblewrap(executable, machine, StandIns.write(machine));
        Enclosure.attempt(
                "bubblewrap",
                new Program(
                        bubblewrap.commandLine(bubblewrap.view(), Path.of("/"), "", List.of("true")),
                        machine.dataFolder(),
                        CleanEnvironment.of(machine.environment(), List.of()).variables(),
                        Duration.ofSeconds(20),
                        Shell.OUTPUT_CAP));
        return bubblewrap;
    }

    /** The system and the toolchains, to which the caller adds what its command needs. */
    View view() {
        return View.ofMachine(machine, standIns);
    }

    @Override
    public RunReport run(Build build, Path cache, String command, Duration timeout) throws IOException {
        Map<String, String> environment = BuildEnvironment.inBubblewrap(machine, build.policy());
        return run(
                new Program(Shell.invocation(command), View.WORKTREE, environment, timeout, Shell.OUTPUT_CAP),
                view().with(build, cache),
                build.network(machine, environment),
                build.watchdog(),
                Program::runLogged);
    }

    /**
     * Runs a program whose command and folder are named as the view shows them. Its variables are inherited rather than
     * given as arguments, which every user of the machine can read.
     */
    RunReport run(Program inside, View view, Optional<NetworkPolicy> network, Watchdog watchdog, Watchdog.Launch launch)
            throws IOException {
        if (network.isEmpty()) {
            Program offline = around(inside, view, watchdog.rlimits(), inside.environment());
            return watchdog.run(offline, view.scratchFolders(), launch);
        }
        try (var filter = NetworkFilter.open(network.get(), Proxies.from(machine.environment()))) {
            view.showFilter(filter);
            String forwarder = filter.setup()
                    .startForwarder(
                            List.of(Machine.JAVA_HOME.resolve("bin/java").toString()));
            Program online = around(
                    inside, view, watchdog.rlimits() + forwarder, NamespaceSetup.withProxy(inside.environment()));
            return watchdog.run(online, view.scratchFolders(), launch).withRefusals(filter.refusals());
        }
    }

    private Program around(Program inside, View view, String setUp, Map<String, String> environment) {
        return new Program(
                commandLine(view, inside.folder(), setUp, inside.command()),
                machine.dataFolder(),
                environment,
                inside.timeout(),
                inside.outputCap());
    }

    private List<String> commandLine(View view, Path folder, String setUp, List<String> command) {
        List<String> line = new ArrayList<>(List.of(
                executable.toString(), "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"));
        // There is no DNS in the namespace, and programs expect the machine's own name to resolve.
        line.addAll(List.of("--hostname", "localhost"));
        if (standIns.uid() == 0) {
            String id = String.valueOf(StandIns.ORDINARY_ID);
            line.addAll(List.of("--unshare-user", "--uid", id, "--gid", id));
        }
        line.addAll(List.of("--proc", "/proc", "--dev", "/dev", "--dir", View.MARKER.toString()));
        view.mounts().forEach((target, mount) -> line.addAll(arguments(mount, target.toString())));
        line.addAll(List.of("--remount-ro", "/", "--chdir", folder.toString()));
        // With its own first process, bubblewrap would return while a daemon could still change the worktree under our
        // git.
        line.addAll(List.of("--as-pid-1", "--", "sh", "-c", setUp + "\"$@\"; exit $?", "sh"));
        line.addAll(command);
        return line;
    }

    private static List<String> arguments(Mount mount, String target) {
        if (mount instanceof Mount.ReadOnly shown) {
            return List.of("--ro-bind", shown.source().toString(), target);
        }
        if (mount instanceof Mount.Link link) {
            return List.of("--symlink", link.destination().toString(), target);
        }
        return mount instanceof Mount.Writable shared
                ? List.of("--bind", shared.source().toString(), target)
                : List.of("--tmpfs", target);
    }
}
