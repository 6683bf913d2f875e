package io.reviewloop.platform.messages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/**
 * The bots' profiles in the jar's folder {@code reviewers}. They are read once, so rules may treat them as constants.
 * They are read here, and not in the package {@code review}, because {@link MarkdownSanitizer} needs their triggers.
 */
public final class ReviewerFiles {
    private static final Map<String, List<String>> INDEX = load("index");
    private static final List<Map<String, Object>> PROFILES =
            strings(INDEX, "profiles").stream().map(ReviewerFiles::values).toList();

    private ReviewerFiles() {}

    public static <T> List<T> profiles(Class<T> type) {
        return PROFILES.stream()
                .map(values -> JsonMapper.shared().convertValue(values, type))
                .toList();
    }

    /** Reads one profile, whether or not the index lists it. */
    public static <T> T profile(String key, Class<T> type) {
        return JsonMapper.shared().convertValue(values(key), type);
    }

    /** Every phrase that is known to start a bot. */
    static List<String> triggers() {
        List<String> phrases = new ArrayList<>(strings(INDEX, "otherTriggers"));
        PROFILES.forEach(values -> phrases.addAll(strings(values, "triggers")));
        return phrases;
    }

    private static Map<String, Object> values(String key) {
        Map<String, Object> values = load(key);
        values.put("key", key);
        return values;
    }

    private static List<String> strings(Map<String, ?> values, String key) {
        if (!(values.get(key) instanceof List<?> list)) {
            throw new IllegalStateException("A file in the folder reviewers lacks the list `%s`.".formatted(key));
        }
        return list.stream().map(String::valueOf).toList();
    }

    private static <T> Map<String, T> load(String name) {
        return new Yaml().load(BundledResources.read("reviewers/" + name + ".yml"));
    }
}
