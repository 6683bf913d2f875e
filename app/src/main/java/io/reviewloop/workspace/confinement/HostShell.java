package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildContext;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Runs a build unconfined, as the service's user. */
final class HostShell implements BuildShell {
    /**
     * Marks the build's processes, because a daemon leaves the process tree but keeps its environment. The name avoids
     * REVIEWLOOP_*, which would be read as a setting.
     */
    private static final String MARKER_VARIABLE = "BUILD_TREE_ID";

    /** Killing is repeated, because a process can start another while it is being killed. */
    private static final int MAX_KILL_ATTEMPTS = 20;

    private final String id = UUID.randomUUID().toString();
    private final Set<ProcessHandle> preexistingProcesses =
            ProcessHandle.allProcesses().collect(Collectors.toSet());
    private final BuildContext build;
    private final Map<String, String> environment;

    HostShell(HostMachine machine, BuildContext build) {
        this.build = build;
        this.environment = new HashMap<>(BuildEnvironment.onHost(machine, build.policy()));
        environment.put(MARKER_VARIABLE, id);
    }

    @Override
    public ChildProcess.Result run(String command, Duration timeout) throws IOException {
        var childProcess =
                new ChildProcess(BuildShell.invocation(command), build.folder(), environment, timeout, OUTPUT_CAP);
        return build.watchdog()
                .run(childProcess, List.of(), ChildProcess::runWithMergedOutput)
                .withNotesInOutput();
    }

    @Override
    public void close() {
        for (int attempt = 0; attempt < MAX_KILL_ATTEMPTS; attempt++) {
            List<ProcessHandle> survivors = ProcessHandle.allProcesses()
                    .filter(process -> !preexistingProcesses.contains(process) && belongsToBuild(process))
                    .toList();
            if (survivors.isEmpty()) {
                return;
            }
            survivors.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Works only on Linux, where /proc shows a process's environment. */
    private boolean belongsToBuild(ProcessHandle process) {
        try (var variables = new FileInputStream("/proc/%d/environ".formatted(process.pid()))) {
            return new String(variables.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .contains(MARKER_VARIABLE + "=" + id);
        } catch (IOException unreadable) {
            return false;
        }
    }
}
