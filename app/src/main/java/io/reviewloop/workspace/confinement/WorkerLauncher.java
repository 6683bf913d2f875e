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

/** Runs the program of a {@code command} worker, confined as a build is. */
public final class WorkerLauncher {
    /**
     * One run of the worker's program.
     *
     * @param edits whether the program may write to the worktree
     * @param files the files that the task's findings are about
     */
    public record Task(PullRequest pullRequest, Worktree worktree, boolean edits, List<String> files, String input) {}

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
        this.machine = machine;
        this.policy = policy;
        this.limits = limits;
        policy.files().forEach(file -> machine.requireMountable("reviewloop.worker.files", file));
        this.bubblewrap = probe(machine);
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

    /** Why the worker may not run for such a pull request, with the remedy. The text may be posted there. */
    public Optional<String> rejectionReason(boolean fork) {
        if (bubblewrap != null || !(fork || policy.confined())) {
            return Optional.empty();
        }
        return Optional.of(
                fork
                        ? "The command worker never runs unconfined among a fork's files, and the service's machine cannot confine it. Install bubblewrap or use Copilot CLI as the worker, and restart the service."
                        : "The service's machine cannot confine the command worker. Install bubblewrap, or set reviewloop.worker.confined=false to run it as the service's user, and restart the service.");
    }

    /** The worktree keeps its real path, which a worker may pass on to programs outside. */
    public Outcome run(ChildProcess process, Task task) throws IOException {
        boolean fork = task.pullRequest().fork();
        rejectionReason(fork).ifPresent(reason -> {
            throw new Problem(Problem.Kind.REFUSED, reason);
        });
        ResourceWatchdog.Launcher launch =
                (started, shouldKill) -> started.runWatched(task.input().getBytes(UTF_8), shouldKill);
        if (bubblewrap == null || !(fork || policy.confined())) {
            return new Outcome(watchdogFor(task).run(process, List.of(), launch), List.of());
        }
        HiddenAgentFiles hiddenFiles = HiddenAgentFiles.hideIn(task.worktree(), task.files());
        ProcessReport report;
        List<String> overwritten;
        try {
            report = confine(bubblewrap, process, task, launch);
        } finally {
            overwritten = hiddenFiles.restore();
        }
        return new Outcome(report, overwritten);
    }

    private ProcessReport confine(
            BubblewrapConfiner confiner, ChildProcess process, Task task, ResourceWatchdog.Launcher launch)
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
                .withWorktreeInPlace(task.worktree().folder(), task.edits());
        List<AllowedHost> hosts = Lists.concat(policy.hosts(), ModelProviderHosts.of(arguments, process.environment()));
        List<String> command = Lists.concat(List.of(executable.toString()), arguments);
        Map<String, String> variables = BuildEnvironment.ofWorker(machine, process.environment());
        var inside = new ChildProcess(command, process.folder(), variables, process.timeout(), process.outputCap());
        NetworkPolicy network =
                NetworkPolicy.forWorker(hosts, task.pullRequest().fork());
        return confiner.run(inside, fileSystem, Optional.of(network), watchdogFor(task), launch)
                .withAdviceIfUnexplained(ADVICE);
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

    private ResourceWatchdog watchdogFor(Task task) {
        ResourceLimits allowed = limits.apply(task.pullRequest().ref().repository());
        return new ResourceWatchdog(
                allowed, machine.cgroups(), List.of(task.worktree().folder()));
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
