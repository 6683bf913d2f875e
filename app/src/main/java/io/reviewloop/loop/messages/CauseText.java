package io.reviewloop.loop.messages;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.ReviewReport;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import org.yaml.snakeyaml.Yaml;

/** Renders a cause from {@code templates/causes.yml}, for the operator or for the author of the pull request. */
public final class CauseText {
    private static final Map<String, Map<String, String>> TEMPLATES =
            new Yaml().load(BundledResources.read("templates/causes.yml"));
    private static final Map<String, Object> FOR_OPERATOR = phrases(true, true, false);
    private static final Map<String, Object> FOR_DASHBOARD = phrases(true, false, false);
    private static final Map<String, Object> FOR_AUTHOR = phrases(false, false, false);
    private static final Map<String, Object> FOR_OPERATOR_OF_RUN = phrases(true, false, true);
    private static final Map<String, Object> FOR_AUTHOR_OF_RUN = phrases(false, false, true);

    private CauseText() {}

    /** The text for the API, logs and notifications. */
    public static String forOperator(long loopId, LoopStatus status) {
        var shared = new HashMap<>(FOR_OPERATOR);
        shared.put("loop", loopId);
        return needYou(status) + render(status.cause(), shared);
    }

    /** The text of a cause that keeps a pull request from getting a loop. */
    public static String forOperator(Cause cause) {
        return render(cause, FOR_OPERATOR);
    }

    /** The operator's text without commands and exception names. The page itself shows how many findings need you. */
    public static String forDashboard(Cause cause) {
        return render(cause, FOR_DASHBOARD);
    }

    /** The text for the status comment. The caller must sanitize it. */
    public static String forAuthor(LoopStatus status) {
        return needYou(status) + render(status.cause(), FOR_AUTHOR);
    }

    /** The text that {@code reviewloop run} prints. */
    public static String forOperatorOfRun(LoopStatus status) {
        return needYou(status) + render(status.cause(), FOR_OPERATOR_OF_RUN);
    }

    /** The text for a status comment that {@code reviewloop run} writes. The caller must sanitize it. */
    static String forAuthorOfRun(LoopStatus status) {
        return needYou(status) + render(status.cause(), FOR_AUTHOR_OF_RUN);
    }

    /** A loop must never look simply done while escalations remain. */
    private static String needYou(LoopStatus status) {
        return status.proof() == null || status.needsYou() == 0 ? "" : TextFormat.needYou(status.needsYou()) + ". ";
    }

    private static Map<String, Object> phrases(boolean operator, boolean api, boolean run) {
        Map<String, Object> values = new HashMap<>(
                Map.of("operator", operator, "api", api, "dashboard", operator && !api && !run, "run", run));
        requireNonNull(TEMPLATES.get("phrases"))
                .forEach((name, phrase) -> values.put(name, TemplateRenderer.renderSource(phrase, values)));
        return values;
    }

    private static String render(Object causeOrPart, Map<String, Object> shared) {
        Map<String, Object> values = new HashMap<>(shared);
        for (RecordComponent component : causeOrPart.getClass().getRecordComponents()) {
            String name = component.getName();
            Object value = ReflectionUtils.invokeMethod(component.getAccessor(), causeOrPart);
            values.put(
                    name,
                    value instanceof ReviewReport.UnreadFiles unread
                            ? unread.sentence(String.valueOf(values.get("reviewer")))
                            : format(value, shared));
            if (value instanceof List<?> list) {
                putCount(values, name, list.size());
                values.put(name + "_and", TextFormat.list(list).replaceFirst(", ([^,]*)$", " and $1"));
                values.put(name + "_csv", list.stream().map(String::valueOf).collect(joining(",")));
            } else if (value instanceof Number number) {
                putCount(values, name, number.longValue());
                values.put(name + "_grouped", TextFormat.grouped(number.longValue()));
            }
        }
        String template = causeOrPart instanceof Cause cause
                ? template("causes", cause.wireName())
                : template("parts", causeOrPart.getClass().getSimpleName());
        // A section that is left out leaves the spaces around it.
        return TemplateRenderer.renderSource(template, values).replaceAll("(?<=\\S) {2,}", " ");
    }

    private static String template(String group, String name) {
        return requireNonNull(requireNonNull(TEMPLATES.get(group)).get(name), name);
    }

    private static void putCount(Map<String, Object> values, String name, long count) {
        values.putAll(Map.of(name + "_count", count, name + "_any", count > 0, name + "_s", count == 1 ? "" : "s"));
    }

    private static Object format(@Nullable Object value, Map<String, Object> shared) {
        if (value instanceof CommitId commit) {
            return commit.abbreviated();
        } else if (value instanceof Duration duration) {
            return TextFormat.duration(duration);
        } else if (value instanceof Instant time) {
            return TextFormat.time(time);
        } else if (value instanceof Double dollars) {
            return TextFormat.dollars(dollars);
        } else if (value instanceof List<?> list) {
            return TextFormat.list(list);

        } else if (value instanceof Enum<?> constant) {
            return Stream.of(constant.getDeclaringClass().getEnumConstants())
                    .collect(toMap(Enum::name, constant::equals));
        } else if (value instanceof Record part) {
            return render(part, shared);
        }
        return value == null ? "" : value;
    }
}
