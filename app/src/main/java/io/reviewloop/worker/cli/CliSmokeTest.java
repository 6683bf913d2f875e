package io.reviewloop.worker.cli;

import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.SmokeTask;
import io.reviewloop.worker.TemporaryFolderCleaner;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.cli.CliRunner.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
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
        return Stream.of(models.fix(), models.triage(), models.recap())
                .distinct()
                .map(model -> new CliSmokeTest(model, model.equals(models.fix())))
                .toList();
    }

    private interface TestBody {
        void execute(Path folder, String word) throws TaskFailedException, IOException;
    }

    /**
     * Runs the same task under a policy that denies the file. Fails unless the CLI asks the guard and obeys the denial.
     */
    public static void expectDenial(CliWorker worker) throws TaskFailedException {
        withTestFolder(worker.cli(), (folder, word) -> {
            CliRunner.Outcome outcome = worker.cli()
                    .run(CliRun.smokeRun(
                            PromptRenderer.smokeTest(false), worker.models().triage(), folder, false));
            if (outcome.denials().isEmpty()) {
                throw new TaskFailedException("The guard was not asked about the file that it was to deny.");
            }
        });
    }

    private static void withTestFolder(CliRunner cli, TestBody testBody) throws TaskFailedException {
        String word = "word" + UUID.randomUUID().toString().substring(0, 8);
        Path folder = cli.runsFolder().resolve("smoke-" + UUID.randomUUID());
        try {
            Files.writeString(Files.createDirectories(folder).resolve("word.txt"), word + "\n");
            testBody.execute(folder, word);
        } catch (IOException e) {
            throw new TaskFailedException(
                    "Its files cannot be written or read. Check the data folder and the free disk space.");
        } finally {
            TemporaryFolderCleaner.deleteQuietly(folder);
        }
    }

    void runOrThrow(CliRunner cli) throws TaskFailedException {
        SmokeTask.run(
                cli.runsFolder(),
                edits,
                (folder, prompt) -> WorkerAnswerParser.parseLastObject(
                        cli.run(CliRun.smokeRun(prompt, model, folder, edits)).answer()));
    }
}
