package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Writes a run's result into the files from which GitHub Actions takes a step's outputs and its job summary. */
record GitHubActionsReport(ProcessContext process) {

    private static final int MAX_FINDINGS = 100;

    void write(RunResult result) {
        append("GITHUB_OUTPUT", outputs(result));
        append("GITHUB_STEP_SUMMARY", summary(result));
    }

    /** Only words and numbers of our own. Text from the pull request could add an output, or reach a later step's shell. */
    static String outputs(RunResult result) {
        JsonNode loop = result.loop();
        return """
                outcome=%s
                cause=%s
                round=%s
                needs-you=%s
                """.formatted(result.outcome(), text(loop, "cause"), text(loop, "round"), text(loop, "needsYou"));
    }

    static String summary(RunResult result) {
        JsonNode loop = result.loop();
        List<String> blocks = new ArrayList<>();
        blocks.add("### ReviewLoop: " + result.outcome().replace('-', ' ')
                + (loop.isObject() ? " at round " + text(loop, "round") : ""));
        blocks.add(MarkdownSanitizer.text(result.reason(), 2000));
        blocks.add(MarkdownSanitizer.text(LoopPrinter.describeSpend(loop), 500));
        loop.path("warnings")
                .forEach(warning -> blocks.add("Note: " + MarkdownSanitizer.text(warning.asString(""), 1000)));
        if (!result.findingsNeedingPerson().isEmpty()) {
            blocks.add("#### Needs you");
            blocks.add(result.findingsNeedingPerson().stream()
                    .limit(MAX_FINDINGS)
                    .map(finding -> "- %s: %s ([view](%s))"
                            .formatted(
                                    MarkdownSanitizer.code(LoopPrinter.location(finding)),
                                    MarkdownSanitizer.text(text(finding, "body"), 300),
                                    text(finding, "url")))
                    .collect(Collectors.joining("\n")));
        }
        if (result.proposal().isObject()) {
            blocks.add("The job's log has the proposal.");
        }
        return blocks.stream().filter(block -> !block.isEmpty()).collect(Collectors.joining("\n\n", "", "\n"));
    }

    private void append(String variable, String text) {
        process.variable(variable).map(process::path).ifPresent(file -> {
            try {
                Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw Problem.invalid(
                        "The file that %s names cannot be written (%s).".formatted(variable, IoErrorText.of(e, file)));
            }
        });
    }
}
