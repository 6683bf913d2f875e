package io.reviewloop.notification;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the Adaptive Card for a Teams workflow. */
final class TeamsPayload {
    private TeamsPayload() {}

    static Map<String, Object> of(NotificationMessage message) {
        List<Object> body = new ArrayList<>();
        body.add(plain(message.headline(), "Bolder"));
        message.paragraphs().forEach(paragraph -> body.add(plain(paragraph, "Default")));
        List<Map<String, String>> actions = message.links().stream()
                .map(link -> Map.of("type", "Action.OpenUrl", "title", link.label(), "url", link.url()))
                .toList();
        Map<String, Object> card = Map.of(
                "$schema", "http://adaptivecards.io/schemas/adaptive-card.json",
                "type", "AdaptiveCard",
                "version", "1.2",
                "body", body,
                "actions", actions);
        Map<String, @Nullable Object> attachment =
                new HashMap<>(Map.of("contentType", "application/vnd.microsoft.card.adaptive", "content", card));
        // The documented envelope includes this member, and it is not documented as optional.
        attachment.put("contentUrl", null);
        return Map.of("type", "message", "attachments", List.of(attachment));
    }

    /** A TextBlock would interpret Markdown. A TextRun still expands {{DATE()}}, so double braces are broken up. */
    private static Map<String, Object> plain(String text, String weight) {
        String sanitized = text.replaceAll("\\{(?=\\{)", "{\u200B");
        Map<String, String> run = Map.of("type", "TextRun", "text", sanitized, "weight", weight);
        return Map.of("type", "RichTextBlock", "inlines", List.of(run));
    }
}
