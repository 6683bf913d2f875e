package io.reviewloop.workspace.confinement;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Ends what the builds and workers of a killed service have left running, if no later service uses its data folder. */
public final class LeftoverBuilds {

    /** Exists in the data folder once a container engine has been used. */
    static final String CONTAINERS_MARKER = "confinement/containers";

    private LeftoverBuilds() {}

    public static void stop(Path dataFolder) {
        Path folder = HostMachine.realPath(dataFolder);
        ProcessHandle.allProcesses()
                .filter(process -> !process.equals(ProcessHandle.current()) && worksIn(folder, process))
                .forEach(ProcessHandle::destroyForcibly);
        if (Files.exists(folder.resolve(CONTAINERS_MARKER))) {
            try {
                // The probe removes the containers that are labelled with the folder.
                var unused = ContainerConfiner.probe(new HostMachine(System.getenv(), folder, folder, List.of(), null));
            } catch (BuildConfiner.UnavailableException engineIsDown) {
                // Its containers are not running either.
            }
        }
    }

    /** Works only on Linux. The service gives no process a terminal, so one that has a terminal is a person's. */
    private static boolean worksIn(Path folder, ProcessHandle process) {
        Path entry = Path.of("/proc", String.valueOf(process.pid()));
        try {
            return Files.readSymbolicLink(entry.resolve("cwd")).startsWith(folder)
                    && !HostMachine.realPath(entry.resolve("fd/0")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException endedOrNotOurs) {
            return false;
        }
    }
}
