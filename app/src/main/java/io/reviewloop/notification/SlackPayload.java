package io.reviewloop.notification;

import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds a Slack message. Slack cannot escape * and _, so the text goes into plain-text blocks. */
final class SlackPayload {
    /** A block holds at most 3,000 characters, and the whole text should stay under 4,000. */
    private static final int MAX_PARAGRAPH_LENGTH = 1500;

    private SlackPayload() {}

    static Map<String, Object> of(NotificationMessage message) {
        String headline = escape(message.headline());
        List<String> paragraphs =
                message.paragraphs().stream().map(SlackPayload::escape).toList();
        String links = message.links().stream()
                .map(link -> "<%s|%s>".formatted(escape(link.url()), link.label()))
                .collect(Collectors.joining(" · "));
        List<Object> blocks = new ArrayList<>();
        // A header block is the only way to show plain text in bold, and holds at most 150 characters.
        blocks.add(Map.of("type", "header", "text", plain(clip(headline, 150))));
        paragraphs.forEach(paragraph -> blocks.add(section(plain(paragraph))));
        blocks.add(section(Map.of("type", "mrkdwn", "text", links, "verbatim", true)));
        // The top-level text is used by phone notifications and screen readers.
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
        return clip(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), MAX_PARAGRAPH_LENGTH);
    }

    /** Truncates the text, but never in the middle of an HTML entity. */
    private static String clip(String escaped, int max) {
        return TextFormat.truncate(escaped, max).replaceFirst("&[a-z]*…$", "…");
    }
}
