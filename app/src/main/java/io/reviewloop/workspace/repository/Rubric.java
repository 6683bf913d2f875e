package io.reviewloop.workspace.repository;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.settings.YamlValue;
import io.reviewloop.review.Action;
import io.reviewloop.review.RubricRule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The rubric rules that a judge may cite: the built-in ones in config/rubric.yml, and a repository's own. */
public final class Rubric {
    private static final Pattern ID = Pattern.compile("(fix|decline|escalate)(\\.[a-z0-9]+(-[a-z0-9]+){0,9}){1,3}");
    private static final List<RubricRule> BUILT_IN = read(
            YamlValue.parse("config/rubric.yml", BundledResources.read("config/rubric.yml"))
                    .fields(List.of("rubric"))
                    .get("rubric"),
            List.of());

    /** Repositories could define these ids before they were built in, so a repository's wording replaces ours. */
    private static final Set<String> REDEFINABLE =
            Set.of("decline.incorrect", "decline.intended", "decline.already-handled", "decline.out-of-scope");

    private Rubric() {}

    public static List<RubricRule> of(RepositorySettings repository) {
        Set<String> own = repository.rubric().stream().map(RubricRule::id).collect(Collectors.toSet());
        return Lists.concat(
                BUILT_IN.stream().filter(rule -> !own.contains(rule.id())).toList(), repository.rubric());
    }

    static List<RubricRule> readRepositoryRules(YamlValue list) {
        return read(
                list,
                BUILT_IN.stream()
                        .filter(rule -> !REDEFINABLE.contains(rule.id()))
                        .toList());
    }

    private static List<RubricRule> read(YamlValue list, List<RubricRule> existing) {
        Set<String> ids = existing.stream().map(RubricRule::id).collect(Collectors.toCollection(HashSet::new));
        List<RubricRule> rules = new ArrayList<>();
        for (YamlValue item : list.items()) {
            var fields = item.fields(List.of("id", "when"));
            if (fields.get("id").isAbsent() || fields.get("when").isAbsent()) {
                throw item.error("a rubric rule needs both `id` and `when`.");
            }
            String id = fields.get("id").text();
            Matcher match = ID.matcher(id);
            if (!match.matches()) {
                throw item.error(
                        "\"%s\" is not a rule id. Write its action, a dot and a lower-case name, as in escalate.billing."
                                .formatted(TextFormat.truncate(id, 60)));
            }
            if (!ids.add(id)) {
                throw item.error("there is a rule %s already. Give this one another id.".formatted(id));
            }
            Action action = Action.valueOf(match.group(1).toUpperCase(Locale.ROOT));
            rules.add(new RubricRule(id, action, fields.get("when").text()));
        }
        return List.copyOf(rules);
    }
}
