package io.reviewloop.doctor;

import io.reviewloop.model.Commands;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.LogExcerpt;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.repository.RepositoryConfiguration;
import io.reviewloop.workspace.BuildResult;
import io.reviewloop.workspace.BuildResult.CommandResult;
import io.reviewloop.workspace.BuildTarget;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Verifier;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Whether a repository's file can be read, and which commands would verify its fixes. */
public record RepositoryCheck(Verifier verifier, Mirror mirror, CommitId commit, BuildTarget target) {
    private static final String FILE = "repository file";
    private static final String VERIFY = "verify";
    private static final String RUN = "run";
    private static final int EXCERPT_LENGTH = 3000;

    /** Gives the rules, unless the file has a fault. */
    public Optional<RepositoryRules> examine(Consumer<Diagnosis> report) {
        Builds.Placement placement = verifier.builds().placementOf(target);
        RepositoryConfiguration configuration;
        try {
            configuration = RepositoryConfiguration.read(mirror, commit, placement.isConfined());
        } catch (Problem e) {
            report.accept(Diagnosis.failure(FILE, e));
            return Optional.empty();
        }
        report.accept(Diagnosis.ok(
                FILE,
                configuration.file() == null
                        ? "There is no .github/reviewloop.yml, so the defaults apply."
                        : configuration.file() + " is valid."));
        configuration
                .warnings(!placement.leavesToChecks())
                .forEach(warning -> report.accept(Diagnosis.from(FILE, Diagnosis.Level.WARNING, warning)));
        Commands commands = configuration.rules().commands();
        commands.format().forEach(command -> report.accept(Diagnosis.ok("format", describe(command))));
        commands.verify().forEach(command -> report.accept(Diagnosis.ok(VERIFY, describe(command))));
        if (placement.leavesToChecks()) {
            report.accept(Diagnosis.skipped(VERIFY, "No command would run here. " + placement.explanation()));
        }
        return Optional.of(configuration.rules());
    }

    private static String describe(ShellCommand command) {
        return "%s\n  %s%s, from %s. It covers %s."
                .formatted(
                        command.text(),
                        switch (command.role()) {
                            case SETUP -> "Setup";
                            case LINT -> "Lint";
                            case TEST -> "Test";
                            case FORMAT -> "Formatter";
                        },
                        command.workingDirectory().isEmpty() ? "" : " in " + command.workingDirectory(),
                        command.source(),
                        command.coverage().describe());
    }

    /** Runs the format commands and the verify commands, each set in a fresh copy, as a loop does. */
    public void run(RepositoryRules rules, Consumer<Diagnosis> report) {
        if (verifier.builds().placementOf(target).leavesToChecks()) {
            report.accept(
                    Diagnosis.failure(
                            RUN,
                            "The commands were not run, because they cannot be confined here.",
                            "Install bubblewrap and leave reviewloop.verify.mode at confined, or add --reviewloop.verify.mode=host to run them unconfined."));
            return;
        }
        var source = new Verifier.Source(mirror, target, commit, commit, rules);
        // A discovered formatter needs changed files, and its failure would be ignored.
        List<ShellCommand> formatters = rules.commands().format().stream()
                .filter(ShellCommand::comesFromRepositoryFile)
                .toList();
        for (List<ShellCommand> commands : List.of(formatters, rules.commands().verify())) {
            if (!commands.isEmpty()) {
                BuildResult build = verifier.build(source, commit, commit, commands);
                build.missingContent().forEach(sentence -> report.accept(Diagnosis.warning(RUN, sentence, "")));
                build.commands().stream().map(RepositoryCheck::diagnose).forEach(report);
            }
        }
    }

    private static Diagnosis diagnose(CommandResult result) {
        String command = Prose.clip(Prose.oneLine(result.command().label()), 200);
        return switch (result.status()) {
            case PASSED -> Diagnosis.ok(RUN, "`%s` passed.".formatted(command));
            case SKIPPED -> Diagnosis.skipped(RUN, "`%s`. %s".formatted(command, result.output()));
            case FAILED ->
                Diagnosis.failure(
                        RUN,
                        "`%s` failed.\n%s".formatted(command, LogExcerpt.of(result.output(), EXCERPT_LENGTH)),
                        result.missingTool()
                                .map("Install %s. Without it, the pull request's checks judge fixes."::formatted)
                                .orElse("Repair the build, or set `verify` in .github/reviewloop.yml."));
        };
    }
}
