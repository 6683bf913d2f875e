package io.reviewloop.ui.cli;

import io.reviewloop.access.NamedToken;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.ReleaseVersion;
import io.reviewloop.review.Effort;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.WorkerSettings;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The root command, which gives the others their process and backend. */
@Command(
        name = "reviewloop",
        description = "Has Copilot review a pull request until it converges, and answers its findings.",
        mixinStandardHelpOptions = true,
        versionProvider = ReviewLoopCommand.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            RunCommand.class,
            InitCommand.class,
            ServeCommand.class,
            DemoCommand.class,
            AddCommand.class,
            ListCommand.class,
            StatusCommand.class,
            LogsCommand.class,
            WaitCommand.class,
            LoopControlCommand.Pause.class,
            LoopControlCommand.Resume.class,
            LoopControlCommand.Stop.class,
            ApproveCommand.class,
            DecideCommand.class,
            RecapCommand.class,
            RevertCommand.class,
            PatchCommand.class,
            PrecedentCommand.class,
            EvalCommand.class,
            ExportCommand.class,
            DoctorCommand.class,
            CheckCommand.class,
            McpCommand.class,
            PluginCommand.class,
            GuardCommand.class,
            AuditCommand.class,
            TokenCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CompletionCommand.class
        })
public record ReviewLoopCommand(CommandBackend backend, ProcessContext process) {
    public int execute(String... arguments) {
        var commands = parserFor(arguments).registerConverter(Duration.class, OptionConverters::parseDuration);
        List.of(
                        Mode.class,
                        Effort.class,
                        LoopState.class,
                        DecideCommand.Choice.class,
                        Recap.Verdict.class,
                        CompletionCommand.Shell.class,
                        NamedToken.Scope.class,
                        WorkerSettings.Kind.class,
                        CredentialChoice.Credential.class)
                .forEach(type -> OptionConverters.registerEnum(commands, type));
        return commands.setExpandAtFiles(false)
                .setParameterExceptionHandler(new UsageErrorHandler())
                .setOut(process.out())
                .setErr(process.err())
                .execute(arguments);
    }

    /** Picocli takes a tenth of a second to read all commands, so a command that needs no other is read alone. */
    private CommandLine parserFor(String[] arguments) {
        Command root = ReviewLoopCommand.class.getAnnotation(Command.class);
        for (Class<?> command : root.subcommands()) {
            boolean standsAlone =
                    ClientCommand.class.isAssignableFrom(command) || SettingsCommand.class.isAssignableFrom(command);
            if (standsAlone
                    && arguments.length > 0
                    && command.getAnnotation(Command.class).name().equals(arguments[0])) {
                CommandSpec spec = CommandSpec.wrapWithoutInspection(this)
                        .name(root.name())
                        .versionProvider(new Version())
                        .mixinStandardHelpOptions(root.mixinStandardHelpOptions())
                        .scopeType(root.scope());
                return new CommandLine(spec).addSubcommand(command);
            }
        }
        return new CommandLine(this);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ReviewLoop " + ReleaseVersion.version()};
        }
    }
}
