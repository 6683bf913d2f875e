package io.reviewloop.agent;

import io.reviewloop.model.FixResult;
import io.reviewloop.model.FixResult.Status;
import io.reviewloop.model.Prose;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.worker.AnswerReader;
import io.reviewloop.worker.Worker;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Says what one diff did for each of a round's findings. A task has no answer, so the agent is asked to leave a report
 * in a file. Neither that nor the diff is enough alone: a fix is complete only where the two agree.
 */
final class Attribution {
    /** Lines on either side of a comment's own that still count as its place. */
    private static final int NEAR = 2;

    /** The files that changed, and the findings at whose place they did. */
    record Evidence(Set<String> files, Set<Long> reached) {}

    private record Claim(Status status, String summary, List<String> files, JsonNode description) {}

    private Attribution() {}

    static FixResult of(long findingId, String report, Evidence evidence) {
        boolean reached = evidence.reached().contains(findingId);
        Claim claim = claim(findingId, report).orElse(null);
        if (claim == null) {
            return reached
                    ? new FixResult(
                            findingId,
                            Status.PARTIAL,
                            "The coding agent changed the code here, but did not say whether that settles this. Please check it.")
                    : FixResult.blocked(
                            findingId, "The coding agent said nothing about this, and left the code here as it was.");
        }
        FixResult claimed;
        try {
            claimed = new FixResult(
                    findingId, claim.status(), claim.summary(), AnswerReader.rewording(claim.description()));
        } catch (Worker.Failure e) {
            return FixResult.blocked(findingId, e.reason());
        }
        boolean borneOut =
                reached || claimed.rewording() != null || claim.files().stream().anyMatch(evidence.files()::contains);
        return !claimed.claimsEdit() || borneOut
                ? claimed
                : FixResult.blocked(findingId, "The coding agent reported a fix that its diff does not show.");
    }

    static boolean changesNear(ReviewThread.Lines lines, String before, String after) {
        List<String> old = before.lines().toList();
        if (lines.first() < 1 || lines.first() > Math.min(lines.last(), old.size())) {
            return false;
        }
        List<String> place =
                old.subList(Math.max(0, lines.first() - 1 - NEAR), Math.min(old.size(), lines.last() + NEAR));
        return Collections.indexOfSubList(after.lines().toList(), place) < 0;
    }

    /** Empty unless the report has just one readable entry for the finding. */
    private static Optional<Claim> claim(long findingId, String report) {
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
                .map(status -> new Claim(
                        status,
                        Prose.clip(text(entry.path("summary")), 2000),
                        entry.path("files")
                                .valueStream()
                                .map(file -> text(file).replaceFirst("^\\./", ""))
                                .toList(),
                        entry.path("description")));
    }

    private static Stream<JsonNode> entries(String report) {
        try {
            return JsonMapper.shared()
                    .readTree(report.replaceFirst("^\uFEFF", ""))
                    .path("results")
                    .valueStream();
        } catch (JacksonException e) {
            return Stream.empty();
        }
    }

    private static String text(JsonNode value) {
        return value.isString() || value.isNumber()
                ? Prose.storable(value.asString()).strip()
                : "";
    }
}
