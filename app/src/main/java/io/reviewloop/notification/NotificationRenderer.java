package io.reviewloop.notification;

import static java.util.stream.Collectors.toMap;

import io.reviewloop.notification.NotificationMessage.Link;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Renders a notification from its type's template, whose first paragraph is the headline. */
record NotificationRenderer(Supplier<String> dashboardUrl) {
    /** These limits keep the longest message well below the 28 KB that Teams accepts. */
    private static final int MAX_NAME_LENGTH = 200;

    private static final int MAX_REASON_LENGTH = 1400;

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
        Map<String, Object> held = singleLines(call, "id", "worker", "tool", "rule", "reason");
        held.put("limitReached", call.path("limitReached").asBoolean(false));
        Map<String, Object> values = singleLines(loop, "title", "author", "reason");
        values.put("pullRequest", singleLine(loop, "repository") + "#" + url.substring(url.lastIndexOf('/') + 1));
        values.put("needYou", needsYou == 0 ? "" : TextFormat.needYou(needsYou));
        values.put("singleIteration", loop.path("singleIteration").asBoolean(false));
        values.put("inLoop", loop.isObject());
        values.put("call", held);
        return values;
    }

    private static Map<String, Object> singleLines(JsonNode object, String... members) {
        return new HashMap<>(Stream.of(members).collect(toMap(member -> member, member -> singleLine(object, member))));
    }

    /** A line break could add a paragraph or a mail header, and a direction override would reorder the text. */
    private static String singleLine(JsonNode object, String member) {
        String text = object.path(member).asString("").replaceAll("[\\u202A-\\u202E\\u2066-\\u2069]", "");
        return TextFormat.truncate(
                TextFormat.oneLine(text), member.equals("reason") ? MAX_REASON_LENGTH : MAX_NAME_LENGTH);
    }

    private List<Link> links(JsonNode loop) {
        return loop.isObject()
                ? List.of(
                        new Link("Open in ReviewLoop", loop.path("page").asString()),
                        new Link("Pull request", loop.path("pullRequest").asString()))
                : List.of(new Link("Open ReviewLoop", dashboardUrl.get()));
    }
}
