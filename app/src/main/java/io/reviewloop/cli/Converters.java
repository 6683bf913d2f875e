package io.reviewloop.cli;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads values as people type them. */
final class Converters {
    private Converters() {}

    /** Takes {@code dry-run} as well as the API's {@code DRY_RUN}. */
    static <E extends Enum<E>> ITypeConverter<E> choice(Class<E> type) {
        return typed -> Arrays.stream(type.getEnumConstants())
                .filter(value -> word(value.name()).equals(word(typed)))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'%s' is not one of %s."
                        .formatted(
                                typed,
                                Arrays.stream(type.getEnumConstants())
                                        .map(value -> word(value.name()))
                                        .collect(Collectors.joining(", ")))));
    }

    static String word(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static Duration duration(String typed) {
        Matcher parts = Pattern.compile("(\\d{1,6})([smh]?)").matcher(typed);
        if (!parts.matches()) {
            throw new TypeConversionException("'%s' is not a time. Write it as 90s, 30m or 2h.".formatted(typed));
        }
        long amount = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "h" -> Duration.ofHours(amount);
            case "m" -> Duration.ofMinutes(amount);
            default -> Duration.ofSeconds(amount);
        };
    }
}
