package io.reviewloop.github.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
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
record CheckReader(GitHubGraphQlApi api) {
    private static final String FIELD = "statusCheckRollup";
    private static final int OUTPUT_LENGTH = 4000;

    /** A check run, which has a conclusion once it has finished, or a commit status, which always has a state. */
    record CheckNode(
            NodeId id,
            String name,
            @Nullable String status,
            @Nullable String conclusion,
            @Nullable String state,
            @Nullable String description,
            @Nullable Long databaseId,
            @Nullable Instant startedAt,
            @Nullable Instant completedAt,
            @Nullable Instant createdAt,
            boolean isRequired,
            @Nullable JsonNode checkSuite) {
        boolean isJobOf(OwnWorkflow workflow) {
            return checkSuite != null
                    && workflow.hasJob(
                            checkSuite.at("/workflowRun/workflow/name").stringValue(""), name);
        }

        boolean isOwnStatus() {
            return state != null && CommitStatus.isOurContext(name);
        }

        CommitStatus toOwnStatus(CommitId commit) {
            CommitStatus.State shown = switch (outcome()) {
                case PASSED -> CommitStatus.State.SUCCESS;
                case FAILED -> CommitStatus.State.FAILURE;
                default -> CommitStatus.State.PENDING;
            };
            return new CommitStatus(commit, shown, requireNonNullElse(description, ""));
        }

        CheckRun toModel() {
            // A run that was skipped, or cancelled while queued, has an end time but no start time.
            Instant time = Stream.of(startedAt, completedAt, createdAt)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            var check = new Checks.Check(id, TextFormat.replaceNul(name), outcome());
            boolean awaitsApproval = "WAITING".equals(status) || "ACTION_REQUIRED".equals(conclusion);
            return new CheckRun(check, suite(), time, requireNonNullElse(databaseId, 0L), isRequired, awaitsApproval);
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

        private Checks.State outcome() {
            return switch (requireNonNullElse(conclusion, requireNonNullElse(state, ""))) {
                case "SUCCESS" -> Checks.State.PASSED;
                case "FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE" -> Checks.State.FAILED;
                case "NEUTRAL", "SKIPPED" -> Checks.State.SKIPPED;
                case "CANCELLED", "STALE" -> Checks.State.CANCELLED;
                default -> Checks.State.PENDING;
            };
        }
    }

    /** The newest run of each check on a commit, and apart from them our own status. */
    record Rollup(List<CheckRun> runs, @Nullable CommitStatus ownStatus) {
        static final Rollup EMPTY = new Rollup(List.of(), null);
    }

    /** GitHub denies checks to a fine-grained token, but returns the rest of the response. */
    static boolean isChecksForbidden(GraphQlError error) {
        return error.isForbidden() && error.pathContains(FIELD);
    }

    Rollup readHeadChecks(JsonNode pullRequest) {
        JsonNode rollup = pullRequest.path(FIELD);
        // Just after a push, the rollup is missing or still belongs to the previous head.
        if (!rollup.at("/commit/oid").equals(pullRequest.path("headRefOid"))) {
            return Rollup.EMPTY;
        }
        return read(rollup, pullRequest.path("id").asString());
    }

    /** Returns the checks on the tip of the pull request's base branch, without those that await approval. */
    Checks readBaseChecks(NodeId pullRequestId) {
        GraphQlTransport.Response response =
                api.send("base-checks", Map.of("id", pullRequestId, "pullRequest", pullRequestId));
        JsonNode tip = response.dataIgnoring(CheckReader::isChecksForbidden).at("/node/baseRef/target");
        if (!tip.isObject() || !response.errors().isEmpty()) {
            return Checks.UNKNOWN;
        }
        JsonNode rollup = tip.path(FIELD);
        return rollup.isObject()
                ? Checks.of(read(rollup, pullRequestId.value()).runs().stream()
                        .filter(run -> !run.awaitsApproval())
                        .toList())
                : Checks.NONE;
    }

    private Rollup read(JsonNode rollup, String pullRequestId) {
        var pages = new GraphQlPaginator(api, Map.of("pullRequest", pullRequestId));
        var id = new NodeId(rollup.path("id").asString());
        List<CheckNode> runs = pages.readForwards(rollup.path("contexts"), "more-checks", id, CheckNode.class);
        var commit = new CommitId(rollup.at("/commit/oid").asString());
        return new Rollup(
                CheckRun.newest(runs.stream()
                        .filter(run -> !run.isOwnStatus() && !run.isJobOf(api.ownWorkflow()))
                        .map(CheckNode::toModel)
                        .toList()),
                runs.stream()
                        .filter(CheckNode::isOwnStatus)
                        .findFirst()
                        .map(own -> own.toOwnStatus(commit))
                        .orElse(null));
    }

    Checks.Output readOutput(Checks.Check check, UnaryOperator<String> logFetcher) {
        JsonNode node = api.call("check-output", Map.of("id", check.id()), "/node");
        List<JsonNode> failures = node.at("/annotations/nodes")
                .valueStream()
                .filter(note -> note.path("annotationLevel").asString("").equals("FAILURE"))
                .toList();
        String jobLog = logFetcher.apply(node.path("detailsUrl").stringValue(""));
        Stream<String> report = Stream.of("title", "summary", "text")
                .map(field -> node.path(field).stringValue(""));
        Stream<String> notes = failures.stream()
                .map(note -> pathOf(note) + ":" + lineOf(note) + ": "
                        + note.path("message").asString());
        String text = Stream.concat(report, notes)
                .filter(part -> !part.isBlank())
                .map(part -> TextFormat.truncateStart(part.strip(), OUTPUT_LENGTH))
                .collect(joining("\n"));
        // GitHub Actions reports a failed step under the path ".github", which is not a location in the code.
        Optional<JsonNode> firstAnnotation = failures.stream()
                .filter(note -> !pathOf(note).startsWith(".github"))
                .findFirst();
        String output =
                TextFormat.truncate(text, OUTPUT_LENGTH) + "\n" + TextFormat.truncateStart(jobLog, OUTPUT_LENGTH);
        return new Checks.Output(
                TextFormat.replaceNul(output).strip(),
                firstAnnotation.map(CheckReader::pathOf).orElse(""),
                firstAnnotation.map(CheckReader::lineOf).orElse(null));
    }

    private static String pathOf(JsonNode annotation) {
        return TextFormat.replaceNul(annotation.path("path").asString());
    }

    private static int lineOf(JsonNode annotation) {
        return annotation.at("/location/start/line").asInt(1);
    }
}
