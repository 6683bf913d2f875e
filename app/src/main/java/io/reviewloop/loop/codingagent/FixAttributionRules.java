package io.reviewloop.loop.codingagent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.FindingFixResult.Status;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerAnswerParser;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * Works out what the coding agent's diff did for each finding of a round. A task returns no answer, so the agent is
 * asked to write a report file. A fix counts as complete only if the report and the diff agree.
 */
final class FixAttributionRules {
    /** How many lines before and after the commented lines still count as the comment's location. */
    private static final int CONTEXT_LINES = 2;

    /** The files that changed, and the ids of the findings whose location changed. */
    record Evidence(Set<String> files, Set<Long> locationChanged) {}

    private FixAttributionRules() {}

    static FindingFixResult resultFor(long findingId, String report, Evidence evidence) {
        boolean reached = evidence.locationChanged().contains(findingId);
        JsonNode entry = onlyEntryFor(findingId, report);
        Status status = EnumUtils.getEnumIgnoreCase(Status.class, text(entry.path("status")));
        if (status == null) {
            return reached
                    ? new FindingFixResult(
                            findingId,
                            Status.PARTIAL,
                            "The coding agent changed the code here, but did not say whether that settles this. Please check it.")
                    : FindingFixResult.blocked(
                            findingId, "The coding agent said nothing about this, and left the code here as it was.");
        }
        try {
            String summary = TextFormat.truncate(text(entry.path("summary")), 2000);
            var reported = new FindingFixResult(
                            findingId, status, summary, WorkerAnswerParser.rewording(entry.path("description")))
                    .with(WorkerAnswerParser.fixDetails(entry));
            boolean confirmedByDiff = reached || reported.rewording() != null || namesChangedFile(entry, evidence);
            return !reported.claimsEdit() || confirmedByDiff
                    ? reported
                    : FindingFixResult.blocked(
                            findingId, "The coding agent reported a fix that its diff does not show.");
        } catch (Worker.TaskFailedException e) {
            return FindingFixResult.blocked(findingId, e.reason());
        }
    }

    private static boolean namesChangedFile(JsonNode entry, Evidence evidence) {
        Stream<String> files =
                entry.path("files").valueStream().map(file -> text(file).replaceFirst("^\\./", ""));
        return files.anyMatch(evidence.files()::contains);
    }

    static boolean changesNear(ReviewThread.Lines lines, String before, String after) {
        List<String> old = before.lines().toList();
        if (lines.first() < 1 || lines.first() > Math.min(lines.last(), old.size())) {
            return false;
        }
        List<String> surroundingLines = old.subList(
                Math.max(0, lines.first() - 1 - CONTEXT_LINES), Math.min(old.size(), lines.last() + CONTEXT_LINES));
        return Collections.indexOfSubList(after.lines().toList(), surroundingLines) < 0;
    }

    /** Returns the missing node unless the report has exactly one entry for the finding. */
    private static JsonNode onlyEntryFor(long findingId, String report) {
        try {
            // Jackson skips a byte order mark in bytes, but not in a string.
            JsonNode results =
                    JsonMapper.shared().readTree(report.getBytes(UTF_8)).path("results");
            List<JsonNode> entries = results.valueStream()
                    .filter(entry -> text(entry.path("id")).equals(String.valueOf(findingId)))
                    .distinct()
                    .toList();
            return entries.size() == 1 ? entries.get(0) : MissingNode.getInstance();
        } catch (JacksonException e) {
            return MissingNode.getInstance();
        }
    }

    private static String text(JsonNode value) {
        return value.isString() || value.isNumber()
                ? TextFormat.replaceNul(value.asString()).strip()
                : "";
    }
}
