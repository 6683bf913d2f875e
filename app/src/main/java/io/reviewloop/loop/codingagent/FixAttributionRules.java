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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Works out what the coding agent's diff did for each finding of a round. A task returns no answer, so the agent is
 * asked to write a report file. A fix counts as complete only if the report and the diff agree.
 */
final class FixAttributionRules {
    /** How many lines before and after the commented lines still count as the comment's location. */
    private static final int CONTEXT_LINES = 2;

    /** The files that changed, and the ids of the findings whose location changed. */
    record Evidence(Set<String> files, Set<Long> locationChanged) {}

    private record ReportEntry(Status status, String summary, List<String> files, JsonNode description) {}

    private FixAttributionRules() {}

    static FindingFixResult resultFor(long findingId, String report, Evidence evidence) {
        boolean reached = evidence.locationChanged().contains(findingId);
        ReportEntry reportEntry = reportEntry(findingId, report).orElse(null);
        if (reportEntry == null) {
            return reached
                    ? new FindingFixResult(
                            findingId,
                            Status.PARTIAL,
                            "The coding agent changed the code here, but did not say whether that settles this. Please check it.")
                    : FindingFixResult.blocked(
                            findingId, "The coding agent said nothing about this, and left the code here as it was.");
        }
        FindingFixResult reportedResult;
        try {
            reportedResult = new FindingFixResult(
                    findingId,
                    reportEntry.status(),
                    reportEntry.summary(),
                    WorkerAnswerParser.rewording(reportEntry.description()));
        } catch (Worker.TaskFailedException e) {
            return FindingFixResult.blocked(findingId, e.reason());
        }
        boolean confirmedByDiff = reached
                || reportedResult.rewording() != null
                || reportEntry.files().stream().anyMatch(evidence.files()::contains);
        return !reportedResult.claimsEdit() || confirmedByDiff
                ? reportedResult
                : FindingFixResult.blocked(findingId, "The coding agent reported a fix that its diff does not show.");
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

    /** Returns empty unless the report has exactly one readable entry for the finding. */
    private static Optional<ReportEntry> reportEntry(long findingId, String report) {
        List<JsonNode> entries = entries(report)
                .filter(entry -> text(entry.path("id")).equals(String.valueOf(findingId)))
                .distinct()
                .toList();
        if (entries.size() != 1) {
            return Optional.empty();
        }
        JsonNode entry = entries.get(0);
        return Stream.of(Status.values())
                .filter(status -> status.name().equalsIgnoreCase(text(entry.path("status"))))
                .findFirst()
                .map(status -> new ReportEntry(
                        status,
                        TextFormat.truncate(text(entry.path("summary")), 2000),
                        entry.path("files")
                                .valueStream()
                                .map(file -> text(file).replaceFirst("^\\./", ""))
                                .toList(),
                        entry.path("description")));
    }

    private static Stream<JsonNode> entries(String report) {
        try {
            // Jackson skips a byte order mark in bytes, but not in a string.
            return JsonMapper.shared()
                    .readTree(report.getBytes(UTF_8))
                    .path("results")
                    .valueStream();
        } catch (JacksonException e) {
            return Stream.empty();
        }
    }

    private static String text(JsonNode value) {
        return value.isString() || value.isNumber()
                ? TextFormat.replaceNul(value.asString()).strip()
                : "";
    }
}
