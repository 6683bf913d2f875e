package io.reviewloop.guard;

import io.reviewloop.model.Prose;
import io.reviewloop.secrets.Masking;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Shows a call's arguments without the contents of files, which may hold secrets of no known shape. */
final class Arguments {
    private static final Pattern CONTENT =
            Pattern.compile("(?i).*(text|content|contents|body|patch|diff|data|input|prompt|code|_str|_string)");
    private static final Pattern PLACE = Pattern.compile("(file_)?paths?|url");
    private static final int LONGEST_VALUE = 200;

    private Arguments() {}

    static String show(JsonNode arguments) {
        return arguments.isObject() ? members(arguments) : show("input", arguments);
    }

    static String size(String content) {
        return "(%s)".formatted(Prose.count(content.length(), "character"));
    }

    private static String members(JsonNode object) {
        return object.properties().stream()
                .map(member -> member.getKey() + "=" + show(member.getKey(), member.getValue()))
                .collect(Collectors.joining(", "));
    }

    private static String show(String name, JsonNode value) {
        if (value.isObject()) {
            return "{" + members(value) + "}";
        }
        if (value.isArray()) {
            return value.valueStream().map(item -> show(name, item)).collect(Collectors.joining(", ", "[", "]"));
        }
        String text = value.asString("");
        if (Masking.isSecretName(name)) {
            return Masking.MASK;
        }
        boolean isContent = CONTENT.matcher(name).matches()
                || text.contains("\n")
                || (text.length() > LONGEST_VALUE && !PLACE.matcher(name).matches());
        return isContent ? size(text) : text;
    }
}
