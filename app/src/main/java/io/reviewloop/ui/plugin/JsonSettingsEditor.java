package io.reviewloop.ui.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Edits a JSON file that the user owns. Edits are spliced into its text, to keep its comments and layout. */
record JsonSettingsEditor(String text) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final Pattern COMMA = Pattern.compile("(?:\\s++|//[^\\n]*+|/\\*(?s:.*?)\\*/)*+,");
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** A member's offsets in the text: the start of its name, the start of its value, and the end of its value. */
    private record Member(String name, int start, int value, int end) {}

    /** Returns the missing node if the text contains no JSON value. */
    JsonNode tree() {
        return JSON.readTree(withoutByteOrderMark());
    }

    JsonSettingsEditor with(String section, String name, JsonNode value) {
        if (tree().isMissingNode()) {
            return new JsonSettingsEditor(text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + "{\n}\n")
                    .with(section, name, value);
        }
        Member sectionMember = member(rootOffset(), section).orElse(null);
        if (sectionMember == null) {
            return insert(rootOffset(), "  ", section, "{" + lineEnd() + "  }").with(section, name, value);
        }
        return member(sectionMember.value(), name)
                .map(old -> splice(old.value(), old.end(), value.toString()))
                .orElseGet(() -> insert(sectionMember.value(), "    ", name, value.toString()));
    }

    /** Removes a member, and also its section if that is then blank. */
    JsonSettingsEditor without(String section, String name) {
        JsonSettingsEditor rest =
                remove(member(rootOffset(), section).orElseThrow().value(), name);
        Member sectionMember = rest.member(rootOffset(), section).orElseThrow();
        String content = rest.text.substring(sectionMember.value() + 1, sectionMember.end() - 1);
        return content.isBlank() ? rest.remove(rootOffset(), section) : rest;
    }

    private JsonSettingsEditor insert(int object, String indent, String name, String value) {
        String entry = "%s%s\"%s\": %s%s"
                .formatted(lineEnd(), indent, name, value, members(object).isEmpty() ? "" : ",");
        return splice(object + 1, object + 1, entry);
    }

    private JsonSettingsEditor remove(int object, String name) {
        List<Member> members = members(object);
        Member member = member(object, name).orElseThrow();
        int index = members.indexOf(member);
        OptionalInt comma = commaAfter(member);
        JsonSettingsEditor rest = comma.isPresent() ? splice(comma.getAsInt(), comma.getAsInt() + 1, "") : this;
        String before = text.substring(0, member.start());
        String trimmed = before.stripTrailing();
        // Keep the line break that ends a preceding line comment.
        boolean afterComment = trimmed.substring(trimmed.lastIndexOf('\n') + 1).contains("//");
        rest = rest.splice(afterComment ? member.start() : trimmed.length(), member.end(), "");
        if (comma.isPresent() || index == 0) {
            return rest;
        }
        int previousComma = commaAfter(members.get(index - 1)).orElseThrow();
        return rest.splice(previousComma, previousComma + 1, "");
    }

    private OptionalInt commaAfter(Member member) {
        Matcher comma = COMMA.matcher(text).region(member.end(), text.length());
        return comma.lookingAt() ? OptionalInt.of(comma.end() - 1) : OptionalInt.empty();
    }

    private Optional<Member> member(int object, String name) {
        return members(object).stream()
                .filter(member -> member.name().equals(name))
                .findFirst();
    }

    private List<Member> members(int object) {
        List<Member> members = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(text.substring(object).toCharArray())) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                int start = object + (int) parser.currentTokenLocation().getCharOffset();
                parser.nextToken();
                int value = object + (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren().finishToken();
                int end = object + (int) parser.currentLocation().getCharOffset();
                members.add(new Member(name, start, value, end));
            }
        }
        return members;
    }

    private int rootOffset() {
        try (JsonParser parser = JSON.createParser(withoutByteOrderMark().toCharArray())) {
            parser.nextToken();
            return (int) parser.currentTokenLocation().getCharOffset();
        }
    }

    /** Replaces a byte order mark with a space, so that offsets stay the same. */
    private String withoutByteOrderMark() {
        return text.startsWith(BYTE_ORDER_MARK) ? " " + text.substring(1) : text;
    }

    private String lineEnd() {
        return text.contains("\r\n") ? "\r\n" : "\n";
    }

    private JsonSettingsEditor splice(int from, int to, String replacement) {
        return new JsonSettingsEditor(text.substring(0, from) + replacement + text.substring(to));
    }
}
