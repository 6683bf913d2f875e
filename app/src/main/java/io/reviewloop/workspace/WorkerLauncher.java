package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.AllowedHost;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.ResourceLimits;
import io.reviewloop.model.WorkerPolicy;
import io.reviewloop.network.NetworkPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the program of a {@code command} worker, confined as a build is. */
public final class WorkerLauncher {
    /**
     * One run of the program.
     *
     * @param edits whether it may write to the worktree
     * @param files those that its findings are about
     */
    public record Task(PullRequest pullRequest, Worktree worktree, boolean edits, List<String> files, String input) {}

    /** {@code overwritten} are the hidden files that the worker tried to write. They are as they were. */
    public record Outcome(RunReport report, List<String> overwritten) {}

    /** Alone, after the equals sign of an option, or within a shell's command. */
    private static final Pattern PATH_IN_ARGUMENT = Pattern.compile("(?<![^\\s=,:@'\"])/[^\\s,:;'\"]+");

    private static final Pattern INTERPRETER = Pattern.compile("#![ \\t]*(/[!-~]+)");
    private static final int LONGEST_FIRST_LINE = 256;

    /** A hidden file, and a connection that does not go through the filter, leave no trace that the service can see. */
    private static final String ADVICE =
            "The worker is confined. If it lacks a file or a module, name that in reviewloop.worker.files. If it cannot connect, "
                    + "add the server's host:port to reviewloop.worker.hosts; for a port below 1024, it also has to honour HTTPS_PROXY.";

    private final Machine machine;
    private final WorkerPolicy policy;
    private final Function<String, ResourceLimits> limits;
    private final @Nullable Bubblewrap bubblewrap;

    /** {@code limits} gives those of {@code owner/name}. */
    public WorkerLauncher(Machine machine, WorkerPolicy policy, Function<String, ResourceLimits> limits) {
        this.machine = machine;
        this.policy = policy;
        this.limits = limits;
        policy.files().forEach(file -> machine.checkShowable("reviewloop.worker.files", file));
        this.bubblewrap = probe(machine);
    }

    private static @Nullable Bubblewrap probe(Machine machine) {
        try {
            return Bubblewrap.probe(machine);
        } catch (Enclosure.Unavailable reportedForBuilds) {
            return null;
        }
    }

    public boolean confinesOwnBranches() {
        return policy.confined();
    }

    /** Why the worker may not run for such a pull request, with the remedy. It may be posted. */
    public Optional<String> refusal(boolean fork) {
        if (bubblewrap != null || !(fork || policy.confined())) {
            return Optional.empty();
        }
        return Optional.of(
                fork
                        ? "The command worker never runs unconfined among a fork's files, and the service's machine cannot confine it. Install bubblewrap or use Copilot CLI as the worker, and restart the service."
                        : "The service's machine cannot confine the command worker. Install bubblewrap, or set reviewloop.worker.confined=false to run it as the service's user, and restart the service.");
    }

    /** The worktree keeps its real path, which a worker may pass on to programs outside. */
    public Outcome run(Program program, Task task) throws IOException {
        boolean fork = task.pullRequest().fork();
        refusal(fork).ifPresent(reason -> {
            throw new Problem(Problem.Kind.REFUSED, reason);
        });
        Watchdog.Launch launch =
                (started, mustEnd) -> started.runWatched(task.input().getBytes(UTF_8), mustEnd);
        if (bubblewrap == null || !(fork || policy.confined())) {
            return new Outcome(watchdogFor(task).run(program, List.of(), launch), List.of());
        }
        AgentConfiguration configuration = AgentConfiguration.hideIn(task.worktree(), task.files());
        RunReport report;
        List<String> overwritten;
        try {
            report = confine(bubblewrap, program, task, launch);
        } finally {
            overwritten = configuration.restore();
        }
        return new Outcome(report, overwritten);
    }

    private RunReport confine(Bubblewrap sandbox, Program program, Task task, Watchdog.Launch launch)
            throws IOException {
        String name = program.command().get(0);
        Path executable = machine.program(name)
                .or(() -> Optional.of(Path.of(name)).filter(path -> path.isAbsolute() && Machine.isProgram(path)))
                .orElseThrow(() -> new IOException(name + " is not a program."));
        List<String> arguments = program.command().subList(1, program.command().size());
        View view = sandbox.view();
        interpreterOf(executable).ifPresent(interpreter -> view.withProgram(interpreter, List.of()));
        view.withProgram(executable, filesNamedIn(arguments))
                .withFiles(policy.files())
                .withWorktreeInPlace(task.worktree().folder(), task.edits());
        List<AllowedHost> hosts = Stream.concat(
                        policy.hosts().stream(), ModelProviders.of(arguments, program.environment()).stream())
                .toList();
        var inside = new Program(
                Stream.concat(Stream.of(executable.toString()), arguments.stream())
                        .toList(),
                program.folder(),
                BuildEnvironment.ofWorker(machine, program.environment()),
                program.timeout(),
                program.outputCap());
        NetworkPolicy network =
                NetworkPolicy.forWorker(hosts, task.pullRequest().fork());
        return sandbox.run(inside, view, Optional.of(network), watchdogFor(task), launch)
                .withAdviceIfUnexplained(ADVICE);
    }

    /** The program that a script's first line names, such as the Python of a virtual environment. */
    private static Optional<Path> interpreterOf(Path program) {
        try (InputStream in = Files.newInputStream(program)) {
            Matcher line = INTERPRETER.matcher(new String(in.readNBytes(LONGEST_FIRST_LINE), UTF_8));
            return line.lookingAt()
                    ? Optional.of(Path.of(line.group(1)).normalize()).filter(Machine::isProgram)
                    : Optional.empty();
        } catch (IOException unreadableAndSoNoScript) {
            return Optional.empty();
        }
    }

    private Watchdog watchdogFor(Task task) {
        return new Watchdog(
                limits.apply(task.pullRequest().ref().repository()),
                machine.cgroups(),
                List.of(task.worktree().folder()));
    }

    /** Never a folder, so that an argument such as {@code --cache=/var} does not show all that is in it. */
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
