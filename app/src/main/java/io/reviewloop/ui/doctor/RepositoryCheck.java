package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.BuildResult;
import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.build.BuildVerifier;
import io.reviewloop.workspace.build.LogExcerpt;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.repository.RepositoryConfigResult;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks that a repository's reviewloop.yml is valid, and lists the commands that would verify fixes. */
public record RepositoryCheck(BuildVerifier verifier, GitMirror mirror, CommitId commit, BuildTarget target) {
    private static final String FILE_CHECK = "repository file";
    private static final String VERIFY_CHECK = "verify";
    private static final String RUN_CHECK = "run";
    private static final int EXCERPT_LENGTH = 3000;

    /** Reports the results, and returns the repository's configuration unless its file is invalid. */
    public Optional<RepositorySettings> checkConfiguration(Consumer<DoctorResult> report) {
        BuildLauncher.Placement placement = verifier.buildLauncher().placementOf(target);
        RepositoryConfigResult configuration;
        try {
            configuration = RepositoryConfigResult.read(mirror, commit, placement.isConfined());
        } catch (Problem e) {
            report.accept(DoctorResult.failure(FILE_CHECK, e));
            return Optional.empty();
        }
        report.accept(DoctorResult.ok(
                FILE_CHECK,
                configuration.file() == null
                        ? "There is no .github/reviewloop.yml, so the defaults apply."
                        : configuration.file() + " is valid."));
        configuration
                .warnings(!placement.defersToChecks())
                .forEach(warning -> report.accept(DoctorResult.from(FILE_CHECK, DoctorResult.Level.WARNING, warning)));
        BuildCommands commands = configuration.rules().commands();
        commands.format().forEach(command -> report.accept(DoctorResult.ok("format", describe(command))));
        commands.verify().forEach(command -> report.accept(DoctorResult.ok(VERIFY_CHECK, describe(command))));
        if (placement.defersToChecks()) {
            report.accept(DoctorResult.skipped(VERIFY_CHECK, "No command would run here. " + placement.explanation()));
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
    public void runCommands(RepositorySettings rules, Consumer<DoctorResult> report) {
        if (verifier.buildLauncher().placementOf(target).defersToChecks()) {
            report.accept(
                    DoctorResult.failure(
                            RUN_CHECK,
                            "The commands were not run, because they cannot be confined here.",
                            "Install bubblewrap and leave reviewloop.verify.mode at confined, or add --reviewloop.verify.mode=host to run them unconfined."));
            return;
        }
        var source = new BuildVerifier.Source(mirror, target, commit, commit, rules);
        // A discovered formatter is not run: it needs changed files, and a loop would ignore its failure.
        List<ShellCommand> formatters = rules.commands().format().stream()
                .filter(ShellCommand::comesFromRepositoryFile)
                .toList();
        for (List<ShellCommand> commands : List.of(formatters, rules.commands().verify())) {
            if (!commands.isEmpty()) {
                BuildResult build = verifier.build(source, commit, commit, commands);
                build.missingContent()
                        .forEach(sentence -> report.accept(DoctorResult.warning(RUN_CHECK, sentence, "")));
                build.commands().stream().map(RepositoryCheck::diagnose).forEach(report);
            }
        }
    }

    private static DoctorResult diagnose(CommandResult result) {
        String command = TextFormat.truncate(TextFormat.oneLine(result.command().label()), 200);
        return switch (result.status()) {
            case PASSED -> DoctorResult.ok(RUN_CHECK, "`%s` passed.".formatted(command));
            case SKIPPED -> DoctorResult.skipped(RUN_CHECK, "`%s`. %s".formatted(command, result.output()));
            case FAILED ->
                DoctorResult.failure(
                        RUN_CHECK,
                        "`%s` failed.\n%s".formatted(command, LogExcerpt.of(result.output(), EXCERPT_LENGTH)),
                        result.missingTool()
                                .map("Install %s. Without it, the pull request's checks judge fixes."::formatted)
                                .orElse("Repair the build, or set `verify` in .github/reviewloop.yml."));
        };
    }
}
