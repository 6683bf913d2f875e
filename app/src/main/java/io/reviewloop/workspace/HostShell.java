package io.reviewloop.workspace;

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
final class HostShell implements Shell {
    /** A daemon leaves the process tree, but keeps its environment. Not REVIEWLOOP_*, which would be read as a setting. */
    private static final String MARK = "BUILD_TREE_ID";

    /** A process can start another while it is being ended. */
    private static final int MOST_SWEEPS = 20;

    private final String id = UUID.randomUUID().toString();
    private final Set<ProcessHandle> earlier = ProcessHandle.allProcesses().collect(Collectors.toSet());
    private final Build build;
    private final Map<String, String> environment;

    HostShell(Machine machine, Build build) {
        this.build = build;
        this.environment = new HashMap<>(BuildEnvironment.onHost(machine, build.policy()));
        environment.put(MARK, id);
    }

    @Override
    public Program.Result run(String command, Duration timeout) throws IOException {
        var program = new Program(Shell.invocation(command), build.folder(), environment, timeout, OUTPUT_CAP);
        return build.watchdog().run(program, List.of(), Program::runLogged).withNotesInOutput();
    }

    @Override
    public void close() {
        for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
            List<ProcessHandle> left = ProcessHandle.allProcesses()
                    .filter(process -> !earlier.contains(process) && isOurs(process))
                    .toList();
            if (left.isEmpty()) {
                return;
            }
            left.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Only Linux tells. */
    private boolean isOurs(ProcessHandle process) {
        try (var variables = new FileInputStream("/proc/%d/environ".formatted(process.pid()))) {
            return new String(variables.readAllBytes(), StandardCharsets.ISO_8859_1).contains(MARK + "=" + id);
        } catch (IOException goneOrAnothers) {
            return false;
        }
    }
}
