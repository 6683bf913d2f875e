package io.reviewloop.notification;

import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Renders a notification from the template for its type. The template's first paragraph is the headline. */
public final class NotificationRenderer {
    /** These limits keep the longest message well below the 28 KB that Teams accepts. */
    private static final int MAX_NAME_LENGTH = 200;

    private static final int MAX_REASON_LENGTH = 1400;

    private final Supplier<String> dashboardUrl;

    /**
     * @param dashboardUrl the dashboard's URL, for a message that is not about a loop
     */
    public NotificationRenderer(Supplier<String> dashboardUrl) {
        this.dashboardUrl = dashboardUrl;
    }

    /** Reads the JSON as a tree, because an earlier release may have stored the notification with different members. */
    NotificationMessage renderMessage(String notification) {
        JsonNode json = JsonMapper.shared().readTree(notification);
        JsonNode loop = json.path("loop");
        List<String> parts = List.of(TemplateRenderer.render(
                        "notifications/" + json.path("type").asString() + ".txt", values(loop, json.path("call")))
                .split("\\R\\s*\\R"));
        return new NotificationMessage(
                json.path("id").asString(), parts.get(0), parts.subList(1, parts.size()), links(loop));
    }

    private static Map<String, Object> values(JsonNode loop, JsonNode call) {
        String url = loop.path("pullRequest").asString("");
        int needsYou = loop.path("needsYou").asInt(0);
        return Map.of(
                "pullRequest",
                singleLine(loop, "repository", MAX_NAME_LENGTH) + "#" + url.substring(url.lastIndexOf('/') + 1),
                "title",
                singleLine(loop, "title", MAX_NAME_LENGTH),
                "author",
                singleLine(loop, "author", MAX_NAME_LENGTH),
                "reason",
                singleLine(loop, "reason", MAX_REASON_LENGTH),
                "needYou",
                needsYou == 0 ? "" : TextFormat.needYou(needsYou),
                "singleIteration",
                loop.path("singleIteration").asBoolean(false),
                "inLoop",
                loop.isObject(),
                "call",
                Map.of(
                        "id",
                        singleLine(call, "id", MAX_NAME_LENGTH),
                        "worker",
                        singleLine(call, "worker", MAX_NAME_LENGTH),
                        "tool",
                        singleLine(call, "tool", MAX_NAME_LENGTH),
                        "rule",
                        singleLine(call, "rule", MAX_NAME_LENGTH),
                        "reason",
                        singleLine(call, "reason", MAX_REASON_LENGTH),
                        "limitReached",
                        call.path("limitReached").asBoolean(false)));
    }

    /**
     * Reduces the value to one line, so that it cannot add a paragraph or a mail header. Removes Unicode direction
     * overrides, which would reorder the surrounding text.
     */
    private static String singleLine(JsonNode object, String member, int max) {
        String text = object.path(member).asString("").replaceAll("[\\u202A-\\u202E\\u2066-\\u2069]", "");
        return TextFormat.truncate(TextFormat.oneLine(text), max);
    }

    private List<NotificationMessage.Link> links(JsonNode loop) {
        return loop.isObject()
                ? List.of(
                        new NotificationMessage.Link(
                                "Open in ReviewLoop", loop.path("page").asString()),
                        new NotificationMessage.Link(
                                "Pull request", loop.path("pullRequest").asString()))
                : List.of(new NotificationMessage.Link("Open ReviewLoop", dashboardUrl.get()));
    }
}
