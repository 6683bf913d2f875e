package io.reviewloop.ui.cli;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converts option values from the form in which people type them. */
final class OptionConverters {
    private OptionConverters() {}

    /** Accepts {@code dry-run} as well as the API's {@code DRY_RUN}. */
    static <E extends Enum<E>> ITypeConverter<E> forEnum(Class<E> type) {
        return input -> Arrays.stream(type.getEnumConstants())
                .filter(value -> toKebabCase(value.name()).equals(toKebabCase(input)))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'%s' is not one of %s."
                        .formatted(
                                input,
                                Arrays.stream(type.getEnumConstants())
                                        .map(value -> toKebabCase(value.name()))
                                        .collect(Collectors.joining(", ")))));
    }

    static String toKebabCase(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Duration parseDuration(String input) {
        Matcher parts = Pattern.compile("(\\d{1,6})([smh]?)").matcher(input);
        if (!parts.matches()) {
            throw new TypeConversionException("'%s' is not a time. Write it as 90s, 30m or 2h.".formatted(input));
        }
        long amount = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "h" -> Duration.ofHours(amount);
            case "m" -> Duration.ofMinutes(amount);
            default -> Duration.ofSeconds(amount);
        };
    }
}
