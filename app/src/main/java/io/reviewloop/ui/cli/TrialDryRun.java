package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.platform.Problem;
import java.util.List;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;

/** The dry run of {@code init}. Its service is gone afterwards, so nothing that it prints refers to a loop or a link. */
record TrialDryRun(CommandBackend backend, ProcessContext process, TerminalPrinter out) {
    void run(String pullRequest, List<String> settings) {
        out.line("Starting a temporary service for the dry run.");
        new TemporaryService(backend, process).run(settings, service -> {
            follow(service.client(), pullRequest);
            return ExitCode.OK;
        });
    }

    private void follow(ServiceApiClient client, String pullRequest) {
        JsonNode loop = client.post(
                "/loops", JsonTrees.object().put("pullRequest", pullRequest).put("mode", "DRY_RUN"));
        String path = LoopCommand.path(loop);
        String printed = "";
        // A blocked loop could wait for hours, so that ends the dry run too.
        while (text(loop, "state").equals("ACTIVE")) {
            if (!text(loop, "reason").equals(printed)) {
                printed = text(loop, "reason");
                out.block("  ", printed);
            }
            WaitCommand.sleep();
            loop = client.get(path);
        }
        LoopPrinter.printWarnings(out, loop);
        if (!text(loop, "cause").equals("dry_run_over")) {
            throw Problem.invalid("The settings are saved, but the dry run did not finish. " + text(loop, "reason"));
        }
        if (loop.hasNonNull("proposalId")) {
            LoopPrinter.proposal(out, client.get(path + "/proposal"));
        }
        out.line(text(loop, "reason"));
    }
}
