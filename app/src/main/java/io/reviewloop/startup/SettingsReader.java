package io.reviewloop.startup;

import io.reviewloop.notification.NotifySettingsValidator;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Effort;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.unit.DataSize;

/** Binds and validates the settings. An unknown or invalid setting stops the start, with a message that names it. */
public final class SettingsReader {
    private SettingsReader() {}

    public static Settings read(ConfigurableEnvironment environment) {
        SettingNameValidator.check(environment);
        Settings settings;
        try {
            settings =
                    Binder.get(environment).bindOrCreate("reviewloop", Bindable.of(Settings.class), new StrictValues());
        } catch (BindException e) {
            throw explain(e);
        }
        SettingConstraints.check(settings);
        settings.check();
        NotifySettingsValidator.check(settings.notifications(), environment.getProperty("spring.mail.host", ""));
        return settings;
    }

    private static Problem explain(BindException e) {
        String fault =
                e.getProperty() == null ? "not valid" : "\"" + e.getProperty().getValue() + "\"";
        Class<?> element = e.getTarget().getType().getGeneric(0).toClass();
        String expected = element.isEnum()
                ? "a list in which each entry is " + describe(element)
                : describe(e.getTarget().getType().toClass());
        return Problem.invalid("%s is %s. It must be %s.".formatted(e.getName(), fault, expected));
    }

    private static String describe(Class<?> type) {
        if (type.isEnum()) {
            String constants = Arrays.toString(type.getEnumConstants());
            return "one of " + constants.toLowerCase(Locale.ROOT).replace('_', '-');
        }
        return switch (type.getSimpleName()) {
            case "Duration" -> "a number with a unit, such as 500ms, 30s, 20m or 1h";
            case "DataSize" -> "a size with a unit, such as 512MB or 8GB";
            case "double", "Double" -> "an amount of US dollars, such as 50 or 7.5";
            case "boolean", "Boolean" -> "true or false";
            case "int", "Integer" -> "a whole number";
            default -> "text, or a list with no gaps";
        };
    }

    /** Spring would read a timeout of "20" as milliseconds, and an empty value as null. This rejects both. */
    private static final class StrictValues implements BindHandler {
        @Override
        public void onFinish(
                ConfigurationPropertyName name, Bindable<?> target, BindContext context, @Nullable Object result) {
            ConfigurationProperty property = context.getConfigurationProperty();
            if (property == null || !property.getName().equals(name)) {
                return;
            }
            Class<?> type = target.getType().toClass();
            String value = property.getValue().toString().strip();
            boolean needsValue = type == Duration.class
                    || type == DataSize.class
                    || type == Boolean.class
                    || (type.isEnum() && type != Effort.class);
            if ((needsValue && value.isEmpty()) || (type == Duration.class && value.matches("0*[1-9]\\d*"))) {
                throw new IllegalArgumentException(value);
            }
        }
    }
}
