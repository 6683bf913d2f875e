package io.reviewloop.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.io.ClassPathResource;

/** Checks that docs/settings.md and the code have the same settings and defaults. */
class SettingsDocumentationTest {
    private static final Pattern NAME = Pattern.compile("(?<=`)reviewloop\\.[\\w.-]*\\w(?=[`=])");

    /** Matches a default that is a literal value. Any other text describes what happens when the setting is unset. */
    private static final Pattern VALUE = Pattern.compile("`[^`]+`|\\d\\S*|true|false");

    private static final String WATCH_RULE = "reviewloop.watch.NAME.";

    /** A row of a settings table. {@code defaults} is empty if the table has no such column. */
    private record Row(String names, String defaults, String whole) {}

    private final String page = Files.readString(Path.of("../docs/settings.md"));

    SettingsDocumentationTest() throws IOException {}

    @Test
    void theTablesHaveEverySettingAndThePageNamesNoOther() {
        assertThat(rows().stream().flatMap(row -> namesIn(row.whole()))).containsAll(SettingNameValidator.KNOWN);
        assertThat(namesIn(page)).isSubsetOf(SettingNameValidator.KNOWN);
    }

    @Test
    void everyDocumentedDefaultMatchesTheCode() throws Exception {
        Settings untouched = SettingsTest.read();
        List<String> stated = new ArrayList<>();
        for (Row row : rows()) {
            for (String name : namesIn(row.names()).toList()) {
                if (VALUE.matcher(row.defaults()).matches()) {
                    String value = row.defaults().replace("`", "").replace("~", "${user.home}");
                    assertThat(effectOf(name, name + "=" + value))
                            .as("%s on the page", name)
                            .isEqualTo(name.startsWith(WATCH_RULE) ? effectOf(name) : valueOf(name, untouched));
                    stated.add(name);
                }
            }
        }
        for (String name : SettingNameValidator.KNOWN) {
            if (!stated.contains(name)) {
                assertThat(valueOf(name, untouched))
                        .as("%s, for which the page has no default", name)
                        .isIn(null, "", List.of(), Map.of());
            }
        }
    }

    @Test
    void theDocumentedServerAndLauncherDefaultsMatchTheCode() throws IOException {
        var yaml = new YamlPropertiesFactoryBean();
        yaml.setResources(new ClassPathResource("config/defaults.yml"));
        Properties defaults = yaml.getObject();

        assertThat(defaultOf("`server.port`"))
                .isEqualTo(defaults.getProperty("server.address") + ", " + defaults.getProperty("server.port"));
        assertThat(Path.of("../reviewloop"))
                .content()
                .contains("${JAVA_OPTS:-%s}".formatted(defaultOf("`JAVA_OPTS`").replace("`", "")));
    }

    /** A watch rule's defaults are visible only on an actual rule, which requires its repositories to be set. */
    private static Object effectOf(String name, String... settings) throws Exception {
        if (!name.startsWith(WATCH_RULE)) {
            return valueOf(name, SettingsTest.read(settings));
        }
        return SettingsTest.read(Stream.concat(Stream.of(WATCH_RULE + "repositories=harbour/*"), Stream.of(settings))
                        .toArray(String[]::new))
                .watchRules();
    }

    private String defaultOf(String name) {
        return rows().stream()
                .filter(row -> row.names().contains(name))
                .findFirst()
                .orElseThrow()
                .defaults();
    }

    private List<Row> rows() {
        return page.lines()
                .filter(line -> line.startsWith("| `"))
                .map(line -> {
                    String[] cells = line.substring(1, line.lastIndexOf('|')).split("\\|", -1);
                    return new Row(cells[0], cells.length > 2 ? cells[1].strip() : "", line);
                })
                .toList();
    }

    private static Stream<String> namesIn(String text) {
        return NAME.matcher(text).results().map(MatchResult::group);
    }

    /**
     * Returns the bound value, wherever its default is defined. For a setting under a user-chosen name, returns the
     * whole map.
     */
    private static Object valueOf(String name, Settings settings) throws ReflectiveOperationException {
        Object value = settings;
        for (String word : name.substring("reviewloop.".length()).split("\\.", -1)) {
            if (value instanceof Record group) {
                value = member(group, word);
            }
        }
        return value;
    }

    private static Object member(Record group, String word) throws ReflectiveOperationException {
        RecordComponent[] components = group.getClass().getRecordComponents();
        for (int i = 0; i < components.length; i++) {
            Name renamed = group.getClass()
                    .getDeclaredConstructors()[0]
                    .getParameters()[i]
                    .getAnnotation(Name.class);
            if (word.equals(
                    renamed != null ? renamed.value() : DataObjectPropertyName.toDashedForm(components[i].getName()))) {
                return components[i].getAccessor().invoke(group);
            }
        }
        throw new AssertionError(word + " is not in " + group.getClass());
    }
}
