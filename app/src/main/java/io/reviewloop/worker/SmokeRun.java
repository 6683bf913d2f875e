package io.reviewloop.worker;

import io.reviewloop.worker.CopilotCli.Access;
import io.reviewloop.worker.CopilotCli.Model;
import io.reviewloop.worker.Worker.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A task whose right outcome is known. It shows that the login, the flags, the events and the model's tools all work. */
public record SmokeRun(Model model, Access access) {
    /** One for each model. The fixer's run reads too, so it also stands for a judge with the same model. */
    static List<SmokeRun> neededFor(CopilotWorker.Models models) {
        return Stream.of(models.fix(), models.triage(), models.recap())
                .distinct()
                .map(model -> new SmokeRun(model, model.equals(models.fix()) ? Access.EDIT : Access.READ))
                .toList();
    }

    private interface Trial {
        void make(Path folder, String word) throws Failure, IOException;
    }

    /** The same task, under a policy that denies the file: the run fails unless the CLI asks, and keeps to the answer. */
    public static void expectDenial(CopilotWorker worker) throws Failure {
        inFolderWithWord(worker.cli(), (folder, word) -> {
            CopilotCli.Outcome outcome = worker.cli()
                    .run(Prompts.smoke(false), Access.READ, worker.models().triage(), folder, null);
            if (outcome.refusals().isEmpty()) {
                throw new Failure("The guard was not asked about the file that it was to deny.");
            }
        });
    }

    private static void inFolderWithWord(CopilotCli cli, Trial trial) throws Failure {
        String word = "word" + UUID.randomUUID().toString().substring(0, 8);
        Path folder = cli.runs().resolve("smoke-" + UUID.randomUUID());
        try {
            Files.writeString(Files.createDirectories(folder).resolve("word.txt"), word + "\n");
            trial.make(folder, word);
        } catch (IOException e) {
            throw new Failure("Its files cannot be written or read. Check the data folder and the free disk space.");
        } finally {
            Folders.discard(folder);
        }
    }

    void passWith(CopilotCli cli) throws Failure {
        inFolderWithWord(cli, (folder, word) -> {
            Path note = Files.writeString(folder.resolve("note.txt"), "The word is BLANK.\n");
            String answer = cli.run(Prompts.smoke(access == Access.EDIT), access, model, folder, null)
                    .answer();
            if (!AnswerReader.lastObjectIn(answer).path("word").toString().contains(word)) {
                throw new Failure("The model did not read a file when asked to. Choose one that can call tools.");
            }
            if (access == Access.EDIT
                    && !(Files.exists(note) && Files.readString(note).contains(word))) {
                throw new Failure("The model did not edit a file when asked to. Choose one that can call tools.");
            }
        });
    }
}
