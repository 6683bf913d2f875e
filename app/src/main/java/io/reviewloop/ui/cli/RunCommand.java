package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "run",
        description = "Drives one pull request to its end in the foreground, with no service.",
        sortOptions = false,
        customSynopsis = "reviewloop run [PULL_REQUEST] [OPTION...] [--setting=value...]")
final class RunCommand extends SettingsCommand {

    @Parameters(
            arity = "0..1",
            paramLabel = "PULL_REQUEST",
            description = "A URL, or owner/repo#12. Default: the current branch's pull request.")
    private @Nullable String pullRequest;

    @Mixin
    private LoopOptions loopOptions = new LoopOptions();

    @Override
    int run(List<String> settings) {
        return new TemporaryService(backend, process).run(settings, service -> follow(service.client()));
    }

    private int follow(ServiceApiClient client) {
        String name = pullRequest == null ? CurrentBranch.current(process).findPullRequest(client) : pullRequest;
        JsonNode loop = client.post("/loops", loopOptions.toJson().put("pullRequest", name));
        var progress = new ProgressPrinter(err);
        while (LoopExitStatus.of(loop).isEmpty()) {
            progress.printIfChanged(ProgressPrinter.describe(loop));
            if (LoopPrinter.awaitsApproval(loop)) {
                LoopPrinter.proposal(out, client.get(LoopCommand.path(loop) + "/proposal"));
                return LoopExitStatus.NEEDS_APPROVAL;
            }
            WaitCommand.sleep();
            loop = client.get(LoopCommand.path(loop));
        }
        out.block("", text(loop, "reason"));
        return LoopExitStatus.of(loop).getAsInt();
    }
}
