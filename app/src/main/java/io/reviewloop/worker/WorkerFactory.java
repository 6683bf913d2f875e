package io.reviewloop.worker;

import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.platform.Problem;
import io.reviewloop.worker.cli.CliDescription;
import io.reviewloop.worker.cli.CliEnvironment;
import io.reviewloop.worker.cli.CliRunner;
import io.reviewloop.worker.cli.CliSettings;
import io.reviewloop.worker.cli.CliWorker;
import io.reviewloop.worker.cli.SmokeRunTracker;
import io.reviewloop.worker.cli.SmokeTestedCliWorker;
import io.reviewloop.worker.command.CommandWorker;
import io.reviewloop.worker.fallback.FallbackWorker;
import io.reviewloop.worker.model.ModelWorker;
import io.reviewloop.worker.rules.NoModelWorker;
import io.reviewloop.workspace.build.VerifySettings;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.confinement.ResourceLimits;
import io.reviewloop.workspace.confinement.WorkerLauncher;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Creates the worker that the settings ask for. It starts no process, so it never delays the service's startup. */
public final class WorkerFactory {
    private final WorkerSettings settings;
    private final HostMachine machine;
    private final Function<String, ResourceLimits> limits;
    private final Clock clock;
    private final ToolCallGuard guard;
    private final GuardPolicy policy;

    /** {@code profileNames} maps a repository's current name to the name that selects its verify profile. */
    WorkerFactory(
            WorkerSettings settings,
            VerifySettings verify,
            HostMachine machine,
            Clock clock,
            ToolCallGuard guard,
            GuardPolicy policy,
            UnaryOperator<String> profileNames) {
        this.settings = settings;
        this.machine = machine;
        this.limits =
                repository -> verify.policyFor(profileNames.apply(repository)).limits();
        this.clock = clock;
        this.guard = guard;
        this.policy = policy;
    }

    /**
     * Returns a factory for use without the service. The guard checks its workers' tool calls, but does not record
     * them. They keep their files in the machine's data folder, so the caller must have exclusive use of that folder.
     */
    public static WorkerFactory standalone(
            WorkerSettings settings, VerifySettings verify, GuardPolicy policy, HostMachine machine, Clock clock) {
        return new WorkerFactory(
                settings,
                verify,
                machine,
                clock,
                ToolCallGuard.standalone(policy, clock),
                policy,
                UnaryOperator.identity());
    }

    /** Creates the worker that the settings ask for, with its fallbacks. */
    public Worker create() {
        Worker first = create(settings.effectiveKind());
        return settings.fallback().isEmpty()
                ? first
                : new FallbackWorker(
                        first, settings.fallback().stream().map(this::create).toList(), clock);
    }

    /** Creates the worker of one kind. Throws a {@link Problem} if it is not set up. */
    public Worker create(WorkerSettings.Kind kind) {
        return switch (kind) {
            case MODEL -> new ModelWorker(settings.model(), settings.timeout(), machine, clock, guard, policy);
            case COMMAND -> command();
            case COPILOT_CLI, CLAUDE_CODE, CODEX -> cli(kind, false);
            case AUTO, CODING_AGENT -> cli(WorkerSettings.Kind.COPILOT_CLI, true);
            case RULES ->
                new NoModelWorker(
                        "To have findings judged and fixed, run `reviewloop init`, or choose another reviewloop.worker.kind.");
            case EXTERNAL ->
                throw Problem.invalid(
                        "The external worker's tasks are claimed from a running service. Here, choose another with --reviewloop.worker.kind.");
        };
    }

    private Worker command() {
        List<String> inheritedVariables = Stream.concat(Stream.of("COPILOT_GITHUB_TOKEN"), settings.env().stream())
                .toList();
        return new CommandWorker(
                settings.command(),
                settings.input() == WorkerSettings.Input.PROMPT,
                CleanEnvironment.of(machine.environment(), inheritedVariables),
                settings.timeout(),
                new WorkerLauncher(machine, settings.policy(), limits));
    }

    private Worker cli(WorkerSettings.Kind kind, boolean fallsBackToRules) {
        CliDescription description = CliDescription.of(kind);
        CliSettings cli = settings.cli(kind);
        CliEnvironment environment = CliEnvironment.of(description, machine.environment(), settings.env());
        Optional<Path> program = cli.findProgram();
        Optional<String> unavailableReason = program.isPresent()
                ? environment.findSetupProblem()
                : Optional.of(
                        "%s was not found as \"%s\". Install it with `npm install -g %s` and sign in, or set reviewloop.worker.model.name to use an API key, or reviewloop.worker.kind for another coding agent."
                                .formatted(description.title(), cli.program(), description.npmPackage()));
        if (unavailableReason.isPresent()) {
            if (!fallsBackToRules) {
                throw Problem.invalid(unavailableReason.get());
            }
            return new NoModelWorker(
                    unavailableReason.get() + " `reviewloop init` guides you through this. Then start again.");
        }
        Path folder = machine.dataFolder().resolve(description.settings());
        var worker = new CliWorker(
                new CliRunner(
                        program.orElseThrow(),
                        environment,
                        new CliRunner.Limits(settings.timeout(), cli.maxTurns()),
                        description.confined()
                                ? new WorkerLauncher(machine, settings.policy(), limits)
                                : WorkerLauncher.unconfined(machine, limits),
                        folder.resolve("runs"),
                        guard),
                cli.models());
        return new SmokeTestedCliWorker(
                worker, new SmokeRunTracker(worker, folder.resolve("qualified"), clock), fallsBackToRules);
    }
}
