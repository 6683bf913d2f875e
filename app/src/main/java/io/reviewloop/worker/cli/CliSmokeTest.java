package io.reviewloop.worker.cli;

import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.SmokeTask;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.cli.CliRunner.Model;
import java.util.List;
import java.util.stream.Stream;

/**
 * A small task with a known result. It verifies that the login, the flags, the events and the model's tools all work.
 */
public record CliSmokeTest(Model model, boolean edits) {
    /**
     * Returns one test for each distinct model. The fixer's test also reads a file, so it covers a judge that uses the
     * same model.
     */
    static List<CliSmokeTest> neededFor(CliWorker.Models models) {
        return Stream.of(models.fix(), models.triage(), models.recap(), models.secondOpinion())
                .distinct()
                .map(model -> new CliSmokeTest(model, model.equals(models.fix())))
                .toList();
    }

    /**
     * Runs the same task under a policy that denies the file. Fails unless the CLI asks the guard and obeys the denial.
     */
    public static void expectDenial(CliWorker worker) throws TaskFailedException {
        SmokeTask.inFolder(worker.cli().runsFolder(), (folder, word) -> {
            CliRunner.Outcome outcome = worker.cli()
                    .run(CliRun.smokeRun(
                            PromptRenderer.smokeTest(false), worker.models().triage(), folder, false));
            if (outcome.denials().isEmpty()) {
                throw new TaskFailedException("The guard was not asked about the file that it was to deny.");
            }
        });
    }

    void runOrThrow(CliRunner cli) throws TaskFailedException {
        SmokeTask.run(
                cli.runsFolder(),
                edits,
                (folder, prompt) -> WorkerAnswerParser.parseLastObject(
                        cli.run(CliRun.smokeRun(prompt, model, folder, edits)).answer()));
    }
}
