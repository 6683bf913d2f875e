package io.reviewloop.plugin;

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

/** The text of a JSON file that is somebody else's. Edits are spliced in, so that their comments and layout stay. */
record SettingsText(String text) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final Pattern COMMA = Pattern.compile("(?:\\s++|//[^\\n]*+|/\\*(?s:.*?)\\*/)*+,");
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** Offsets in the text: of its name, of its value, and past its value. */
    private record Member(String name, int start, int value, int end) {}

    /** The missing node, if there is no value in it. */
    JsonNode tree() {
        return JSON.readTree(parseable());
    }

    SettingsText with(String section, String name, JsonNode value) {
        if (tree().isMissingNode()) {
            return new SettingsText(text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + "{\n}\n")
                    .with(section, name, value);
        }
        Member holder = member(root(), section).orElse(null);
        if (holder == null) {
            return insert(root(), "  ", section, "{" + lineEnd() + "  }").with(section, name, value);
        }
        return member(holder.value(), name)
                .map(old -> splice(old.value(), old.end(), value.toString()))
                .orElseGet(() -> insert(holder.value(), "    ", name, value.toString()));
    }

    /** The section goes too, if nothing at all is left in it. */
    SettingsText without(String section, String name) {
        SettingsText rest = remove(member(root(), section).orElseThrow().value(), name);
        Member holder = rest.member(root(), section).orElseThrow();
        return rest.text.substring(holder.value() + 1, holder.end() - 1).isBlank()
                ? rest.remove(root(), section)
                : rest;
    }

    private SettingsText insert(int object, String indent, String name, String value) {
        String entry = "%s%s\"%s\": %s%s"
                .formatted(lineEnd(), indent, name, value, members(object).isEmpty() ? "" : ",");
        return splice(object + 1, object + 1, entry);
    }

    private SettingsText remove(int object, String name) {
        List<Member> members = members(object);
        Member member = member(object, name).orElseThrow();
        int index = members.indexOf(member);
        OptionalInt comma = commaAfter(member);
        SettingsText rest = comma.isPresent() ? splice(comma.getAsInt(), comma.getAsInt() + 1, "") : this;
        String before = text.substring(0, member.start());
        String trimmed = before.stripTrailing();
        // After a line comment, the line end has to stay.
        boolean afterComment = trimmed.substring(trimmed.lastIndexOf('\n') + 1).contains("//");
        rest = rest.splice(afterComment ? member.start() : trimmed.length(), member.end(), "");
        if (comma.isPresent() || index == 0) {
            return rest;
        }
        int earlier = commaAfter(members.get(index - 1)).orElseThrow();
        return rest.splice(earlier, earlier + 1, "");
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
                members.add(new Member(
                        name,
                        start,
                        value,
                        object + (int) parser.currentLocation().getCharOffset()));
            }
        }
        return members;
    }

    private int root() {
        try (JsonParser parser = JSON.createParser(parseable().toCharArray())) {
            parser.nextToken();
            return (int) parser.currentTokenLocation().getCharOffset();
        }
    }

    /** With the same offsets. */
    private String parseable() {
        return text.startsWith(BYTE_ORDER_MARK) ? " " + text.substring(1) : text;
    }

    private String lineEnd() {
        return text.contains("\r\n") ? "\r\n" : "\n";
    }

    private SettingsText splice(int from, int to, String replacement) {
        return new SettingsText(text.substring(0, from) + replacement + text.substring(to));
    }
}
