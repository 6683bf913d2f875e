package io.reviewloop.cli;

import io.reviewloop.facade.LoopService;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Starts the service, and registers the given pull requests.",
        customSynopsis = "reviewloop serve [PULL_REQUEST...] [--setting=value...]")
final class ServeCommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "PULL_REQUEST",
            description = "A pull request's URL, or owner/repo#12. Settings are listed in docs/settings.md.")
    private List<String> words = new ArrayList<>();

    private final ReviewLoopCommand.Launcher launcher;
    private final Shell shell;

    ServeCommand(ReviewLoopCommand.Launcher launcher, Shell shell) {
        this.launcher = launcher;
        this.shell = shell;
    }

    @Override
    public Integer call() {
        var arguments = Arguments.of(words);
        Optional<String> fault = arguments.faultInSettings();
        if (fault.isPresent()) {
            Screen.plain(shell.err()).line(fault.get());
            return ExitCode.USAGE;
        }
        Optional<LoopService> loops = launcher.start(arguments.settings(), this::ask);
        loops.ifPresent(service -> arguments.operands().forEach(pasted -> register(service, pasted)));
        return loops.isPresent() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Anything but yes is a no. */
    private Optional<Boolean> ask(String question) {
        if (!shell.interactive()) {
            return Optional.empty();
        }
        shell.out().print(question + " [y/N] ");
        shell.out().flush();
        try {
            return Optional.ofNullable(shell.in().readLine())
                    .map(answer -> answer.strip().matches("(?i)y|yes"));
        } catch (IOException noInput) {
            return Optional.empty();
        }
    }

    /** The service goes on whatever happens here, since it has other loops to look after. */
    private static void register(LoopService loops, String pasted) {
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        try {
            LoopView loop = loops.registerAtStart(pasted);
            log.info("{} has the loop {} [{}] {}", loop.pullRequest(), loop.url(), loop.state(), loop.reason());
        } catch (Problem problem) {
            log.error("Not registered: {}", problem.getMessage());
        }
    }
}
