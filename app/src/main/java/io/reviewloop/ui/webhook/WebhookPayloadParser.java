package io.reviewloop.ui.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.WebhookHint;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Parses a webhook delivery, only to find out which pull request or commit to read again. */
final class WebhookPayloadParser {
    /** Other actions, such as setting an assignee or a milestone, change nothing that a loop reads. */
    private static final List<String> PULL_REQUEST_ACTIONS = Lists.ofWords("""
            opened reopened closed synchronize ready_for_review converted_to_draft labeled unlabeled edited
            review_requested review_request_removed auto_merge_enabled auto_merge_disabled enqueued dequeued""");

    private static final Pattern REPOSITORY = Pattern.compile("([\\w-]{1,100})/([\\w.-]{1,100})");
    private static final Pattern ID = Pattern.compile("[\\w+/=-]{1,200}");
    private static final String FORM_FIELD = "payload=";

    private WebhookPayloadParser() {}

    /** Tells JSON from a form by the body. The Content-Type header is not signed, and curl sends the wrong one. */
    static JsonNode parse(byte[] body) {
        String text = new String(body, UTF_8);
        try {
            String json =
                    text.startsWith(FORM_FIELD) ? URLDecoder.decode(text.substring(FORM_FIELD.length()), UTF_8) : text;
            return JsonMapper.shared().readTree(json).asObject();
        } catch (JacksonException | IllegalArgumentException e) {
            throw Problem.invalid(
                    "The body is neither a JSON object nor a form with one as its payload. Set the webhook's content type to application/json.");
        }
    }

    /** Returns empty for an event that is irrelevant to loops or names no pull request. */
    static Optional<WebhookHint> toHint(String event, JsonNode payload) {
        String action = text(payload, "/action");
        return switch (event) {
            case "pull_request" ->
                PULL_REQUEST_ACTIONS.contains(action)
                        ? pullRequestHint(event, payload, "/pull_request")
                        : Optional.empty();
            case "pull_request_review", "pull_request_review_comment", "pull_request_review_thread" ->
                pullRequestHint(event, payload, "/pull_request");
            case "issue_comment" ->
                payload.at("/issue/pull_request").isObject()
                        ? pullRequestHint(event, payload, "/issue")
                        : Optional.empty();
            case "check_run", "check_suite" ->
                action.equals("completed") ? checkHint(payload, "/" + event + "/head_sha") : Optional.empty();
            case "status" ->
                text(payload, "/state").equals("pending") || CommitStatus.isOurContext(text(payload, "/context"))
                        ? Optional.empty()
                        : checkHint(payload, "/sha");
            default -> Optional.empty();
        };
    }

    private static Optional<WebhookHint> checkHint(JsonNode payload, String pointer) {
        return id(payload, pointer).map(CommitId::new).map(WebhookHint.CheckFinished::new);
    }

    private static Optional<WebhookHint> pullRequestHint(String event, JsonNode payload, String pointer) {
        Matcher repository = REPOSITORY.matcher(text(payload, "/repository/full_name"));
        int number = payload.at(pointer + "/number").asInt(0);
        if (!repository.matches() || number < 1) {
            return Optional.empty();
        }
        var ref = new PullRequestRef(repository.group(1), repository.group(2), number);
        return Optional.of(new WebhookHint.PullRequestEvent(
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
                SlashCommand.parse(text(payload, "/comment/body"))
                        .filter(parsed -> parsed.verb() == SlashCommand.Verb.START)
                        .isPresent();
            default -> false;
        };
    }

    private static Optional<WebhookHint.OwnWrite> echoOf(String event, JsonNode payload) {
        String comment = text(payload, "/comment/body");
        return switch (event + "." + text(payload, "/action")) {
            case "pull_request.synchronize" -> writeWithSubject(WriteIntent.Kind.PUSH, id(payload, "/after"));
            case "pull_request.review_requested" -> anyWriteOfKind(WriteIntent.Kind.REQUEST);
            case "pull_request_review_thread.resolved" ->
                writeWithSubject(WriteIntent.Kind.RESOLVE, id(payload, "/thread/node_id"));
            case "pull_request_review_thread.unresolved" ->
                writeWithSubject(WriteIntent.Kind.REOPEN, id(payload, "/thread/node_id"));
            // GitHub wraps each reply in an empty review. Anyone else's reply also has its own event.
            case "pull_request_review.submitted" ->
                text(payload, "/review/state").equalsIgnoreCase("commented")
                                && text(payload, "/review/body").isEmpty()
                        ? anyWriteOfKind(WriteIntent.Kind.REPLY)
                        : Optional.empty();
            case "pull_request_review_comment.created" ->
                CommentMarkers.reply(comment).flatMap(marker -> anyWriteOfKind(WriteIntent.Kind.REPLY));
            case "issue_comment.created", "issue_comment.edited" ->
                CommentMarkers.statusDigest(comment)
                        .flatMap(marker -> anyWriteOfKind(WriteIntent.Kind.STATUS))
                        .or(() -> CommentMarkers.refusedCommand(comment)
                                .flatMap(marker -> anyWriteOfKind(WriteIntent.Kind.REFUSE)));
            default -> Optional.empty();
        };
    }

    private static Optional<WebhookHint.OwnWrite> writeWithSubject(WriteIntent.Kind kind, Optional<String> subject) {
        return subject.map(known -> new WebhookHint.OwnWrite(kind, known));
    }

    private static Optional<WebhookHint.OwnWrite> anyWriteOfKind(WriteIntent.Kind kind) {
        return Optional.of(new WebhookHint.OwnWrite(kind, null));
    }

    private static Optional<String> id(JsonNode payload, String pointer) {
        return Optional.of(text(payload, pointer)).filter(ID.asMatchPredicate());
    }

    private static String text(JsonNode payload, String pointer) {
        return payload.at(pointer).stringValue("");
    }
}
