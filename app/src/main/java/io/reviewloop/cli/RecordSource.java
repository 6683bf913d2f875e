package io.reviewloop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.RecordEntry;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the record, from the service or from an export. */
final class RecordSource {
    private static final List<String> TEXTS =
            List.of("chain", "at", "kind", "actor", "summary", "previous", "key", "hash", "signature");

    private RecordSource() {}

    /** The chains as far as the closing entry cites them, and then that entry. What is added meanwhile is left out. */
    static void fetch(Client client, @Nullable Long loop, Consumer<JsonNode> sink) {
        JsonNode closing = client.post("/record/closing" + (loop == null ? "" : "?loop=" + loop), Json.object());
        for (Map.Entry<String, JsonNode> chain : closing.path("details").properties()) {
            long length = RecordEntry.Head.parse(chain.getValue().asString(""))
                    .orElse(RecordEntry.Head.EMPTY)
                    .length();
            client.all("/record/chains/" + URLEncoder.encode(chain.getKey(), UTF_8), Map.of()).stream()
                    .filter(entry -> entry.path("number").asLong() <= length)
                    .forEach(sink);
        }
        sink.accept(closing);
    }

    /** Gives a fault for each line that is no entry. */
    static List<String> read(Path file, Consumer<RecordEntry> sink) {
        List<String> faults = new ArrayList<>();
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            int number = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                number++;
                Optional<RecordEntry> entry = entry(Json.read(line.replaceFirst("^\\uFEFF", "")));
                entry.ifPresent(sink);
                if (entry.isEmpty() && !line.isBlank()) {
                    faults.add("Line %d of %s is not an entry of the record.".formatted(number, file.getFileName()));
                }
            }
        } catch (IOException e) {
            throw new Failure("%s cannot be read as UTF-8 text (%s). Give a file that `reviewloop audit export` wrote."
                    .formatted(file, e.getClass().getSimpleName()));
        }
        return faults;
    }

    /** Empty if a member is missing, or if there is one that no signature covers. */
    static Optional<RecordEntry> entry(JsonNode json) {
        JsonNode details = json.path("details");
        if (json.size() != TEXTS.size() + 2
                || !TEXTS.stream().allMatch(name -> json.path(name).isString())
                || !json.path("number").canConvertToLong()
                || !details.isObject()
                || !details.valueStream().allMatch(JsonNode::isString)) {
            return Optional.empty();
        }
        Function<String, String> text = name -> json.path(name).asString();
        return Optional.of(new RecordEntry(
                text.apply("chain"),
                json.path("number").asLong(),
                text.apply("at"),
                text.apply("kind"),
                text.apply("actor"),
                text.apply("summary"),
                details.properties().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, member -> member.getValue().asString())),
                text.apply("previous"),
                text.apply("key"),
                text.apply("hash"),
                text.apply("signature")));
    }
}
