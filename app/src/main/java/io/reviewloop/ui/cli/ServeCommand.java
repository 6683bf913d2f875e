package io.reviewloop.ui.cli;

import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.service.LoopService;
import io.reviewloop.platform.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Starts the service, and registers the given pull requests.",
        customSynopsis = "reviewloop serve [PULL_REQUEST...] [--setting=value...]")
final class ServeCommand extends SettingsCommand {
    @Parameters(
            paramLabel = "PULL_REQUEST",
            description = "A pull request's URL, or owner/repo#12. Settings are listed in docs/settings.md.")
    private List<String> pullRequests = new ArrayList<>();

    @Override
    int run(List<String> settings) {
        Optional<LoopService> loops = backend.serve(settings, this::ask);
        loops.ifPresent(service -> pullRequests.forEach(pullRequest -> register(service, pullRequest)));
        return loops.isPresent() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private Optional<Boolean> ask(String question) {
        if (!process.interactive()) {
            return Optional.empty();
        }
        process.out().print(question + " [y/N] ");
        process.out().flush();
        return process.readYesOrNo();
    }

    /** Only logs a failure, because the service must keep running for its other loops. */
    private static void register(LoopService loops, String pullRequest) {
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        try {
            LoopView loop = loops.registerAtStart(pullRequest);
            log.info("{} has the loop {} [{}] {}", loop.pullRequest(), loop.url(), loop.state(), loop.reason());
        } catch (Problem problem) {
            log.error("Not registered: {}", problem.getMessage());
        }
    }
}
