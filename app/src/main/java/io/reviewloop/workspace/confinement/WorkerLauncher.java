package io.reviewloop.workspace.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.network.NetworkPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a worker's program, confined as a build is. */
public final class WorkerLauncher {
    /**
     * One run of the {@code command} worker's program.
     *
     * @param edits whether the program may write to the worktree
     * @param files the files that the task's findings are about
     */
    public record Task(PullRequest pullRequest, Worktree worktree, boolean edits, List<String> files) {}

    /**
     * What a confined program may reach, besides what the operator allows and the provider that its variables name.
     *
     * @param pullRequest null if the program runs for none
     * @param edits whether it may write to {@code folder}
     * @param publicHosts whether it may connect to every public address
     */
    public record Access(
            @Nullable PullRequest pullRequest,
            Path folder,
            boolean edits,
            List<Path> otherWritableFolders,
            List<AllowedHost> hosts,
            boolean publicHosts) {}

    /** {@code overwritten} lists the hidden files that the worker tried to write. They have been restored. */
    public record Outcome(ProcessReport report, List<String> overwritten) {}

    /** An absolute path that stands alone, follows the equals sign of an option, or is inside a shell command. */
    private static final Pattern PATH_IN_ARGUMENT = Pattern.compile("(?<![^\\s=,:@'\"])/[^\\s,:;'\"]+");

    private static final Pattern INTERPRETER = Pattern.compile("#![ \\t]*(/[!-~]+)");
    private static final int MAX_SHEBANG_BYTES = 256;

    /** The advice is generic, because the service cannot see a read of a hidden file or a direct connection. */
    private static final String ADVICE =
            "The worker is confined. If it lacks a file or a module, name that in reviewloop.worker.files. If it cannot connect, "
                    + "add the server's host:port to reviewloop.worker.hosts; for a port below 1024, it also has to honour HTTPS_PROXY.";

    private final HostMachine machine;
    private final WorkerPolicy policy;
    private final Function<String, ResourceLimits> limits;
    private final @Nullable BubblewrapConfiner bubblewrap;

    /** {@code limits} returns the resource limits of {@code owner/name}. */
    public WorkerLauncher(HostMachine machine, WorkerPolicy policy, Function<String, ResourceLimits> limits) {
        this(machine, policy, limits, probe(machine));
        policy.files().forEach(file -> machine.requireMountable("reviewloop.worker.files", file));
    }

    private WorkerLauncher(
            HostMachine machine,
            WorkerPolicy policy,
            Function<String, ResourceLimits> limits,
            @Nullable BubblewrapConfiner bubblewrap) {
        this.machine = machine;
        this.policy = policy;
        this.limits = limits;
        this.bubblewrap = bubblewrap;
    }

    /** Returns a launcher that applies only the resource limits. */
    public static WorkerLauncher unconfined(HostMachine machine, Function<String, ResourceLimits> limits) {
        return new WorkerLauncher(machine, new WorkerPolicy(false, List.of(), List.of()), limits, null);
    }

    private static @Nullable BubblewrapConfiner probe(HostMachine machine) {
        try {
            return BubblewrapConfiner.probe(machine);
        } catch (BuildConfiner.UnavailableException reportedForBuilds) {
            return null;
        }
    }

    public boolean confinesOwnBranches() {
        return policy.confined();
    }

    public boolean confines(boolean fork) {
        return bubblewrap != null && (fork || policy.confined());
    }

    /** Returns what a program's own sandbox must show for it to start itself again there, and the operator's files. */
    public List<Path> pathsNeededBy(Path program) {
        Path real = HostMachine.realPath(program);
        return Stream.concat(
                        Stream.of(ToolchainPaths.npmPackagesAround(real).orElse(real)),
                        policy.files().stream().map(machine::expandTilde))
                .toList();
    }

    /** Why the {@code command} worker may not run for such a pull request, with the remedy. The text may be posted there. */
    public Optional<String> rejectionReason(boolean fork) {
        if (bubblewrap != null || !(fork || policy.confined())) {
            return Optional.empty();
        }
        return Optional.of(
                fork
                        ? "The command worker never runs unconfined among a fork's files, and the service's machine cannot confine it. Install bubblewrap or use Copilot CLI as the worker, and restart the service."
                        : "The service's machine cannot confine the command worker. Install bubblewrap, or set reviewloop.worker.confined=false to run it as the service's user, and restart the service.");
    }

    /** Runs the {@code command} worker. The worktree keeps its real path, which it may pass on to programs outside. */
    public Outcome run(ChildProcess process, Task task, ResourceWatchdog.Launcher launch) throws IOException {
        boolean fork = task.pullRequest().fork();
        rejectionReason(fork).ifPresent(reason -> {
            throw new Problem(Problem.Kind.REFUSED, reason);
        });
        var access =
                new Access(task.pullRequest(), task.worktree().folder(), task.edits(), List.of(), List.of(), !fork);
        if (!confines(fork)) {
            return new Outcome(run(process, access, launch), List.of());
        }
        var outcome = HiddenAgentFiles.hideDuring(task.worktree(), task.files(), () -> run(process, access, launch));
        return new Outcome(outcome.result().withAdviceIfUnexplained(ADVICE), outcome.overwritten());
    }

    /** Runs the program unconfined unless this launcher {@link #confines} it, so it must restrict its own tools. */
    public ProcessReport run(ChildProcess process, Access access, ResourceWatchdog.Launcher launch) throws IOException {
        PullRequest pullRequest = access.pullRequest();
        var watchdog = new ResourceWatchdog(
                limits.apply(pullRequest == null ? "" : pullRequest.ref().repository()),
                machine.cgroups(),
                Lists.concat(List.of(access.folder()), access.otherWritableFolders()));
        return bubblewrap != null && confines(pullRequest != null && pullRequest.fork())
                ? confine(bubblewrap, process, access, watchdog, launch)
                : watchdog.run(process, List.of(), launch);
    }

    private ProcessReport confine(
            BubblewrapConfiner confiner,
            ChildProcess process,
            Access access,
            ResourceWatchdog watchdog,
            ResourceWatchdog.Launcher launch)
            throws IOException {
        String name = process.command().get(0);
        Path executable = machine.findProgram(name)
                .or(() -> Optional.of(Path.of(name)).filter(path -> path.isAbsolute() && HostMachine.isProgram(path)))
                .orElseThrow(() -> new IOException(name + " is not a program."));
        List<String> arguments = process.command().subList(1, process.command().size());
        ConfinedFileSystem fileSystem = confiner.fileSystem();
        interpreterOf(executable).ifPresent(interpreter -> fileSystem.withProgram(interpreter, List.of()));
        fileSystem
                .withProgram(executable, filesNamedIn(arguments))
                .withFiles(policy.files())
                .withFolderInPlace(access.folder(), access.edits());
        access.otherWritableFolders().forEach(folder -> fileSystem.withFolderInPlace(folder, true));
        List<AllowedHost> hosts = Stream.of(
                        policy.hosts(), access.hosts(), ModelProviderHosts.of(arguments, process.environment()))
                .flatMap(List::stream)
                .toList();
        List<String> command = Lists.concat(List.of(executable.toString()), arguments);
        Map<String, String> variables = BuildEnvironment.ofWorker(machine, process.environment());
        var inside = new ChildProcess(command, process.folder(), variables, process.timeout(), process.outputCap());
        NetworkPolicy network = NetworkPolicy.forWorker(hosts, !access.publicHosts());
        return confiner.run(inside, fileSystem, Optional.of(network), watchdog, launch);
    }

    /** The program that a script's first line names, such as the Python of a virtual environment. */
    private static Optional<Path> interpreterOf(Path program) {
        try (InputStream in = Files.newInputStream(program)) {
            Matcher line = INTERPRETER.matcher(new String(in.readNBytes(MAX_SHEBANG_BYTES), UTF_8));
            return line.lookingAt()
                    ? Optional.of(Path.of(line.group(1)).normalize()).filter(HostMachine::isProgram)
                    : Optional.empty();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** Returns only files, so that an argument such as {@code --cache=/var} does not expose a whole folder. */
    private static List<Path> filesNamedIn(List<String> arguments) {
        return arguments.stream()
                .flatMap(argument -> Stream.concat(
                        Stream.of(argument, argument.replaceFirst("^[^/]*=", "")),
                        PATH_IN_ARGUMENT.matcher(argument).results().map(match -> match.group())))
                .filter(word -> word.startsWith("/"))
                .map(word -> Path.of(word).normalize())
                .filter(Files::isRegularFile)
                .distinct()
                .toList();
    }
}
