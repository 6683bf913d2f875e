package io.reviewloop.guard.policy;

import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.GuardPolicy.Hazard;
import io.reviewloop.guard.GuardPolicy.Rule;
import io.reviewloop.guard.GuardPolicy.Tolerance;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.settings.YamlValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses the guard policy. Anything that could silently leave a guard rule without effect is an error. */
public final class GuardPolicyParser {
    private static final String BUILT_IN_FILE = "config/guard.yml";
    /** A word processor's characters, or a comma-separated list, would keep a pattern from ever matching. */
    private static final Pattern SUSPICIOUS_CHARACTERS =
            Pattern.compile("[\\p{Cf}\\p{Pi}\\p{Pf}\\u00A0\\u2013\\u2014]|, ");

    private static final GuardPolicy EMPTY_POLICY =
            new GuardPolicy(List.of(), List.of(), List.of(), new Tolerance(0, 0, Duration.ZERO));
    public static final GuardPolicy BUILT_IN =
            read(YamlValue.parse(BUILT_IN_FILE, BundledResources.read(BUILT_IN_FILE)), EMPTY_POLICY);

    private GuardPolicyParser() {}

    /** A top-level key that is left out keeps its built-in value. */
    public static GuardPolicy parse(String file, String source) {
        return read(YamlValue.parse(file, source), BUILT_IN);
    }

    private static GuardPolicy read(YamlValue file, GuardPolicy base) {
        if (file.isAbsent()) {
            throw file.error("it is empty. Start from a copy of %s.".formatted(BUILT_IN_FILE));
        }
        var fields = file.fields(List.of("rules", "protected-branches", "read-only-tools", "quarantine"));
        return new GuardPolicy(
                fields.get("rules").orElse(base.rules(), GuardPolicyParser::rules),
                fields.get("protected-branches").orElse(base.protectedBranches(), GuardPolicyParser::names),
                fields.get("read-only-tools").orElse(base.readOnlyTools(), GuardPolicyParser::names),
                tolerance(fields.get("quarantine"), base.tolerance()));
    }

    private static Tolerance tolerance(YamlValue quarantine, Tolerance defaults) {
        var fields = quarantine.fields(List.of("repository-after", "worker-after", "within-minutes"));
        return new Tolerance(
                fields.get("repository-after").orElse(defaults.repositoryAfter(), value -> number(value, 0)),
                fields.get("worker-after").orElse(defaults.workerAfter(), value -> number(value, 0)),
                fields.get("within-minutes").orElse(defaults.within(), value -> Duration.ofMinutes(number(value, 1))));
    }

    private static List<Rule> rules(YamlValue list) {
        Set<String> ids = new HashSet<>(Set.of(GuardPolicy.QUARANTINE));
        List<Rule> rules = new ArrayList<>();
        for (YamlValue item : list.items()) {
            Rule rule = rule(item);
            if (!ids.add(rule.id())) {
                throw item.error("there is a rule %s already. Give this one another id.".formatted(rule.id()));
            }
            rules.add(rule);
        }
        return List.copyOf(rules);
    }

    private static Rule rule(YamlValue item) {
        var fields = item.fields(List.of("id", "action", "reason", "detects", "commands", "tools", "paths", "except"));
        if (Stream.of("id", "action", "reason").map(fields::get).anyMatch(YamlValue::isAbsent)) {
            throw item.error("a rule needs `id`, `action` and `reason`.");
        }
        if (Stream.of("detects", "commands", "tools", "paths")
                .map(fields::get)
                .allMatch(value -> value.items().isEmpty())) {
            throw item.error("this rule matches nothing. Give it `detects`, `commands`, `tools` or `paths`.");
        }
        String id = fields.get("id").text();
        if (!id.matches("[a-z0-9][a-z0-9.-]{0,59}")) {
            throw invalid(fields.get("id"), "\"%s\" is not a rule id. Use lower-case letters, digits and hyphens.");
        }
        return new Rule(
                id,
                fields.get("action").asEnum(GuardPolicy.Effect.class).orElseThrow(),
                TextFormat.asSentence(TextFormat.oneLine(fields.get("reason").text())),
                fields.get("detects").items().stream()
                        .map(GuardPolicyParser::hazard)
                        .toList(),
                patterns(fields.get("commands")),
                names(fields.get("tools")),
                patterns(fields.get("paths")),
                patterns(fields.get("except")));
    }

    private static Hazard hazard(YamlValue value) {
        return EnumSet.allOf(Hazard.class).stream()
                .filter(hazard -> hazard.name().replace('_', '-').equalsIgnoreCase(value.text()))
                .findFirst()
                .orElseThrow(
                        () -> invalid(value, "`detects` has \"%s\". Use force-push, protected-push or outside-write."));
    }

    private static List<String> names(YamlValue list) {
        for (YamlValue item : list.items()) {
            if (item.text().matches("(?s).*[\\s,].*")) {
                throw invalid(item, "\"%s\" is not one name. Write several as [one, another].");
            }
        }
        return patterns(list);
    }

    private static List<String> patterns(YamlValue list) {
        return list.items().stream().map(GuardPolicyParser::pattern).toList();
    }

    private static String pattern(YamlValue value) {
        String text = value.text();
        if (SUSPICIOUS_CHARACTERS.matcher(text).find()) {
            throw invalid(
                    value,
                    "\"%s\" has a comma, a curly quote, a long dash or an invisible character. Use plain characters, and write several patterns as [one, another].");
        }
        return text;
    }

    private static int number(YamlValue value, int minimum) {
        if (!value.text().matches("\\d{1,6}") || Integer.parseInt(value.text()) < minimum) {
            throw invalid(value, value.name() + " is \"%s\". Give a whole number, " + minimum + " or more.");
        }
        return Integer.parseInt(value.text());
    }

    private static Problem invalid(YamlValue value, String format) {
        return value.error(format.formatted(TextFormat.truncate(value.text(), 60)));
    }
}
