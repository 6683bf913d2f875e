package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.confinement.HostMachine.readOrEmpty;

import io.reviewloop.platform.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A version 2 cgroup that belongs to the service alone, as systemd provides with {@code Delegate=yes}. */
public record DelegatedCgroup(Path root) {
    private static final Logger log = LoggerFactory.getLogger(DelegatedCgroup.class);

    /** The service moves into this child group, because the kernel limits only the children of an empty group. */
    private static final String SERVICE = "reviewloop-service";

    private static final String COMMAND = "reviewloop-command-";

    /** Empty if the service may not create child groups in its cgroup. */
    public static Optional<DelegatedCgroup> ofThisProcess() {
        ProcessHandle self = ProcessHandle.current();
        Set<String> ownPids = Stream.concat(Stream.of(self), self.descendants())
                .map(process -> String.valueOf(process.pid()))
                .collect(Collectors.toSet());
        return readOrEmpty(Path.of("/proc/self/cgroup"))
                .lines()
                .filter(line -> line.startsWith("0::/"))
                .findFirst()
                .flatMap(line -> takeOver(Path.of("/sys/fs/cgroup", line.substring(3)), ownPids));
    }

    static Optional<DelegatedCgroup> takeOver(Path group, Set<String> ourProcesses) {
        if (group.endsWith(SERVICE)) {
            return Optional.ofNullable(group.getParent()).map(DelegatedCgroup::new);
        }
        List<String> members =
                readOrEmpty(group.resolve("cgroup.procs")).lines().toList();
        List<String> controllers =
                List.of(readOrEmpty(group.resolve("cgroup.controllers")).strip().split(" ", -1));
        if (!controllers.containsAll(List.of("memory", "pids"))
                || !ourProcesses.containsAll(members)
                || !Files.isWritable(group.resolve("cgroup.subtree_control"))) {
            return Optional.empty();
        }
        try {
            Path service = Files.createDirectories(group.resolve(SERVICE));
            for (String process : members) {
                Files.writeString(service.resolve("cgroup.procs"), process);
            }
            Files.writeString(group.resolve("cgroup.subtree_control"), "+memory +pids");
            return Optional.of(new DelegatedCgroup(group));
        } catch (IOException e) {
            log.info(
                    "The cgroup {} cannot have child groups, so only the watchdog limits builds: {}",
                    group,
                    e.toString());
            return Optional.empty();
        }
    }

    /** Empty if the kernel refuses, in which case the watchdog still applies the limits. */
    Optional<CommandCgroup> create(ResourceLimits limits) {
        var group = new CommandCgroup(root.resolve(COMMAND + UUID.randomUUID()));
        try {
            Files.createDirectory(group.folder());
            Files.writeString(group.folder().resolve("memory.max"), String.valueOf(limits.memory()));
            Files.writeString(group.folder().resolve("pids.max"), String.valueOf(limits.processes()));
            return Optional.of(group);
        } catch (IOException e) {
            log.warn("No cgroup could be made in {}: {}", root, e.toString());
            group.remove();
            return Optional.empty();
        }
    }

    /** The cgroup of one command. */
    record CommandCgroup(Path folder) {
        private static final Pattern KILLED = Pattern.compile("(?m)^oom_kill [1-9]");
        private static final Pattern FORK_REFUSED = Pattern.compile("(?m)^max [1-9]");

        /** The command joins the group before it starts, so that none of its children can start outside the group. */
        List<String> wrapCommand(List<String> command) {
            String members = folder.resolve("cgroup.procs").toString();
            return Lists.concat(List.of("sh", "-c", "echo $$ > \"$0\"; exec \"$@\"", members), command);
        }

        Optional<ResourceLimitKind> exceededLimit() {
            if (KILLED.matcher(readOrEmpty(folder.resolve("memory.events"))).find()) {
                return Optional.of(ResourceLimitKind.MEMORY);
            }
            String events = readOrEmpty(folder.resolve("pids.events"));
            return FORK_REFUSED.matcher(events).find() ? Optional.of(ResourceLimitKind.PROCESSES) : Optional.empty();
        }

        /** A group that still holds an unconfined build's daemon stays until the service stops. */
        void remove() {
            try {
                Files.deleteIfExists(folder);
            } catch (IOException inUse) {
                log.debug("The cgroup {} is left: {}", folder, inUse.toString());
            }
        }
    }
}
