package io.reviewloop.ui.cli;

import io.reviewloop.access.NamedToken;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.Diagnosis;
import io.reviewloop.platform.ReleaseVersion;
import io.reviewloop.review.Effort;
import io.reviewloop.ui.doctor.DoctorRequest;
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
    public interface ServiceLauncher {
        /** {@code ask} asks the operator a yes-or-no question, and returns empty if there is no answer. */
        Optional<LoopService> start(List<String> settings, Function<String, Optional<Boolean>> ask);
    }

    /** Creates the judge that the service would use with these arguments. The judge may keep files in the folder. */
    public interface JudgeFactory {
        Worker open(List<String> settings, Path folder);
    }

    /**
     * Runs checks with these settings, and returns the configured data folder. The checks may keep files in
     * {@code scratch}.
     */
    public interface CheckRunner {
        Optional<Path> runChecks(
                List<String> settings, DoctorRequest doctorRequest, Path scratch, Consumer<Diagnosis> report)
                throws IOException;
    }

    private ReviewLoopCommand() {}

    public static CommandLine create(ServiceLauncher launcher, JudgeFactory judgeFactory, CheckRunner checkRunner) {
        return create(launcher, judgeFactory, checkRunner, ProcessContext.ofProcess());
    }

    public static CommandLine create(
            ServiceLauncher launcher,
            JudgeFactory judgeFactory,
            CheckRunner checkRunner,
            ProcessContext processContext) {
        return new CommandLine(new ReviewLoopCommand())
                .addSubcommand(acceptingSettings(new ServeCommand(launcher, processContext)))
                .addSubcommand(new DemoCommand(processContext))
                .addSubcommand(new AddCommand(processContext))
                .addSubcommand(new ListCommand(processContext))
                .addSubcommand(new StatusCommand(processContext))
                .addSubcommand(new LogsCommand(processContext))
                .addSubcommand(new WaitCommand(processContext))
                .addSubcommand(new LoopControlCommand.Pause(processContext))
                .addSubcommand(new LoopControlCommand.Resume(processContext))
                .addSubcommand(new LoopControlCommand.Stop(processContext))
                .addSubcommand(new ApproveCommand(processContext))
                .addSubcommand(new DecideCommand(processContext))
                .addSubcommand(acceptingSettings(new EvalCommand(judgeFactory, processContext)))
                .addSubcommand(new ExportCommand(processContext))
                .addSubcommand(acceptingSettings(new DoctorCommand(checkRunner, processContext)))
                .addSubcommand(acceptingSettings(new CheckCommand(checkRunner, processContext)))
                .addSubcommand(new McpCommand(processContext))
                .addSubcommand(PluginCommand.create(processContext))
                .addSubcommand(GuardCommand.create(processContext))
                .addSubcommand(AuditCommand.create(processContext))
                .addSubcommand(TokenCommand.create(processContext))
                .registerConverter(Mode.class, OptionConverters.forEnum(Mode.class))
                .registerConverter(Effort.class, OptionConverters.forEnum(Effort.class))
                .registerConverter(LoopState.class, OptionConverters.forEnum(LoopState.class))
                .registerConverter(DecideCommand.Choice.class, OptionConverters.forEnum(DecideCommand.Choice.class))
                .registerConverter(NamedToken.Scope.class, OptionConverters.forEnum(NamedToken.Scope.class))
                .registerConverter(Duration.class, OptionConverters::parseDuration)
                .setExpandAtFiles(false)
                .setOut(processContext.out())
                .setErr(processContext.err());
    }

    /**
     * Treats options that the command does not know as positional parameters, for {@link CommandArguments} to parse.
     */
    static CommandLine acceptingSettings(Callable<Integer> command) {
        return new CommandLine(command).setUnmatchedOptionsArePositionalParams(true);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ReviewLoop " + ReleaseVersion.version()};
        }
    }
}
