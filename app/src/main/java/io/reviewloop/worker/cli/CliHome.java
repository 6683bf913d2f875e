package io.reviewloop.worker.cli;

import io.reviewloop.worker.TemporaryFolderCleaner;
import io.reviewloop.worker.WorkerAnswerParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The temporary home of one run of a CLI. It gets only the user's login, and none of their trusted folders, hooks,
 * plugins, MCP servers or settings. The CLI writes its transcript there, and the folder is deleted when the run ends.
 */
record CliHome(Path path) implements AutoCloseable {
    static CliHome createIn(Path folder) throws IOException {
        // A temporary directory is accessible only to the current user.
        return new CliHome(Files.createTempDirectory(Files.createDirectories(folder), "home-"));
    }

    void write(String name, String content) throws IOException {
        Path file = path.resolve(name);
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.writeString(file, content);
    }

    /** Returns the events of one type from the JSON Lines files below {@code folder}. */
    List<JsonNode> transcriptEvents(String folder, String type) throws IOException {
        List<JsonNode> events = new ArrayList<>();
        if (!Files.isDirectory(path.resolve(folder))) {
            return events;
        }
        try (Stream<Path> files = Files.find(
                path.resolve(folder),
                4,
                (file, attributes) ->
                        attributes.isRegularFile() && file.toString().endsWith(".jsonl"))) {
            for (Path transcript : files.toList()) {
                // This encoding accepts any bytes, also those of a line that was cut off.
                // Unlike Files.lines, a reader also works on a thread that a pause has interrupted.
                try (BufferedReader reader = Files.newBufferedReader(transcript, StandardCharsets.ISO_8859_1)) {
                    reader.lines()
                            .filter(line -> line.contains('"' + type + '"'))
                            .map(WorkerAnswerParser::parseOrMissing)
                            .filter(event -> event.path("type").stringValue("").equals(type))
                            .forEach(events::add);
                }
            }
        }
        return events;
    }

    @Override
    public void close() {
        TemporaryFolderCleaner.deleteQuietly(path);
    }
}
