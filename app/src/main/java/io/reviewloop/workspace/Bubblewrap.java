package io.reviewloop.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Confines a build in namespaces of its own. When its command ends, the kernel ends every process in them. */
record Bubblewrap(Path program, Machine machine, StandIns standIns) implements Enclosure {
    /** Being installed proves little: many containers and some distributions forbid the namespaces. */
    static Bubblewrap probe(Machine machine) throws Unavailable {
        Path program = machine.program("bwrap").orElseThrow(() -> new Unavailable("bubblewrap is not installed."));
        var bubblewrap = new Bubblewrap(program, machine, StandIns.write(machine));
        List<String> trial =
                bubblewrap.commandLine(View.ofMachine(machine, bubblewrap.standIns), true, Path.of("/"), "true");
        Enclosure.attempt(
                "bubblewrap",
                new Program(
                        trial,
                        machine.dataFolder(),
                        CleanEnvironment.of(machine.environment(), List.of()).variables(),
                        Duration.ofSeconds(20),
                        Shell.OUTPUT_CAP));
        return bubblewrap;
    }

    @Override
    public Program.Result run(Build build, Path cache, String command, Duration timeout) throws IOException {
        View view = View.ofMachine(machine, standIns).with(build, cache);
        // Inherited rather than given as arguments, which every user of the machine can read.
        Map<String, String> environment = BuildEnvironment.inBubblewrap(machine, build.policy());
        return new Program(
                        commandLine(view, build.policy().network(), View.WORKTREE, command),
                        build.folder(),
                        environment,
                        timeout,
                        Shell.OUTPUT_CAP)
                .runLogged();
    }

    private List<String> commandLine(View view, boolean network, Path folder, String command) {
        List<String> line = new ArrayList<>(List.of(
                program.toString(), "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"));
        if (network) {
            line.add("--share-net");
        }
        if (standIns.uid() == 0) {
            String id = String.valueOf(StandIns.ORDINARY_ID);
            line.addAll(List.of("--unshare-user", "--uid", id, "--gid", id));
        }
        line.addAll(List.of("--proc", "/proc", "--dev", "/dev"));
        view.mounts().forEach((target, mount) -> line.addAll(arguments(mount, target.toString())));
        line.addAll(List.of("--remount-ro", "/", "--chdir", folder.toString()));
        // With its own first process, bubblewrap would return while a daemon could still change the worktree under our
        // git.
        line.addAll(List.of("--as-pid-1", "--", "sh", "-c", "\"$@\"; exit $?", "sh"));
        line.addAll(Shell.invocation(command));
        return line;
    }

    private static List<String> arguments(Mount mount, String target) {
        if (mount instanceof Mount.ReadOnly shown) {
            return List.of("--ro-bind", shown.source().toString(), target);
        }
        return mount instanceof Mount.Writable shared
                ? List.of("--bind", shared.source().toString(), target)
                : List.of("--tmpfs", target);
    }
}
