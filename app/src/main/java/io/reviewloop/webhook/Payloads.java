package io.reviewloop.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Command;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Hint;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequestRef;
import java.net.URLDecoder;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a delivery for the one thing that we want of it: what to look at. */
final class Payloads {
    /** The others, such as an assignee or a milestone, change nothing that a loop reads. */
    private static final Set<String> PULL_REQUEST_ACTIONS = Set.of(
            "opened",
            "reopened",
            "closed",
            "synchronize",
            "ready_for_review",
            "converted_to_draft",
            "labeled",
            "unlabeled",
            "edited",
            "review_requested",
            "review_request_removed",
            "auto_merge_enabled",
            "auto_merge_disabled",
            "enqueued",
            "dequeued");

    private static final Pattern REPOSITORY = Pattern.compile("([\\w-]{1,100})/([\\w.-]{1,100})");
    private static final Pattern ID = Pattern.compile("[\\w+/=-]{1,200}");
    private static final String FORM_FIELD = "payload=";

    private Payloads() {}

    /** The body says which of GitHub's two content types it has. The header is not signed, and curl sends the wrong one. */
    static JsonNode parse(byte[] body) {
        String text = new String(body, UTF_8);
        try {
            JsonNode payload = JsonMapper.shared()
                    .readTree(
                            text.startsWith(FORM_FIELD)
                                    ? URLDecoder.decode(text.substring(FORM_FIELD.length()), UTF_8)
                                    : text);
            if (payload.isObject()) {
                return payload;
            }
        } catch (JacksonException | IllegalArgumentException e) {
            throw unreadable();
        }
        throw unreadable();
    }

    private static Problem unreadable() {
        return Problem.invalid(
                "The body is neither a JSON object nor a form with one as its payload. Set the webhook's content type to application/json.");
    }

    /** Empty for an event that no loop cares about, or that names no pull request. */
    static Optional<Hint> hint(String event, JsonNode payload) {
        String action = text(payload, "/action");
        return switch (event) {
            case "pull_request" ->
                PULL_REQUEST_ACTIONS.contains(action) ? news(event, payload, "/pull_request") : Optional.empty();
            case "pull_request_review", "pull_request_review_comment", "pull_request_review_thread" ->
                news(event, payload, "/pull_request");
            case "issue_comment" ->
                payload.at("/issue/pull_request").isObject() ? news(event, payload, "/issue") : Optional.empty();
            case "check_run", "check_suite" ->
                action.equals("completed") ? check(payload, "/" + event + "/head_sha") : Optional.empty();
            case "status" -> text(payload, "/state").equals("pending") ? Optional.empty() : check(payload, "/sha");
            default -> Optional.empty();
        };
    }

    private static Optional<Hint> check(JsonNode payload, String pointer) {
        return id(payload, pointer).map(CommitId::new).map(Hint.Check::new);
    }

    private static Optional<Hint> news(String event, JsonNode payload, String pointer) {
        Matcher repository = REPOSITORY.matcher(text(payload, "/repository/full_name"));
        int number = payload.at(pointer + "/number").asInt(0);
        if (!repository.matches() || number < 1) {
            return Optional.empty();
        }
        var ref = new PullRequestRef(repository.group(1), repository.group(2), number);
        return Optional.of(new Hint.News(
                new NodeId(id(payload, pointer + "/node_id").orElse("")),
                ref,
                echoOf(event, payload).orElse(null),
                isForWatchRules(event, payload)));
    }

    private static boolean isForWatchRules(String event, JsonNode payload) {
        return switch (event + "." + text(payload, "/action")) {
            case "pull_request.opened",
                    "pull_request.reopened",
                    "pull_request.ready_for_review",
                    "pull_request.labeled",
                    "pull_request.unlabeled" -> true;
            case "issue_comment.created" ->
                Command.in(text(payload, "/comment/body"))
                        .filter(words -> words.verb() == Command.Verb.START)
                        .isPresent();
            default -> false;
        };
    }

    private static Optional<Hint.Write> echoOf(String event, JsonNode payload) {
        String comment = text(payload, "/comment/body");
        return switch (event + "." + text(payload, "/action")) {
            case "pull_request.synchronize" -> write(Intent.Kind.PUSH, id(payload, "/after"));
            case "pull_request.review_requested" -> any(Intent.Kind.REQUEST);
            case "pull_request_review_thread.resolved" -> write(Intent.Kind.RESOLVE, id(payload, "/thread/node_id"));
            case "pull_request_review_thread.unresolved" -> write(Intent.Kind.REOPEN, id(payload, "/thread/node_id"));
            // GitHub wraps each reply in an empty review. Anybody else's reply has an event of its own as well.
            case "pull_request_review.submitted" ->
                text(payload, "/review/state").equalsIgnoreCase("commented")
                                && text(payload, "/review/body").isEmpty()
                        ? any(Intent.Kind.REPLY)
                        : Optional.empty();
            case "pull_request_review_comment.created" ->
                Markers.reply(comment).flatMap(marker -> any(Intent.Kind.REPLY));
            case "issue_comment.created", "issue_comment.edited" ->
                Markers.statusDigest(comment)
                        .flatMap(marker -> any(Intent.Kind.STATUS))
                        .or(() -> Markers.refusedCommand(comment).flatMap(marker -> any(Intent.Kind.REFUSE)));
            default -> Optional.empty();
        };
    }

    private static Optional<Hint.Write> write(Intent.Kind kind, Optional<String> subject) {
        return subject.map(known -> new Hint.Write(kind, known));
    }

    private static Optional<Hint.Write> any(Intent.Kind kind) {
        return Optional.of(new Hint.Write(kind, null));
    }

    private static Optional<String> id(JsonNode payload, String pointer) {
        return Optional.of(text(payload, pointer)).filter(ID.asMatchPredicate());
    }

    private static String text(JsonNode payload, String pointer) {
        return payload.at(pointer).stringValue("");
    }
}
