package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.process.SearchPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The environment of a program that must not learn the service's secrets.
 *
 * @param added the values that the operator passed on, which logs must not show
 */
public record CleanEnvironment(Map<String, String> variables, List<String> added) {
    private static final Pattern ALLOWED = Pattern.compile(
            "(?i)PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|JAVA_HOME|SSL_CERT_(FILE|DIR)"
                    + "|SYSTEMROOT|COMSPEC|PATHEXT|TEMP|TMP|USERPROFILE|(LOCAL)?APPDATA");
    /** Hiding a value as short as "1" or "true" would only garble the log. */
    private static final int MIN_SECRET_LENGTH = 8;

    /** Each extra is {@code NAME}, which passes the service's own value on, or {@code NAME=value}. */
    public static CleanEnvironment of(Map<String, String> serviceEnvironment, List<String> extras) {
        Map<String, String> added = resolveExtras(serviceEnvironment, extras);
        Map<String, String> variables = new HashMap<>(serviceEnvironment);
        variables.keySet().removeIf(name -> !ALLOWED.matcher(name).matches());
        variables.computeIfPresent(
                "PATH", (name, whole) -> SearchPath.in(serviceEnvironment).value());
        variables.putAll(added);
        return new CleanEnvironment(Map.copyOf(variables), List.copyOf(added.values()));
    }

    /** Returns only the variables that {@code extras} names. */
    static Map<String, String> resolveExtras(Map<String, String> serviceEnvironment, List<String> extras) {
        Map<String, String> added = new HashMap<>();
        for (String extra : extras) {
            String[] parts = extra.split("=", 2);
            Optional.ofNullable(parts.length == 2 ? parts[1] : serviceEnvironment.get(extra))
                    .ifPresent(value -> added.put(parts[0], value));
        }
        return added;
    }

    public String redact(String log) {
        String redacted = log;
        for (String value : added) {
            redacted = value.length() < MIN_SECRET_LENGTH ? redacted : redacted.replace(value, "***");
        }
        return redacted;
    }

    @Override
    public String toString() {
        return variables.keySet().toString();
    }
}
