package io.reviewloop.notify;

import io.reviewloop.model.Prose;
import io.reviewloop.text.Templates;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Words a notification from its type's template, whose first paragraph is the headline. */
public final class Messages {
    /** With these, the longest message is well within the 28 KB that Teams takes. */
    private static final int LONGEST_NAME = 200;

    private static final int LONGEST_REASON = 1400;

    private final Supplier<String> home;

    /** @param home the dashboard's address, for a message that is about no loop */
    public Messages(Supplier<String> home) {
        this.home = home;
    }

    /** It reads a tree, since an earlier release may have stored the notification, with other members. */
    Message of(String notification) {
        JsonNode json = JsonMapper.shared().readTree(notification);
        JsonNode loop = json.path("loop");
        List<String> parts = List.of(Templates.render(
                        "notifications/" + json.path("type").asString() + ".txt", values(loop, json.path("call")))
                .split("\\R\\s*\\R"));
        return new Message(json.path("id").asString(), parts.get(0), parts.subList(1, parts.size()), links(loop));
    }

    private static Map<String, Object> values(JsonNode loop, JsonNode call) {
        String url = loop.path("pullRequest").asString("");
        int needsYou = loop.path("needsYou").asInt(0);
        return Map.of(
                "pullRequest",
                line(loop, "repository", LONGEST_NAME) + "#" + url.substring(url.lastIndexOf('/') + 1),
                "title",
                line(loop, "title", LONGEST_NAME),
                "author",
                line(loop, "author", LONGEST_NAME),
                "reason",
                line(loop, "reason", LONGEST_REASON),
                "needYou",
                needsYou == 0 ? "" : Prose.needYou(needsYou),
                "singleIteration",
                loop.path("singleIteration").asBoolean(false),
                "inLoop",
                loop.isObject(),
                "call",
                Map.of(
                        "id",
                        line(call, "id", LONGEST_NAME),
                        "worker",
                        line(call, "worker", LONGEST_NAME),
                        "tool",
                        line(call, "tool", LONGEST_NAME),
                        "rule",
                        line(call, "rule", LONGEST_NAME),
                        "reason",
                        line(call, "reason", LONGEST_REASON),
                        "limitReached",
                        call.path("limitReached").asBoolean(false)));
    }

    /** One line cannot add a paragraph or a mail header. Direction overrides would reorder our words around it. */
    private static String line(JsonNode object, String member, int max) {
        String text = object.path(member).asString("").replaceAll("[\\u202A-\\u202E\\u2066-\\u2069]", "");
        return Prose.clip(Prose.oneLine(text), max);
    }

    private List<Message.Link> links(JsonNode loop) {
        return loop.isObject()
                ? List.of(
                        new Message.Link("Open in ReviewLoop", loop.path("page").asString()),
                        new Message.Link(
                                "Pull request", loop.path("pullRequest").asString()))
                : List.of(new Message.Link("Open ReviewLoop", home.get()));
    }
}
