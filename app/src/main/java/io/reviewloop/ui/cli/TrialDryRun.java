package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.platform.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The dry run of {@code init}. Its service is gone afterwards, so nothing that it prints refers to a loop or a link. */
record TrialDryRun(CommandBackend backend, ProcessContext process, TerminalPrinter out) {
    void run(String pullRequest, List<String> settings) {
        out.line("Starting a temporary service for the dry run.");
        try (var unused = new InterruptOnShutdown()) {
            Path folder = Files.createTempDirectory("reviewloop-dry-run");
            try {
                backend.withTrialService(
                        settings, folder, (dataFolder, token) -> follow(clientFor(dataFolder, token), pullRequest));
            } finally {
                FileSystemUtils.deleteRecursively(folder);
            }
        } catch (IOException e) {
            throw Problem.invalid(
                    "A temporary folder cannot be used (%s). Check TMPDIR and the free disk space.".formatted(e));
        }
    }

    /** The variables that name another service must not apply. */
    private ServiceApiClient clientFor(Path dataFolder, String token) {
        Map<String, String> variables = Map.of("REVIEWLOOP_API_TOKEN", token);
        return new ServiceApiClient(
                new ProcessContext(variables, process.folder(), process.in(), process.out(), process.err(), false),
                dataFolder);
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
