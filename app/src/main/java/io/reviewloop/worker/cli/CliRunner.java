package io.reviewloop.worker.cli;

import io.reviewloop.github.PullRequest;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.TaskServer;
import io.reviewloop.worker.TemporaryFolderCleaner;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerFailure.Kind;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import io.reviewloop.workspace.confinement.ProcessReport;
import io.reviewloop.workspace.confinement.WorkerLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Runs a CLI once, as its description says, with a temporary home and a guard check before each tool call. */
public final class CliRunner {
    /** The limit is high because events can contain whole files. */
    private static final int MAX_EVENT_BYTES = 8 * 1024 * 1024;

    /** A model and its reasoning effort. The CLI uses its default for a null value. */
    public record Model(@Nullable String name, @Nullable String reasoning) {}

    public record Limits(Duration timeout, int maxTurns) {}

    /**
     * A run that ended with an answer.
     *
     * @param answer the model's last message
     * @param model the model that wrote most, if the CLI or the settings name it
     * @param denials the tool calls that the guard denied
     */
    record Outcome(String answer, @Nullable String model, List<GuardDenial> denials) {}

    private final CliDescription description;
    private final Path program;
    private final CliEnvironment environment;
    private final Limits limits;
    private final WorkerLauncher launcher;
    private final Path runsFolder;
    private final ToolCallGuard guard;

    /** Deletes {@code runsFolder}. Only this object uses it, so anything in it was left by a crash. */
    public CliRunner(
            Path program,
            CliEnvironment environment,
            Limits limits,
            WorkerLauncher launcher,
            Path runsFolder,
            ToolCallGuard guard) {
        this.description = environment.description();
        this.guard = guard;
        this.program = program;
        this.environment = environment;
        this.limits = limits;
        this.launcher = launcher;
        this.runsFolder = runsFolder;
        TemporaryFolderCleaner.deleteQuietly(runsFolder);
    }

    public CliDescription description() {
        return description;
    }

    CliEnvironment environment() {
        return environment;
    }

    /** Returns the folder for temporary files of CLI runs. */
    Path runsFolder() {
        return runsFolder;
    }

    /** Returns whether runs for the repository's own branches are confined by bubblewrap. */
    public boolean isConfined() {
        return launcher.confines(false);
    }

    String version() throws TaskFailedException {
        try (CliHome home = CliHome.createIn(runsFolder)) {
            ChildProcess.Result result = childProcess(description.version().arguments(), home.path(), home)
                    .run(new byte[0]);
            Matcher version =
                    description.version().pattern().matcher(result.out().text());
            if (result.succeeded() && version.find()) {
                return version.group(1);
            }
            throw new TaskFailedException(
                    Kind.NOT_SET_UP,
                    "The program does not answer --version as %s does. Check %s."
                            .formatted(description.title(), description.setting("program")),
                    environment
                            .clean()
                            .redact(result.out().text() + "\n" + result.err().text())
                            .strip());
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    /** Asks the guard about an edit that ReviewLoop would make on the model's behalf. */
    Optional<GuardDenial> checkPatch(String patch, Path folder, PullRequest pullRequest) {
        var payload = new HookPayload("apply_patch", JsonMapper.shared().stringNode(patch), "");
        return guard.check(caller(folder, pullRequest), payload.inspect(toolCallEnvironment(folder)));
    }

    /**
     * A run without a pull request uses a different caller name, so that a quarantine of the worker does not make its
     * smoke run fail.
     */
    private ToolCaller caller(Path folder, @Nullable PullRequest pullRequest) {
        return pullRequest == null
                ? new ToolCaller("smoke-run", folder.toString(), null, null)
                : new ToolCaller(
                        description.name(), folder.toString(), pullRequest.ref().repository(), pullRequest.id());
    }

    /** No CLI can push, so the guard does not need the current branch. */
    private ToolCallEnvironment toolCallEnvironment(Path folder) {
        return new ToolCallEnvironment(folder.toAbsolutePath(), environment.userHome(), any -> Optional.empty());
    }

    Outcome run(CliRun run) throws TaskFailedException {
        run.spend().requireAllowed();
        var hook = new GuardHook(guard, caller(run.folder(), run.pullRequest()), toolCallEnvironment(run.folder()));
        CliEventReader events = CliEventReader.create(description, limits.maxTurns(), hook);
        try (CliHome home = CliHome.createIn(runsFolder)) {
            Optional<CopiedLogin> login = copyLogin(home);
            ProcessReport report;
            List<ModelSpend.Usage> usage;
            try {
                report = launch(run, home, hook, events);
            } finally {
                if (description.login().renews()) {
                    login.ifPresent(CopiedLogin::saveIfRenewed);
                }
                usage = events.usage(home);
                usage.forEach(run.spend()::record);
            }
            var secrets = new CleanEnvironment(
                    environment.clean().variables(),
                    Lists.concat(
                            environment.clean().added(),
                            login.map(CopiedLogin::secrets).orElse(List.of())));
            String answer = answer(run, report, events, secrets);
            events.verifyTranscript(home);
            if (!hook.denials().stream().allMatch(events::wasDenialEnforced)) {
                throw new TaskFailedException(
                        description.title() + " did not keep to a refusal of the guard, so its work is not used.");
            }
            return new Outcome(answer, mainModel(usage).orElse(run.model().name()), hook.denials());
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    private Optional<CopiedLogin> copyLogin(CliHome home) throws IOException, TaskFailedException {
        Path file = environment.loginFile().orElse(null);
        if (file == null) {
            return Optional.empty();
        }
        Optional<CopiedLogin> login = CopiedLogin.copy(file, description.login(), home);
        if (login.isEmpty()
                && description.login().required()
                && environment.provider().isEmpty()) {
            throw new TaskFailedException(
                    Kind.NOT_SET_UP,
                    "%s is not signed in. %s"
                            .formatted(description.title(), description.login().remedy()),
                    "");
        }
        return login;
    }

    private ProcessReport launch(CliRun run, CliHome home, GuardHook hook, CliEventReader events) throws IOException {
        try (var server = new TaskServer(run.verifyTool(), hook::respondTo)) {
            CliInvocation invocation =
                    CliInvocation.render(environment, run, home.path(), server.url(), launcher.pathsNeededBy(program));
            for (var file : invocation.files().entrySet()) {
                home.write(file.getKey(), file.getValue());
            }
            List<String> providerHosts = environment.provider().isPresent() ? List.of() : description.hosts();
            var access = new WorkerLauncher.Access(
                    run.pullRequest(),
                    run.folder(),
                    run.edits(),
                    List.of(home.path()),
                    Lists.concat(AllowedHost.parseAll(providerHosts), AllowedHost.findInUrls(server.url())),
                    false);
            return launcher.run(
                    childProcess(invocation.arguments(), run.folder(), home),
                    access,
                    server.launcher(run.prompt(), events::accept));
        }
    }

    private ChildProcess childProcess(List<String> arguments, Path folder, CliHome home) {
        return new ChildProcess(
                Lists.concat(List.of(program.toString()), arguments),
                folder,
                TaskServer.withLoopbackAccess(environment.withHome(home.path())),
                limits.timeout(),
                MAX_EVENT_BYTES);
    }

    private String answer(CliRun run, ProcessReport report, CliEventReader events, CleanEnvironment secrets)
            throws TaskFailedException {
        if (report.exceededLimit() != null) {
            throw new TaskFailedException(report.exceededLimit());
        }
        ChildProcess.Result result = report.result();
        WorkerFailure failure =
                events.failure().or(() -> findProcessFailure(result, events)).orElse(null);
        if (failure != null) {
            throw new TaskFailedException(
                    failure.kind(),
                    report.deniedConnections() == null
                            ? failure.reason()
                            : failure.reason() + " " + report.deniedConnections(),
                    secrets.redact(failure.output() + "\n" + result.err().text())
                            .strip());
        }
        if (!run.edits() && events.changedFiles()) {
            throw new TaskFailedException(
                    description.title() + " changed files, though it was given no tool for that.");
        }
        return secrets.redact(events.answer());
    }

    private Optional<WorkerFailure> findProcessFailure(ChildProcess.Result result, CliEventReader events) {
        if (result.succeeded()) {
            return Optional.empty();
        }
        if (result.timedOut()) {
            Duration silence = events.modelHasResponded() ? events.silence() : limits.timeout();
            return Optional.of(events.errorBeingRetried()
                    .orElseGet(() -> WorkerFailure.timedOut(description.title(), limits.timeout(), silence)));
        }
        var unexplained = new WorkerFailure(
                events.modelHasResponded() ? Kind.UNUSABLE : Kind.NOT_SET_UP,
                "%s exited with code %d.".formatted(description.title(), result.exitCode()),
                "");
        // Once the model works, standard error can quote its tool calls, which must not pass for an outage.
        return Optional.of(
                events.modelHasResponded()
                        ? unexplained
                        : description.recognise(result.err().text()).orElse(unexplained));
    }

    private static Optional<String> mainModel(List<ModelSpend.Usage> usage) {
        return usage.stream()
                .max(Comparator.comparingLong(ModelSpend.Usage::outputTokens))
                .map(ModelSpend.Usage::model)
                .filter(name -> !name.isEmpty());
    }

    private TaskFailedException cannotStart(IOException cause) {
        return new TaskFailedException(Kind.NOT_SET_UP, description.title() + " cannot be started.", cause.toString());
    }
}
