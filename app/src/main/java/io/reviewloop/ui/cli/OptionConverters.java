package io.reviewloop.ui.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Converts option values from the form in which people type them. */
final class OptionConverters {
    private OptionConverters() {}

    /** Accepts {@code dry-run} as well as the API's {@code DRY_RUN}. */
    static <E extends Enum<?>> void registerEnum(CommandLine commands, Class<E> type) {
        List<String> names = Stream.of(type.getEnumConstants())
                .map(value -> toKebabCase(value.name()))
                .toList();
        commands.registerConverter(type, input -> {
            int index = names.indexOf(toKebabCase(input));
            if (index < 0) {
                throw new TypeConversionException("'%s' is not one of %s.".formatted(input, String.join(", ", names)));
            }
            return type.getEnumConstants()[index];
        });
    }

    static String toKebabCase(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Duration parseDuration(String input) {
        if (!input.matches("\\d{1,6}[smh]?")) {
            throw new TypeConversionException("'%s' is not a duration. Write it as 90s, 30m or 2h.".formatted(input));
        }
        return DurationStyle.SIMPLE.parse(input, ChronoUnit.SECONDS);
    }
}
