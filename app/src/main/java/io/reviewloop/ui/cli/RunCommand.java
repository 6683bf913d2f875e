package io.reviewloop.ui.cli;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.service.ForegroundRun;
import io.reviewloop.loop.service.ForegroundRunStarter;
import io.reviewloop.platform.Lists;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Drives one pull request to its end in the foreground, with no service. Run again, it continues.",
        sortOptions = false,
        customSynopsis = "reviewloop run [PULL_REQUEST] [OPTION...] [--setting=value...]",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Converged, and nothing needs you",
            "1:An error",
            "2:Wrong arguments",
            "3:Converged, with findings that need you",
            "4:Handed off",
            "5:Ended in another way: stopped, paused, closed, or a dry run",
            "6:Still running at the timeout",
            "7:A round needs approval, and there is no terminal to ask in",
            "8:Another run or a service has the pull request"
        })
final class RunCommand extends SettingsCommand {

    @Parameters(
            arity = "0..1",
            paramLabel = "PULL_REQUEST",
            description = "A URL, or owner/repo#12. Default: the current branch's pull request.")
    private @Nullable String pullRequest;

    @Mixin
    private LoopOptions loopOptions = new LoopOptions();

    @Option(
            names = "--renew",
            description = "Renew max-rounds and the spend caps, and go on after a hand-off or a stop.")
    private boolean renew;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "End the run after this time, such as 30m or 2h. Default: no limit.")
    private @Nullable Duration timeout;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Option(
            names = "--github-actions",
            description =
                    "As a step of GitHub Actions: write its outputs and job summary, ignore the checks of its own workflow, and refuse a fork.")
    private boolean gitHubActions;

    @Override
    int run(List<String> settings) {
        long start = System.nanoTime();
        // A mistake should not have to wait for the service to start.
        CurrentBranch branch = pullRequest == null ? CurrentBranch.current(process) : null;
        return new TemporaryService(backend, process)
                .run(gitHubActions ? Lists.concat(settings, ownWorkflow()) : settings, service -> {
                    String name =
                            branch == null ? requireNonNull(pullRequest) : branch.findPullRequest(service.client());
                    RunResult result =
                            run(service, name, () -> timeout != null && WaitCommand.hasPassed(timeout, start));
                    if (json) {
                        out.json(result.toJson());
                    } else {
                        result.print(out);
                    }
                    if (gitHubActions) {
                        new GitHubActionsReport(process).write(result);
                    }
                    return result.exitStatus();
                });
    }

    private void warnAboutWorker(ServiceApiClient client) {
        if (process.interactive() && !json && loopOptions.requestsReviews()) {
            AddCommand.confirmIfNoModel(client, process, out);
        } else {
            LoopPrinter.printWarnings(err, client.get("/worker"));
        }
    }

    /** A job that waited for its own workflow as a check would wait until its timeout. */
    private List<String> ownWorkflow() {
        return List.of(
                "--reviewloop.github.own-workflow.name="
                        + process.variable("GITHUB_WORKFLOW").orElse(""),
                "--reviewloop.github.own-workflow.job="
                        + process.variable("GITHUB_JOB").orElse(""));
    }

    private RunResult run(TemporaryService.Connection service, String name, BooleanSupplier isTimedOut) {
        TemporaryDataFolder folder = service.folder();
        ForegroundRunStarter.Result start = service.runs()
                .start(
                        new ForegroundRunStarter.Request(
                                name,
                                loopOptions.toRequest(),
                                renew,
                                gitHubActions,
                                folder.id(),
                                folder.abandonedIds()),
                        () -> warnAboutWorker(service.client()));
        if (start instanceof ForegroundRunStarter.Result.Refused refused) {
            return RunResult.refused(refused.refusal(), refused.url());
        }
        ForegroundRun run = ((ForegroundRunStarter.Result.Started) start).run();
        try {
            return new RunFollower(
                            run,
                            service.client(),
                            process,
                            json ? err : out,
                            new ProgressPrinter(err),
                            loopOptions.follows(),
                            isTimedOut)
                    .follow();
        } finally {
            // After Ctrl-C, an interrupted thread could reach neither the database nor GitHub.
            if (Thread.interrupted()) {
                err.line("Ending the run. Run it again to continue.");
            }
            run.end().forEach(err::line);
        }
    }
}
