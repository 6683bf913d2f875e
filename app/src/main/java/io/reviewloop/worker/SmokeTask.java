package io.reviewloop.worker;

import io.reviewloop.worker.Worker.TaskFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** A small task with a known result, which shows whether a model can be reached and can use its tools. */
public final class SmokeTask {
    /** Gives the prompt to a model that works in the folder, and returns its answer. */
    public interface Runner {
        JsonNode run(Path folder, String prompt) throws TaskFailedException;
    }

    /** Works in a folder whose {@code word.txt} holds the word. */
    public interface Check {
        void run(Path folder, String word) throws TaskFailedException, IOException;
    }

    private SmokeTask() {}

    public static void run(Path parent, boolean edits, Runner runner) throws TaskFailedException {
        inFolder(parent, (folder, word) -> {
            Path note = Files.writeString(folder.resolve("note.txt"), "The word is BLANK.\n");
            if (!runner.run(folder, PromptRenderer.smokeTest(edits))
                    .path("word")
                    .toString()
                    .contains(word)) {
                throw new TaskFailedException(
                        "The model did not read a file when asked to. Choose one that can call tools.");
            }
            if (edits && !(Files.exists(note) && Files.readString(note).contains(word))) {
                throw new TaskFailedException(
                        "The model did not edit a file when asked to. Choose one that can call tools.");
            }
        });
    }

    /** Runs the check in a new folder below {@code parent}, and deletes it afterwards. */
    public static void inFolder(Path parent, Check check) throws TaskFailedException {
        String word = "word" + UUID.randomUUID().toString().substring(0, 8);
        Path folder = parent.resolve("smoke-" + UUID.randomUUID());
        try {
            Files.writeString(Files.createDirectories(folder).resolve("word.txt"), word + "\n");
            check.run(folder, word);
        } catch (IOException e) {
            throw new TaskFailedException(
                    "Its files cannot be written or read. Check the data folder and the free disk space.");
        } finally {
            TemporaryFolderCleaner.deleteQuietly(folder);
        }
    }
}
