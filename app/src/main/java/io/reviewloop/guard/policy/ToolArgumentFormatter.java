package io.reviewloop.guard.policy;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.secrets.SecretMasker;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Formats a tool call's arguments for display. It omits file contents, which may hold secrets that masking misses. */
final class ToolArgumentFormatter {
    private static final Pattern CONTENT =
            Pattern.compile("(?i).*(text|content|contents|body|patch|diff|data|input|prompt|code|_str|_string)");
    private static final Pattern PATH_OR_URL = Pattern.compile("(file_)?paths?|url");
    private static final int MAX_VALUE_LENGTH = 200;

    private ToolArgumentFormatter() {}

    static String format(JsonNode arguments) {
        return arguments.isObject() ? members(arguments) : format("input", arguments);
    }

    static String describeSize(String content) {
        return "(%s)".formatted(TextFormat.count(content.length(), "character"));
    }

    private static String members(JsonNode object) {
        return object.properties().stream()
                .map(member -> member.getKey() + "=" + format(member.getKey(), member.getValue()))
                .collect(Collectors.joining(", "));
    }

    private static String format(String name, JsonNode value) {
        if (value.isObject()) {
            return "{" + members(value) + "}";
        }
        if (value.isArray()) {
            return value.valueStream().map(item -> format(name, item)).collect(Collectors.joining(", ", "[", "]"));
        }
        String text = value.asString("");
        if (SecretMasker.isSecretName(name)) {
            return SecretMasker.MASK;
        }
        boolean tooLong =
                text.length() > MAX_VALUE_LENGTH && !PATH_OR_URL.matcher(name).matches();
        return tooLong || text.contains("\n") || CONTENT.matcher(name).matches() ? describeSize(text) : text;
    }
}
