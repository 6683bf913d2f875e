package io.reviewloop.worker.copilot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.PullRequest;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.worker.TemporaryFolderCleaner;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerFailure.Kind;
import io.reviewloop.workspace.confinement.DelegatedCgroup;
import io.reviewloop.workspace.confinement.ProcessReport;
import io.reviewloop.workspace.confinement.ResourceLimits;
import io.reviewloop.workspace.confinement.ResourceWatchdog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs Copilot CLI once, with a temporary Copilot home, only the tools listed here, and a guard check before each tool
 * call.
 */
public final class CopilotCli {
    private static final Pattern VERSION = Pattern.compile("GitHub Copilot CLI (\\d[\\w.+-]*\\w)");
    /** The limit is high because events can contain whole files. */
    private static final int MAX_EVENT_BYTES = 8 * 1024 * 1024;

    private static final List<String> HEADLESS_FLAGS = List.of(
            "--output-format=json",
            "--stream=off",
            "--no-ask-user",
            "--no-auto-update",
            "--no-remote-export",
            "--disable-builtin-mcps",
            "--disallow-temp-dir",
            "--deny-tool=shell",
            // The CLI would read instructions from the pull request's head. The prompt includes those from the base
            // branch instead.
            "--no-custom-instructions");

    enum ToolAccess {
        READ("--available-tools=view,grep,glob", "--deny-tool=write"),
        /**
         * Some models edit only with {@code apply_patch}. In a worktree {@code .git} is a file, so both deny rules are
         * needed.
         */
        EDIT(
                "--available-tools=view,grep,glob,create,edit,apply_patch",
                "--allow-tool=write",
                "--deny-tool=write(.git)",
                "--deny-tool=write(.git/**)");

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> flags;

        ToolAccess(String... flags) {
            this.flags = List.of(flags);
        }
    }

    /** A model and its reasoning effort. The CLI uses its default for a null value. */
    public record Model(@Nullable String name, @Nullable String reasoning) {}

    public record Limits(
            Duration timeout,
            int maxTurns,
            Function<String, ResourceLimits> byRepository,
            @Nullable DelegatedCgroup cgroups) {
        ResourceWatchdog watchdogFor(@Nullable PullRequest pullRequest, List<Path> folders) {
            String repository = pullRequest == null ? "" : pullRequest.ref().repository();
            return new ResourceWatchdog(byRepository.apply(repository), cgroups, folders);
        }
    }

    /** The model's last message, and the tool calls that the guard denied. */
    public record Outcome(String answer, List<GuardDenial> denials) {}

    private final Path program;
    private final CopilotEnvironment environment;
    private final Limits limits;
    private final Path runsFolder;
    private final ToolCallGuard guard;

    /** Deletes {@code runsFolder}. Only this object uses it, so anything in it was left by a crash. */
    public CopilotCli(
            Path program, CopilotEnvironment environment, Limits limits, Path runsFolder, ToolCallGuard guard) {
        this.guard = guard;
        this.program = program;
        this.environment = environment;
        this.limits = limits;
        this.runsFolder = runsFolder;
        TemporaryFolderCleaner.deleteQuietly(runsFolder);
    }

    CopilotEnvironment environment() {
        return environment;
    }

    /** Returns the folder for temporary files of CLI runs. */
    Path runsFolder() {
        return runsFolder;
    }

    String version() throws TaskFailedException {
        try (CopilotHome home = CopilotHome.createIn(runsFolder)) {
            ChildProcess.Result result = childProcess(List.of("--no-auto-update", "--version"), home.path(), home)
                    .run(new byte[0]);
            Matcher version = VERSION.matcher(result.out().text());
            if (result.succeeded() && version.find()) {
                return version.group(1);
            }
            throw new TaskFailedException(
                    Kind.NOT_SET_UP,
                    "The program does not answer --version as GitHub Copilot CLI does. Check reviewloop.worker.copilot.program.",
                    redacted(result.out().text(), result.err().text()));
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
     * smoke test fail.
     */
    private static ToolCaller caller(Path folder, @Nullable PullRequest pullRequest) {
        return pullRequest == null
                ? new ToolCaller("smoke-run", folder.toString(), null, null)
                : new ToolCaller(
                        CopilotCliWorker.NAME,
                        folder.toString(),
                        pullRequest.ref().repository(),
                        pullRequest.id());
    }

    /** The CLI has no shell tool, so the guard does not need the current branch. */
    private ToolCallEnvironment toolCallEnvironment(Path folder) {
        return new ToolCallEnvironment(folder.toAbsolutePath(), environment.userHome(), any -> Optional.empty());
    }

    Outcome run(String prompt, ToolAccess access, Model model, Path folder, @Nullable PullRequest pullRequest)
            throws TaskFailedException {
        List<String> arguments = new ArrayList<>(HEADLESS_FLAGS);
        arguments.addAll(access.flags);
        Optional.ofNullable(model.name()).ifPresent(name -> arguments.add("--model=" + name));
        Optional.ofNullable(model.reasoning()).ifPresent(effort -> arguments.add("--reasoning-effort=" + effort));
        try (CopilotHome home = CopilotHome.createIn(runsFolder);
                var hook = new GuardHookServer(guard, caller(folder, pullRequest), toolCallEnvironment(folder))) {
            Optional<Path> loginHome = environment.homeWithLogin();
            if (loginHome.isPresent()) {
                home.copyLoginFrom(loginHome.get());
            }
            hook.installIn(home);
            var events = new CopilotEventReader(limits.maxTurns(), hook);
            ProcessReport report = limits.watchdogFor(pullRequest, List.of(folder, home.path()))
                    .run(
                            childProcess(arguments, folder, home),
                            List.of(),
                            (cli, mustEnd) -> cli.runWatched(prompt.getBytes(UTF_8), events::accept, mustEnd));
            if (report.exceededLimit() != null) {
                throw new TaskFailedException(report.exceededLimit());
            }
            String answer = answer(report.result(), events, access);
            hook.verifyTranscript(home);
            if (!hook.denials().stream().allMatch(events::wasDenialEnforced)) {
                throw new TaskFailedException(
                        "Copilot CLI did not keep to a refusal of the guard, so its work is not used.");
            }
            return new Outcome(answer, hook.denials());
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    private String answer(ChildProcess.Result result, CopilotEventReader events, ToolAccess access)
            throws TaskFailedException {
        WorkerFailure fault =
                events.failure().or(() -> findProcessFailure(result, events)).orElse(null);
        if (fault != null) {
            throw new TaskFailedException(
                    fault.kind(),
                    fault.reason(),
                    redacted(fault.output(), result.err().text()));
        }
        if (access == ToolAccess.READ && events.changedFiles()) {
            throw new TaskFailedException("Copilot CLI changed files, though it was given no tool for that.");
        }
        return environment.clean().redact(events.answer());
    }

    private ChildProcess childProcess(List<String> arguments, Path folder, CopilotHome home) {
        return new ChildProcess(
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList(),
                folder,
                GuardHookServer.withLoopbackAccess(environment.withHome(home.path())),
                limits.timeout(),
                MAX_EVENT_BYTES);
    }

    private Optional<WorkerFailure> findProcessFailure(ChildProcess.Result result, CopilotEventReader events) {
        if (result.succeeded()) {
            return Optional.empty();
        }
        if (result.timedOut()) {
            return fault(
                    Kind.UNUSABLE,
                    "Copilot CLI took longer than %s (reviewloop.worker.timeout)."
                            .formatted(TextFormat.duration(limits.timeout())));
        }
        String stderr = result.err().text();
        if (stderr.contains("No authentication information")) {
            return fault(Kind.NOT_SET_UP, "Copilot CLI is not signed in. " + CopilotEventReader.SIGN_IN_REMEDY);
        }
        if (stderr.contains("require an explicit model")) {
            return fault(Kind.NOT_SET_UP, "A provider of your own needs a model. Set reviewloop.worker.copilot.model.");
        }
        return fault(
                events.modelHasResponded() ? Kind.UNUSABLE : Kind.NOT_SET_UP,
                "Copilot CLI exited with code %d.".formatted(result.exitCode()));
    }

    private static Optional<WorkerFailure> fault(Kind kind, String reason) {
        return Optional.of(new WorkerFailure(kind, reason, ""));
    }

    private String redacted(String out, String err) {
        return environment.clean().redact(out + "\n" + err).strip();
    }

    private static TaskFailedException cannotStart(IOException cause) {
        return new TaskFailedException(Kind.NOT_SET_UP, "Copilot CLI cannot be started.", cause.toString());
    }
}
