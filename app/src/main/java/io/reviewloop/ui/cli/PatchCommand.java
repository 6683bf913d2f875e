package io.reviewloop.ui.cli;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.workspace.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Writes to a file, because git needs a patch's exact bytes, and a terminal must not get its control characters. */
@Command(
        name = "patch",
        description = "Saves the verified fixes that could not be pushed, or the commits of some rounds, as a patch.")
final class PatchCommand extends LoopCommand {
    @Option(
            names = "--rounds",
            split = ",",
            paramLabel = "ROUND",
            description = "Save the commits of these rounds, such as 3,4.")
    private List<Integer> rounds = new ArrayList<>();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "The file to write or replace. Default: loop-ID.patch, which must not exist.")
    private @Nullable String output;

    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        String query =
                rounds.isEmpty() ? "" : rounds.stream().map(String::valueOf).collect(joining(",", "?rounds=", ""));
        byte[] patch = client.getBytes(path(loop) + "/patch" + query);
        String name = output == null ? "loop-%s.patch".formatted(loop.path("id").asLong()) : output;
        Path file = process.path(name);
        try {
            Files.write(output == null ? Files.createFile(file) : file, patch);
        } catch (IOException e) {
            throw Problem.invalid(
                    "%s cannot be written (%s). Name a file with --output.".formatted(file, IoErrorText.of(e, file)));
        }
        return print(
                JsonTrees.object().put("file", file.toString()),
                () -> out.line("Saved the patch. Apply it with: git %s %s"
                        .formatted(rounds.isEmpty() ? "apply" : "am", ShellWords.quoteIfNeeded(file.toString()))));
    }
}
