package io.reviewloop.ui.cli;

import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.Problem;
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

    private final ReviewLoopCommand.ServiceLauncher launcher;
    private final ProcessContext processContext;

    ServeCommand(ReviewLoopCommand.ServiceLauncher launcher, ProcessContext processContext) {
        this.launcher = launcher;
        this.processContext = processContext;
    }

    @Override
    public Integer call() {
        var arguments = CommandArguments.of(words);
        Optional<String> usageError = arguments.validateSettings();
        if (usageError.isPresent()) {
            TerminalPrinter.plain(processContext.err()).line(usageError.get());
            return ExitCode.USAGE;
        }
        Optional<LoopService> loops = launcher.start(arguments.settings(), this::ask);
        loops.ifPresent(service -> arguments.operands().forEach(pullRequestText -> register(service, pullRequestText)));
        return loops.isPresent() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Any answer other than yes counts as no. */
    private Optional<Boolean> ask(String question) {
        if (!processContext.interactive()) {
            return Optional.empty();
        }
        processContext.out().print(question + " [y/N] ");
        processContext.out().flush();
        try {
            return Optional.ofNullable(processContext.in().readLine())
                    .map(answer -> answer.strip().matches("(?i)y|yes"));
        } catch (IOException noInput) {
            return Optional.empty();
        }
    }

    /** Only logs a failure, because the service must keep running for its other loops. */
    private static void register(LoopService loops, String pullRequestText) {
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        try {
            LoopView loop = loops.registerAtStart(pullRequestText);
            log.info("{} has the loop {} [{}] {}", loop.pullRequest(), loop.url(), loop.state(), loop.reason());
        } catch (Problem problem) {
            log.error("Not registered: {}", problem.getMessage());
        }
    }
}
