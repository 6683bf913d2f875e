package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Prose;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a commit's check runs and statuses. */
final class CheckReader {
    private static final String FIELD = "statusCheckRollup";
    private static final int OUTPUT_LENGTH = 4000;

    /** A check run has a conclusion once it is over, and a status always has a state. */
    record CheckNode(
            NodeId id,
            String name,
            @Nullable String conclusion,
            @Nullable String state,
            @Nullable Long databaseId,
            @Nullable Instant startedAt,
            @Nullable Instant completedAt,
            @Nullable Instant createdAt,
            boolean isRequired,
            @Nullable JsonNode checkSuite) {
        CheckRun toModel() {
            // A run that was skipped or cancelled in the queue has an end but no start.
            Instant time = Stream.of(startedAt, completedAt, createdAt)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            return new CheckRun(check(), suite(), time, requireNonNullElse(databaseId, 0L), isRequired);
        }

        private CheckRun.Suite suite() {
            return checkSuite == null
                    ? CheckRun.Suite.NONE
                    : new CheckRun.Suite(
                            new NodeId(checkSuite.path("id").stringValue("")),
                            checkSuite.at("/workflowRun/workflow/id").stringValue(""),
                            checkSuite.at("/workflowRun/event").stringValue(""),
                            !checkSuite.path("status").stringValue("").equals("COMPLETED"));
        }

        private Checks.Check check() {
            return new Checks.Check(
                    id,
                    Prose.storable(name),
                    switch (requireNonNullElse(conclusion, requireNonNullElse(state, ""))) {
                        case "SUCCESS" -> Checks.State.PASSED;
                        case "FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE" -> Checks.State.FAILED;
                        case "NEUTRAL", "SKIPPED" -> Checks.State.SKIPPED;
                        case "CANCELLED", "STALE" -> Checks.State.CANCELLED;
                        default -> Checks.State.PENDING;
                    });
        }
    }

    private final Api api;

    CheckReader(Api api) {
        this.api = api;
    }

    /** A fine-grained token is refused the checks, and given all the rest. */
    static boolean isRefusal(ApiError error) {
        return error.isForbidden() && error.passesThrough(FIELD);
    }

    /** The newest run of each check. */
    List<CheckRun> ofHead(JsonNode pullRequest) {
        JsonNode rollup = pullRequest.path(FIELD);
        // Just after a push there is no rollup, or still the last head's.
        if (!rollup.at("/commit/oid").equals(pullRequest.path("headRefOid"))) {
            return List.of();
        }
        return CheckRun.newest(new Connections(
                        api, Map.of("pullRequest", pullRequest.path("id").asString()))
                        .forwards(
                                rollup.path("contexts"),
                                "more-checks",
                                new NodeId(rollup.path("id").asString()),
                                CheckNode.class)
                        .stream()
                        .map(CheckNode::toModel)
                        .toList());
    }

    Checks.Output outputOf(Checks.Check check, UnaryOperator<String> logBehindLink) {
        JsonNode node = api.call("check-output", Map.of("id", check.id()), "/node");
        List<JsonNode> failures = node.at("/annotations/nodes")
                .valueStream()
                .filter(note -> note.path("annotationLevel").asString("").equals("FAILURE"))
                .toList();
        String jobLog = logBehindLink.apply(node.path("detailsUrl").stringValue(""));
        String text = Stream.concat(
                        Stream.of("title", "summary", "text")
                                .map(field -> node.path(field).stringValue("")),
                        failures.stream()
                                .map(note -> "%s:%d: %s"
                                        .formatted(
                                                note.path("path").asString(),
                                                lineOf(note),
                                                note.path("message").asString())))
                .filter(part -> !part.isBlank())
                .map(part -> Prose.tail(part.strip(), OUTPUT_LENGTH))
                .collect(joining("\n"));
        // Actions files a failed step under ".github".
        Optional<JsonNode> place = failures.stream()
                .filter(note -> !note.path("path").asString().startsWith(".github"))
                .findFirst();
        return new Checks.Output(
                Prose.storable(Prose.clip(text, OUTPUT_LENGTH) + "\n" + Prose.tail(jobLog, OUTPUT_LENGTH))
                        .strip(),
                place.map(note -> Prose.storable(note.path("path").asString())).orElse(""),
                place.map(CheckReader::lineOf).orElse(null));
    }

    private static int lineOf(JsonNode annotation) {
        return annotation.at("/location/start/line").asInt(1);
    }
}
