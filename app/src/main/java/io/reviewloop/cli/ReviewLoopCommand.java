package io.reviewloop.cli;

import io.reviewloop.doctor.Examination;
import io.reviewloop.facade.LoopService;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Effort;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Release;
import io.reviewloop.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "reviewloop",
        description = "Has Copilot review a pull request until it converges, and answers its findings.",
        mixinStandardHelpOptions = true,
        versionProvider = ReviewLoopCommand.Version.class,
        scope = CommandLine.ScopeType.INHERIT)
public final class ReviewLoopCommand {
    /** Starts the service with these {@code --setting=value} arguments, and returns once it is ready. */
    public interface Launcher {
        /** {@code ask} puts a question to the operator, and gives empty if nobody answers yes or no. */
        Optional<LoopService> start(List<String> settings, Function<String, Optional<Boolean>> ask);
    }

    /** Makes the judge that the service would have with these arguments. It may keep files in the folder. */
    public interface Judges {
        Worker open(List<String> settings, Path folder);
    }

    /** Runs checks with these settings, and gives their data folder. It may keep files in {@code scratch}. */
    public interface Examiner {
        Optional<Path> examine(List<String> settings, Examination examination, Path scratch, Consumer<Diagnosis> report)
                throws IOException;
    }

    private ReviewLoopCommand() {}

    public static CommandLine with(Launcher launcher, Judges judges, Examiner examiner) {
        return with(launcher, judges, examiner, Shell.ofProcess());
    }

    public static CommandLine with(Launcher launcher, Judges judges, Examiner examiner, Shell shell) {
        return new CommandLine(new ReviewLoopCommand())
                .addSubcommand(takingSettings(new ServeCommand(launcher, shell)))
                .addSubcommand(new DemoCommand(shell))
                .addSubcommand(new AddCommand(shell))
                .addSubcommand(new ListCommand(shell))
                .addSubcommand(new StatusCommand(shell))
                .addSubcommand(new LogsCommand(shell))
                .addSubcommand(new WaitCommand(shell))
                .addSubcommand(new ControlCommand.Pause(shell))
                .addSubcommand(new ControlCommand.Resume(shell))
                .addSubcommand(new ControlCommand.Stop(shell))
                .addSubcommand(new ApproveCommand(shell))
                .addSubcommand(new DecideCommand(shell))
                .addSubcommand(takingSettings(new EvalCommand(judges, shell)))
                .addSubcommand(new ExportCommand(shell))
                .addSubcommand(takingSettings(new DoctorCommand(examiner, shell)))
                .addSubcommand(takingSettings(new CheckCommand(examiner, shell)))
                .addSubcommand(new McpCommand(shell))
                .addSubcommand(PluginCommand.with(shell))
                .addSubcommand(GuardCommand.with(shell))
                .addSubcommand(AuditCommand.with(shell))
                .addSubcommand(TokenCommand.with(shell))
                .registerConverter(Mode.class, Converters.choice(Mode.class))
                .registerConverter(Effort.class, Converters.choice(Effort.class))
                .registerConverter(LoopState.class, Converters.choice(LoopState.class))
                .registerConverter(DecideCommand.Choice.class, Converters.choice(DecideCommand.Choice.class))
                .registerConverter(NamedToken.Scope.class, Converters.choice(NamedToken.Scope.class))
                .registerConverter(Duration.class, Converters::duration)
                .setExpandAtFiles(false)
                .setOut(shell.out())
                .setErr(shell.err());
    }

    /** Options that the command does not know are left for {@link Arguments}. */
    static CommandLine takingSettings(Callable<Integer> command) {
        return new CommandLine(command).setUnmatchedOptionsArePositionalParams(true);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ReviewLoop " + Release.version()};
        }
    }
}
