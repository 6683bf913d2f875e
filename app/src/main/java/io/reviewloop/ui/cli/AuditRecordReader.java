package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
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
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the audit record from the service or from an exported file. */
final class AuditRecordReader {
    private static final List<String> TEXT_FIELDS =
            List.of("chain", "at", "kind", "actor", "summary", "previous", "key", "hash", "signature");

    private AuditRecordReader() {}

    /** Passes on each chain up to the length that the closing entry cites, and then the closing entry. */
    static void fetch(ServiceApiClient client, @Nullable Long loop, Consumer<JsonNode> sink) {
        JsonNode closing = client.post("/record/closing" + (loop == null ? "" : "?loop=" + loop));
        for (Map.Entry<String, JsonNode> chain : closing.path("details").properties()) {
            long length = AuditRecordEntry.Head.parse(chain.getValue().asString(""))
                    .orElse(AuditRecordEntry.Head.EMPTY)
                    .length();
            client.getAllPages("/record/chains/" + URLEncoder.encode(chain.getKey(), UTF_8), Map.of()).stream()
                    .filter(entry -> entry.path("number").asLong() <= length)
                    .forEach(sink);
        }
        sink.accept(closing);
    }

    /** Reads an export, and returns an error message for each line that is not an entry. */
    static List<String> read(Path file, Consumer<AuditRecordEntry> sink) {
        List<String> faults = new ArrayList<>();
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            int number = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                number++;
                Optional<AuditRecordEntry> entry = entry(JsonTrees.read(line));
                entry.ifPresent(sink);
                if (entry.isEmpty() && !line.isBlank()) {
                    faults.add(
                            "Line %d of %s is not an entry of the audit record.".formatted(number, file.getFileName()));
                }
            }
        } catch (IOException e) {
            throw Problem.invalid(
                    "%s cannot be read as UTF-8 text (%s). Give a file that `reviewloop audit export` wrote."
                            .formatted(file, IoErrorText.of(e, file)));
        }
        return faults;
    }

    /** Returns empty if a field is missing, or if there is an extra one, which the signature would not cover. */
    static Optional<AuditRecordEntry> entry(JsonNode json) {
        JsonNode details = json.path("details");
        if (json.size() != TEXT_FIELDS.size() + 2
                || !TEXT_FIELDS.stream().allMatch(name -> json.path(name).isString())
                || !json.path("number").canConvertToLong()
                || !details.isObject()
                || !details.valueStream().allMatch(JsonNode::isString)) {
            return Optional.empty();
        }
        return Optional.of(JsonTrees.MAPPER.treeToValue(json, AuditRecordEntry.class));
    }
}
