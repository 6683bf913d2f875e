package io.reviewloop.workspace.confinement;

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
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Confines a command in its own Linux namespaces, whose processes the kernel kills when the command ends. */
record BubblewrapConfiner(Path executable, HostMachine machine, SubstituteFiles substitutes) implements BuildConfiner {
    /** Tries bubblewrap out, because many containers and some distributions forbid the namespaces. */
    static BubblewrapConfiner probe(HostMachine machine) throws UnavailableException {
        Path executable = machine.findProgram("bwrap")
                .orElseThrow(() -> new UnavailableException("bubblewrap is not installed."));
        var bubblewrap = new BubblewrapConfiner(executable, machine, SubstituteFiles.write(machine));
        List<String> trial = bubblewrap.commandLine(bubblewrap.fileSystem(), Path.of("/"), "", List.of("true"));
        BuildConfiner.runProbe("bubblewrap", machine.process(trial, List.of(), Duration.ofSeconds(20)));
        return bubblewrap;
    }

    /** A file system with the system folders and the toolchains. The caller adds what its command needs. */
    ConfinedFileSystem fileSystem() {
        return ConfinedFileSystem.ofMachine(machine, substitutes);
    }

    @Override
    public ProcessReport run(BuildContext build, Path cache, String command, Duration timeout) throws IOException {
        Map<String, String> environment = BuildEnvironment.inBubblewrap(machine, build.policy());
        List<String> line = BuildShell.invocation(command);
        var shell = new ChildProcess(line, ConfinedFileSystem.WORKTREE, environment, timeout, BuildShell.OUTPUT_CAP);
        ConfinedFileSystem fileSystem = fileSystem().withBuild(build, cache);
        Optional<NetworkPolicy> network = build.networkPolicy(machine, environment);
        return run(shell, fileSystem, network, build.watchdog(), ChildProcess::runWithMergedOutput);
    }

    /**
     * Runs a program whose command and folder are paths in the confined file system. Its variables are inherited rather
     * than passed as arguments, which every user of the machine can read.
     */
    ProcessReport run(
            ChildProcess inside,
            ConfinedFileSystem fileSystem,
            Optional<NetworkPolicy> network,
            ResourceWatchdog watchdog,
            ResourceWatchdog.Launcher launch)
            throws IOException {
        if (network.isEmpty()) {
            ChildProcess offline = wrapProgram(inside, fileSystem, watchdog.rlimitScript(), inside.environment());
            return watchdog.run(offline, fileSystem.tmpfsFolders(), launch);
        }
        try (var filter = NetworkFilter.open(network.get(), ProxyEnvironment.from(machine.environment()))) {
            fileSystem.mountNetworkFilter(filter);
            String java = HostMachine.JAVA_HOME.resolve("bin/java").toString();
            String setUp = watchdog.rlimitScript() + filter.setup().forwarderStartScript(List.of(java));
            ChildProcess online =
                    wrapProgram(inside, fileSystem, setUp, NetworkNamespaceSetup.withProxy(inside.environment()));
            return watchdog.run(online, fileSystem.tmpfsFolders(), launch)
                    .withDeniedConnections(filter.describeDenials());
        }
    }

    private ChildProcess wrapProgram(
            ChildProcess inside, ConfinedFileSystem fileSystem, String setUp, Map<String, String> environment) {
        List<String> command = commandLine(fileSystem, inside.folder(), setUp, inside.command());
        return new ChildProcess(command, machine.dataFolder(), environment, inside.timeout(), inside.outputCap());
    }

    private List<String> commandLine(ConfinedFileSystem fileSystem, Path folder, String setUp, List<String> command) {
        List<String> line = new ArrayList<>(List.of(
                executable.toString(), "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"));
        // There is no DNS in the namespace, and programs expect the machine's own name to resolve.
        line.addAll(List.of("--hostname", "localhost"));
        if (substitutes.uid() == 0) {
            String id = String.valueOf(SubstituteFiles.UNPRIVILEGED_ID);
            line.addAll(List.of("--unshare-user", "--uid", id, "--gid", id));
        }
        line.addAll(List.of("--proc", "/proc", "--dev", "/dev", "--dir", ConfinedFileSystem.MARKER.toString()));
        fileSystem.mounts().forEach((target, mount) -> line.addAll(mountArguments(mount, target.toString())));
        line.addAll(List.of("--remount-ro", "/", "--chdir", folder.toString()));
        // If bubblewrap ran its own init process, it would return while a daemon could still change the worktree that
        // our git is reading.
        line.addAll(List.of("--as-pid-1", "--", "sh", "-c", setUp + "\"$@\"; exit $?", "sh"));
        line.addAll(command);
        return line;
    }

    private static List<String> mountArguments(Mount mount, String target) {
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
