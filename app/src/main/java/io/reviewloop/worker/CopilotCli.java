package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.guard.Gatekeeper;
import io.reviewloop.guard.HookPayload;
import io.reviewloop.guard.Site;
import io.reviewloop.model.Caller;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.ResourceLimits;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.model.WorkerFailure.Kind;
import io.reviewloop.worker.Worker.Failure;
import io.reviewloop.workspace.Cgroups;
import io.reviewloop.workspace.Program;
import io.reviewloop.workspace.RunReport;
import io.reviewloop.workspace.Watchdog;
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

/** Runs Copilot CLI once, with a home of its own, only the tools that are named here, and the guard before each call. */
public final class CopilotCli {
    private static final Pattern VERSION = Pattern.compile("GitHub Copilot CLI (\\d[\\w.+-]*\\w)");
    /** Events carry whole files. */
    private static final int LONGEST_EVENT = 8 * 1024 * 1024;

    private static final List<String> HEADLESS = List.of(
            "--output-format=json",
            "--stream=off",
            "--no-ask-user",
            "--no-auto-update",
            "--no-remote-export",
            "--disable-builtin-mcps",
            "--disallow-temp-dir",
            "--deny-tool=shell",
            // It would read them from the pull request's head. The prompt has those of the base branch.
            "--no-custom-instructions");

    enum Access {
        READ("--available-tools=view,grep,glob", "--deny-tool=write"),
        /** Some models edit with {@code apply_patch} alone. In a worktree {@code .git} is a file, so it takes both rules. */
        EDIT(
                "--available-tools=view,grep,glob,create,edit,apply_patch",
                "--allow-tool=write",
                "--deny-tool=write(.git)",
                "--deny-tool=write(.git/**)");

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> flags;

        Access(String... flags) {
            this.flags = List.of(flags);
        }
    }

    /** What is null is left to the CLI. */
    public record Model(@Nullable String name, @Nullable String reasoning) {}

    public record Limits(
            Duration timeout,
            int maxTurns,
            Function<String, ResourceLimits> byRepository,
            @Nullable Cgroups cgroups) {
        Watchdog watchdogFor(@Nullable PullRequest pullRequest, List<Path> folders) {
            String repository = pullRequest == null ? "" : pullRequest.ref().repository();
            return new Watchdog(byRepository.apply(repository), cgroups, folders);
        }
    }

    /** The model's last message, and the calls that the guard kept from running. */
    public record Outcome(String answer, List<Refusal> refusals) {}

    private final Path program;
    private final CopilotEnvironment environment;
    private final Limits limits;
    private final Path runs;
    private final Gatekeeper gatekeeper;

    /** {@code runs} is this object's alone, so whatever is in there was left by a crash. */
    public CopilotCli(Path program, CopilotEnvironment environment, Limits limits, Path runs, Gatekeeper gatekeeper) {
        this.gatekeeper = gatekeeper;
        this.program = program;
        this.environment = environment;
        this.limits = limits;
        this.runs = runs;
        Folders.discard(runs);
    }

    CopilotEnvironment environment() {
        return environment;
    }

    /** Where a run's throw-away files may go. */
    Path runs() {
        return runs;
    }

    String version() throws Failure {
        try (CopilotHome home = CopilotHome.in(runs)) {
            Program.Result result = program(List.of("--no-auto-update", "--version"), home.path(), home)
                    .run(new byte[0]);
            Matcher version = VERSION.matcher(result.out().text());
            if (result.succeeded() && version.find()) {
                return version.group(1);
            }
            throw new Failure(
                    Kind.NOT_SET_UP,
                    "The program does not answer --version as GitHub Copilot CLI does. Check reviewloop.worker.copilot.program.",
                    redacted(result.out().text(), result.err().text()));
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    /** Asks the guard about an edit that we would make on the model's word. */
    Optional<Refusal> check(String patch, Path folder, PullRequest pullRequest) {
        var payload = new HookPayload("apply_patch", JsonMapper.shared().stringNode(patch), "");
        return gatekeeper.check(caller(folder, pullRequest), payload.inspect(site(folder)));
    }

    /** A run for no pull request goes by another name, so that the worker's quarantine does not fail its qualification. */
    private static Caller caller(Path folder, @Nullable PullRequest pullRequest) {
        return pullRequest == null
                ? new Caller("smoke-run", folder.toString(), null, null)
                : new Caller(
                        CopilotWorker.NAME, folder.toString(), pullRequest.ref().repository(), pullRequest.id());
    }

    /** It has no shell, and so no use for the branch. */
    private Site site(Path folder) {
        return new Site(folder.toAbsolutePath(), environment.userHome(), any -> Optional.empty());
    }

    Outcome run(String prompt, Access access, Model model, Path folder, @Nullable PullRequest pullRequest)
            throws Failure {
        List<String> arguments = new ArrayList<>(HEADLESS);
        arguments.addAll(access.flags);
        Optional.ofNullable(model.name()).ifPresent(name -> arguments.add("--model=" + name));
        Optional.ofNullable(model.reasoning()).ifPresent(effort -> arguments.add("--reasoning-effort=" + effort));
        try (CopilotHome home = CopilotHome.in(runs);
                var hook = new GuardHook(gatekeeper, caller(folder, pullRequest), site(folder))) {
            Optional<Path> usersHome = environment.homeWithLogin();
            if (usersHome.isPresent()) {
                home.copyLoginFrom(usersHome.get());
            }
            hook.installIn(home);
            var events = new CopilotEvents(limits.maxTurns(), hook);
            RunReport report = limits.watchdogFor(pullRequest, List.of(folder, home.path()))
                    .run(
                            program(arguments, folder, home),
                            List.of(),
                            (cli, mustEnd) -> cli.runWatched(prompt.getBytes(UTF_8), events::accept, mustEnd));
            if (report.exceededLimit() != null) {
                throw new Failure(report.exceededLimit());
            }
            String answer = answer(report.result(), events, access);
            hook.confirm(home);
            if (!hook.refusals().stream().allMatch(events::obeyed)) {
                throw new Failure("Copilot CLI did not keep to a refusal of the guard, so its work is not used.");
            }
            return new Outcome(answer, hook.refusals());
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    private String answer(Program.Result result, CopilotEvents events, Access access) throws Failure {
        WorkerFailure fault = events.fault().or(() -> faultIn(result, events)).orElse(null);
        if (fault != null) {
            throw new Failure(
                    fault.kind(),
                    fault.reason(),
                    redacted(fault.output(), result.err().text()));
        }
        if (access == Access.READ && events.changedFiles()) {
            throw new Failure("Copilot CLI changed files, though it was given no tool for that.");
        }
        return environment.clean().redact(events.answer());
    }

    private Program program(List<String> arguments, Path folder, CopilotHome home) {
        return new Program(
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList(),
                folder,
                GuardHook.reachable(environment.withHome(home.path())),
                limits.timeout(),
                LONGEST_EVENT);
    }

    private Optional<WorkerFailure> faultIn(Program.Result result, CopilotEvents events) {
        if (result.succeeded()) {
            return Optional.empty();
        }
        if (result.timedOut()) {
            return fault(
                    Kind.UNUSABLE,
                    "Copilot CLI took longer than %s (reviewloop.worker.timeout)."
                            .formatted(Prose.duration(limits.timeout())));
        }
        String said = result.err().text();
        if (said.contains("No authentication information")) {
            return fault(Kind.NOT_SET_UP, "Copilot CLI is not signed in. " + CopilotEvents.SIGN_IN);
        }
        if (said.contains("require an explicit model")) {
            return fault(Kind.NOT_SET_UP, "A provider of your own needs a model. Set reviewloop.worker.copilot.model.");
        }
        return fault(
                events.modelHasSpoken() ? Kind.UNUSABLE : Kind.NOT_SET_UP,
                "Copilot CLI exited with code %d.".formatted(result.exitCode()));
    }

    private static Optional<WorkerFailure> fault(Kind kind, String reason) {
        return Optional.of(new WorkerFailure(kind, reason, ""));
    }

    private String redacted(String out, String err) {
        return environment.clean().redact(out + "\n" + err).strip();
    }

    private static Failure cannotStart(IOException cause) {
        return new Failure(Kind.NOT_SET_UP, "Copilot CLI cannot be started.", cause.toString());
    }
}
