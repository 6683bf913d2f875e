package io.reviewloop.notify;

import io.reviewloop.model.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** Posts to a Slack incoming webhook. Slack cannot escape * and _, so words go in plain-text blocks. */
public record SlackChannel(Endpoint endpoint, Messages messages) implements Channel {
    /** A block holds 3,000 characters, and the whole text should stay under 4,000. */
    private static final int LONGEST_PARAGRAPH = 1500;

    @Override
    public void send(String notification) throws Undelivered {
        endpoint.post(JsonMapper.shared().writeValueAsBytes(payload(messages.of(notification))), Map.of());
    }

    static Map<String, Object> payload(Message message) {
        String headline = escape(message.headline());
        List<String> paragraphs =
                message.paragraphs().stream().map(SlackChannel::escape).toList();
        String links = message.links().stream()
                .map(link -> "<%s|%s>".formatted(escape(link.url()), link.label()))
                .collect(Collectors.joining(" · "));
        List<Object> blocks = new ArrayList<>();
        // A header is the only bold text that is plain, and holds 150 characters.
        blocks.add(Map.of("type", "header", "text", plain(clip(headline, 150))));
        paragraphs.forEach(paragraph -> blocks.add(section(plain(paragraph))));
        blocks.add(section(Map.of("type", "mrkdwn", "text", links, "verbatim", true)));
        // The text is what a phone's banner and a screen reader get.
        return Map.of(
                "text", headline + "\n" + String.join("\n", paragraphs) + "\n" + links,
                "blocks", blocks,
                "mrkdwn", false,
                "unfurl_links", false,
                "unfurl_media", false);
    }

    private static Map<String, Object> section(Map<String, Object> text) {
        return Map.of("type", "section", "text", text);
    }

    private static Map<String, Object> plain(String text) {
        return Map.of("type", "plain_text", "text", text, "emoji", false);
    }

    private static String escape(String text) {
        return clip(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), LONGEST_PARAGRAPH);
    }

    /** Never in the middle of an entity. */
    private static String clip(String escaped, int max) {
        return Prose.clip(escaped, max).replaceFirst("&[a-z]*…$", "…");
    }
}
