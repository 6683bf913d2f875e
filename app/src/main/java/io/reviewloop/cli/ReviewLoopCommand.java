package io.reviewloop.cli;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.LoopService;
import java.util.List;
import java.util.Optional;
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
        Optional<LoopService> start(List<String> settings);
    }

    private ReviewLoopCommand() {}

    public static CommandLine with(Launcher launcher) {
        return new CommandLine(new ReviewLoopCommand())
                .addSubcommand(new ServeCommand(launcher))
                .setExpandAtFiles(false)
                .setUnmatchedOptionsArePositionalParams(true);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "ReviewLoop "
                        + requireNonNullElse(
                                ReviewLoopCommand.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
