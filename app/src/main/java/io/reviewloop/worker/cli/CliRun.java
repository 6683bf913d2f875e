package io.reviewloop.worker.cli;

import io.reviewloop.github.PullRequest;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.VerifyTool;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a CLI is to do.
 *
 * @param edits whether it gets tools that change the files in {@code folder}
 * @param pullRequest null for a smoke run
 */
record CliRun(
        String prompt,
        CliRunner.Model model,
        Path folder,
        boolean edits,
        @Nullable PullRequest pullRequest,
        ModelSpend spend,
        @Nullable VerifyTool verifyTool) {
    static CliRun smokeRun(String prompt, CliRunner.Model model, Path folder, boolean edits) {
        return new CliRun(prompt, model, folder, edits, null, ModelSpend.UNCOUNTED, null);
    }
}
