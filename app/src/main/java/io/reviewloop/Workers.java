package io.reviewloop;

import io.reviewloop.config.CopilotSettings;
import io.reviewloop.config.Settings;
import io.reviewloop.config.WorkerSettings;
import io.reviewloop.guard.Gatekeeper;
import io.reviewloop.model.GuardPolicy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.ResourceLimits;
import io.reviewloop.worker.CommandWorker;
import io.reviewloop.worker.CopilotCli;
import io.reviewloop.worker.CopilotCli.Model;
import io.reviewloop.worker.CopilotEnvironment;
import io.reviewloop.worker.CopilotWorker;
import io.reviewloop.worker.Qualification;
import io.reviewloop.worker.QualifiedWorker;
import io.reviewloop.worker.RulesWorker;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.CleanEnvironment;
import io.reviewloop.workspace.Machine;
import io.reviewloop.workspace.WorkerLauncher;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Picks the worker that the settings ask for. It starts no worker, so it never holds up a start. */
final class Workers {
    private Workers() {}

    /** The guard keeps no record of its calls. */
    static Worker withoutService(Settings settings, GuardPolicy policy, Machine machine) {
        Clock clock = Clock.systemUTC();
        return pick(settings, machine, clock, Gatekeeper.alone(policy, clock));
    }

    /** The worker keeps its files in the machine's data folder, which nobody else may use meanwhile. */
    static Worker pick(Settings all, Machine machine, Clock clock, Gatekeeper gatekeeper) {
        return pick(all, machine, clock, gatekeeper, UnaryOperator.identity());
    }

    /** {@code profileNames} leads from a repository's present name to the one that picks its verify profile. */
    static Worker pick(
            Settings all, Machine machine, Clock clock, Gatekeeper gatekeeper, UnaryOperator<String> profileNames) {
        WorkerSettings settings = all.worker();
        Function<String, ResourceLimits> limits = repository ->
                all.verify().policyFor(profileNames.apply(repository)).limits();
        if (settings.kind() == WorkerSettings.Kind.EXTERNAL) {
            throw Problem.invalid(
                    "The external worker's tasks are claimed from a running service. Here, choose another with --reviewloop.worker.kind.");
        }
        if (settings.usesCommand()) {
            return command(settings, machine, limits);
        }
        return settings.kind() == WorkerSettings.Kind.RULES
                ? new RulesWorker(
                        "To have findings judged and fixed, set reviewloop.worker.kind to auto, with Copilot CLI installed or reviewloop.worker.command set.")
                : copilot(settings, machine, limits, clock, gatekeeper);
    }

    private static Worker command(WorkerSettings settings, Machine machine, Function<String, ResourceLimits> limits) {
        List<String> passedOn = Stream.concat(Stream.of("COPILOT_GITHUB_TOKEN"), settings.env().stream())
                .toList();
        return new CommandWorker(
                settings.command(),
                settings.input() == WorkerSettings.Input.PROMPT,
                CleanEnvironment.of(machine.environment(), passedOn),
                settings.timeout(),
                new WorkerLauncher(machine, settings.policy(), limits));
    }

    private static Worker copilot(
            WorkerSettings settings,
            Machine machine,
            Function<String, ResourceLimits> limits,
            Clock clock,
            Gatekeeper gatekeeper) {
        Path folder = machine.dataFolder().resolve("copilot");
        boolean fallsBack = settings.kind() != WorkerSettings.Kind.COPILOT_CLI;
        CopilotSettings copilot = settings.copilot();
        CopilotEnvironment environment = CopilotEnvironment.of(machine.environment(), settings.env());
        Optional<Path> program = copilot.locate();
        Optional<String> obstacle = program.isPresent()
                ? environment.obstacle()
                : Optional.of(
                        "Copilot CLI was not found as \"%s\". Install it with `npm install -g @github/copilot` and run `copilot login`, or set reviewloop.worker.command to another coding agent."
                                .formatted(copilot.program()));
        if (obstacle.isPresent()) {
            if (!fallsBack) {
                throw Problem.invalid(obstacle.get());
            }
            return new RulesWorker(obstacle.get() + " Then start again.");
        }
        var worker = new CopilotWorker(
                new CopilotCli(
                        program.orElseThrow(),
                        environment,
                        new CopilotCli.Limits(settings.timeout(), copilot.maxTurns(), limits, machine.cgroups()),
                        folder.resolve("runs"),
                        gatekeeper),
                new CopilotWorker.Models(
                        model(copilot, copilot.triage()),
                        model(copilot, copilot.fix()),
                        model(copilot, copilot.recap())));
        return new QualifiedWorker(worker, new Qualification(worker, folder.resolve("qualified"), clock), fallsBack);
    }

    private static Model model(CopilotSettings settings, CopilotSettings.Choice task) {
        return new Model(
                settings.modelFor(task).orElse(null),
                settings.reasoningFor(task)
                        .map(effort -> effort.name().toLowerCase(Locale.ROOT))
                        .orElse(null));
    }
}
