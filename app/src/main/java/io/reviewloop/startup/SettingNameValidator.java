package io.reviewloop.startup;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.settings.SpellingSuggester;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;

/** Rejects {@code reviewloop.*} settings that do not exist. Spring's own check skips environment variables. */
final class SettingNameValidator {
    private record Setting(String name, Class<?> type) {}

    static final List<String> KNOWN =
            settingsOf("reviewloop", Settings.class).map(Setting::name).toList();

    private static final List<String> LIST_SETTINGS = settingsOf("reviewloop", Settings.class)
            .filter(setting -> setting.type() == List.class)
            .map(Setting::name)
            .toList();

    /** Our variables that are not settings, and those that Kubernetes adds for a service named reviewloop. */
    private static final Pattern IGNORED_VARIABLES =
            Pattern.compile("REVIEWLOOP_(API_TOKEN|URL|(\\w+_)?(SERVICE_\\w+|PORT(_\\d+_\\w+)?))");

    /** The placeholder for the name of a route, a profile or a watch rule in {@link #KNOWN}. */
    private static final String NAME_PLACEHOLDER = "NAME";

    /** The name of a route, a profile or a watch rule. In an environment variable it ends at the next underscore. */
    private static final Pattern MAP_KEY = Pattern.compile(
            "(?i)(?<=^reviewloop\\.(?:notify\\.routes|verify\\.profiles|watch|reviewers)\\.)[a-z][\\w-]*|(?<=^reviewloop_(?:notify_routes|verify_profiles|watch|reviewers)_)[a-z][a-z0-9]*");

    private SettingNameValidator() {}

    static void check(ConfigurableEnvironment environment) {
        environment.getPropertySources().stream()
                .flatMap(source -> source instanceof EnumerablePropertySource<?> enumerable
                        ? Stream.of(enumerable.getPropertyNames())
                        : Stream.empty())
                .filter(name -> name.matches("(?i)reviewloop[._].*")
                        && !IGNORED_VARIABLES.matcher(name).matches())
                .distinct()
                .forEach(SettingNameValidator::check);
    }

    private static void check(String given) {
        Matcher keyMatcher = MAP_KEY.matcher(given);
        String mapKey = keyMatcher.find() ? keyMatcher.group() : NAME_PLACEHOLDER;
        String withPlaceholder = keyMatcher.replaceFirst(NAME_PLACEHOLDER);
        String withoutIndex = withPlaceholder.replaceFirst("(\\[\\d+]|_\\d+_?)$", "");
        if (bindsToAny(withPlaceholder, KNOWN) || bindsToAny(withoutIndex, LIST_SETTINGS)) {
            return;
        }

        if (mapKey.equals(NAME_PLACEHOLDER) && given.matches("(?i)reviewloop[._]notify[._]routes.*")) {
            throw missingNameProblem(given, "route", "notify.routes.payments.slack.url");
        }
        if (mapKey.equals(NAME_PLACEHOLDER) && given.matches("(?i)reviewloop[._]verify[._]profiles.*")) {
            throw missingNameProblem(given, "profile", "verify.profiles.payments.mode");
        }
        if (given.matches("(?i)reviewloop[._]watch(\\[.*|[._]([^._]*|[^a-z].*))?")) {
            throw missingNameProblem(given, "watch rule", "watch.payments.repositories");
        }
        if (given.matches("(?i)reviewloop[._]reviewers(\\[.*|[._][^a-z].*)?")) {
            throw missingNameProblem(given, "reviewer", "reviewers.coderabbit=required");
        }
        String remedy = SpellingSuggester.findClosest(mapKey.equals(NAME_PLACEHOLDER) ? given : withoutIndex, KNOWN)
                .map(name -> "Did you mean %s?".formatted(name.replace(NAME_PLACEHOLDER, mapKey)))
                .orElse("docs/settings.md lists them all.");
        throw Problem.invalid("%s is not a setting. %s".formatted(given, remedy));
    }

    private static Problem missingNameProblem(String given, String kind, String example) {
        return Problem.invalid(
                "%s is not a setting. Each %s needs a name that starts with a letter, as in reviewloop.%s."
                        .formatted(given, kind, example));
    }

    /** Accepts only the spellings that Spring binds. It would silently ignore "reviewloop.max.rounds", for example. */
    private static boolean bindsToAny(String given, List<String> names) {
        String compact = given.replace("-", "").replace("_", "");
        return names.stream()
                .anyMatch(name -> given.equalsIgnoreCase(name.replace('.', '_').replace('-', '_'))
                        || given.equalsIgnoreCase(name.replace("-", "").replace('.', '_'))
                        || compact.equalsIgnoreCase(name.replace("-", "")));
    }

    private static Stream<Setting> settingsOf(String prefix, Class<?> type) {
        if (!type.isRecord()) {
            return Stream.of(new Setting(prefix, type));
        }
        return Stream.of(type.getDeclaredConstructors()[0].getParameters()).flatMap(component -> {
            Name renamed = component.getAnnotation(Name.class);
            String name = renamed != null ? renamed.value() : DataObjectPropertyName.toDashedForm(component.getName());
            ResolvableType value = ResolvableType.forType(component.getParameterizedType());
            return value.toClass() == Map.class
                    ? settingsOf(
                            prefix + "." + name + "." + NAME_PLACEHOLDER,
                            value.getGeneric(1).toClass())
                    : settingsOf(prefix + "." + name, value.toClass());
        });
    }
}
