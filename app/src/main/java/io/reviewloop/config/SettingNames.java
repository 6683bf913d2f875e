package io.reviewloop.config;

import io.reviewloop.model.Problem;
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

/** Finds {@code reviewloop.*} settings that do not exist. Spring's own check passes over the environment. */
final class SettingNames {

    private record Leaf(String name, Class<?> type) {}

    static final List<String> KNOWN =
            leaves("reviewloop", Settings.class).map(Leaf::name).toList();

    private static final List<String> LISTS = leaves("reviewloop", Settings.class)
            .filter(leaf -> leaf.type() == List.class)
            .map(Leaf::name)
            .toList();

    /** Ours but no settings, and those that Kubernetes adds for a service named reviewloop. */
    private static final Pattern OTHER_VARIABLES =
            Pattern.compile("REVIEWLOOP_(API_TOKEN|URL|(\\w+_)?(SERVICE_\\w+|PORT(_\\d+_\\w+)?))");

    /** Stands for the name of a route, a profile or a watch rule in {@link #KNOWN}. */
    private static final String ANY_NAME = "NAME";

    /** In a variable, every underscore ends a word. */
    private static final Pattern CHOSEN_NAME = Pattern.compile(
            "(?i)(?<=^reviewloop\\.(?:notify\\.routes|verify\\.profiles|watch)\\.)[a-z][\\w-]*|(?<=^reviewloop_(?:notify_routes|verify_profiles|watch)_)[a-z][a-z0-9]*");

    private SettingNames() {}

    static void check(ConfigurableEnvironment environment) {
        environment.getPropertySources().stream()
                .flatMap(source -> source instanceof EnumerablePropertySource<?> listed
                        ? Stream.of(listed.getPropertyNames())
                        : Stream.empty())
                .filter(name -> name.matches("(?i)reviewloop[._].*")
                        && !OTHER_VARIABLES.matcher(name).matches())
                .distinct()
                .forEach(SettingNames::check);
    }

    private static void check(String given) {
        Matcher chosen = CHOSEN_NAME.matcher(given);
        String chosenName = chosen.find() ? chosen.group() : ANY_NAME;
        String general = chosen.replaceFirst(ANY_NAME);
        String withoutIndex = general.replaceFirst("(\\[\\d+]|_\\d+_?)$", "");
        if (spellsOneOf(general, KNOWN) || spellsOneOf(withoutIndex, LISTS)) {
            return;
        }

        if (chosenName.equals(ANY_NAME) && given.matches("(?i)reviewloop[._]notify[._]routes.*")) {
            throw unnamed(given, "route", "notify.routes.payments.slack.url");
        }
        if (chosenName.equals(ANY_NAME) && given.matches("(?i)reviewloop[._]verify[._]profiles.*")) {
            throw unnamed(given, "profile", "verify.profiles.payments.mode");
        }
        if (given.matches("(?i)reviewloop[._]watch(\\[.*|[._]([^._]*|[^a-z].*))?")) {
            throw unnamed(given, "watch rule", "watch.payments.repositories");
        }
        throw Problem.invalid("%s is not a setting. %s"
                .formatted(
                        given,
                        Names.nearest(chosenName.equals(ANY_NAME) ? given : withoutIndex, KNOWN)
                                .map(name -> name.replace(ANY_NAME, chosenName))
                                .map("Did you mean %s?"::formatted)
                                .orElse("docs/settings.md lists them all.")));
    }

    private static Problem unnamed(String given, String thing, String example) {
        return Problem.invalid(
                "%s is not a setting. Each %s needs a name that starts with a letter, as in reviewloop.%s."
                        .formatted(given, thing, example));
    }

    /** Only the spellings that Spring binds: "reviewloop.max.rounds" would be passed over. */
    private static boolean spellsOneOf(String given, List<String> names) {
        return names.stream()
                .anyMatch(name -> given.equalsIgnoreCase(name.replaceAll("[.-]", "_"))
                        || given.equalsIgnoreCase(name.replace("-", "").replace('.', '_'))
                        || given.replaceAll("[-_]", "").equalsIgnoreCase(name.replace("-", "")));
    }

    private static Stream<Leaf> leaves(String prefix, Class<?> type) {
        if (!type.isRecord()) {
            return Stream.of(new Leaf(prefix, type));
        }
        return Stream.of(type.getDeclaredConstructors()[0].getParameters()).flatMap(component -> {
            Name renamed = component.getAnnotation(Name.class);
            String name = renamed != null ? renamed.value() : DataObjectPropertyName.toDashedForm(component.getName());
            return component.getType() == Map.class
                    ? leaves(
                            prefix + "." + name + "." + ANY_NAME,
                            ResolvableType.forType(component.getParameterizedType())
                                    .getGeneric(1)
                                    .toClass())
                    : leaves(prefix + "." + name, component.getType());
        });
    }
}
