package io.reviewloop.model;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Small pieces of the sentences that people read. */
public final class Prose {
    /** Characters that show nothing, yet can steer a terminal or make code read as something that it is not. */
    public static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\t]]");

    private Prose() {}

    /** "1 finding", "2 findings". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String needYou(long findings) {
        return findings + (findings == 1 ? " needs you" : " need you");
    }

    /** "a, b and 3 more". */
    public static String list(List<?> items) {
        int shown = 5;
        String some = items.stream()
                .limit(shown)
                .map(item -> clip(oneLine(item.toString()), 80))
                .collect(joining(", "));
        return items.size() > shown ? "%s and %d more".formatted(some, items.size() - shown) : some;
    }

    public static String dollars(double amount) {
        return String.format(Locale.ROOT, "$%,.2f", amount);
    }

    public static String duration(Duration duration) {
        if (duration.toMinutes() > 0 && duration.toSecondsPart() == 0) {
            return count(duration.toMinutes(), "minute");
        }
        return duration.toSeconds() > 0 ? count(duration.toSeconds(), "second") : duration.toMillis() + " ms";
    }

    public static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static String oneLine(String text) {
        return text.replaceAll("[\\s\\v\\p{Cc}]+", " ").strip();
    }

    /** With each {@link #INVISIBLE} character but the line feed spelt out, since people approve what they read. */
    public static String revealed(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> found.group().equals("\n")
                        ? "\n"
                        : "<U+%04X>".formatted(found.group().codePointAt(0)));
    }

    /** PostgreSQL refuses a NUL, and one stray byte must not wedge a loop. */
    public static String storable(String text) {
        return text.replace('\0', '\uFFFD');
    }

    /** The text with a full stop, unless it ends a sentence already. */
    public static String sentence(String text) {
        String stripped = text.strip();
        return stripped.isEmpty() || ".!?…".indexOf(stripped.charAt(stripped.length() - 1)) >= 0
                ? stripped
                : stripped + ".";
    }

    /** The start of the text, in {@code max} characters at most. */
    public static String clip(String text, int max) {
        if (text.length() <= max) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(max - 2)) ? max - 2 : max - 1;
        return text.substring(0, end) + "…";
    }

    /** The end of the text, in {@code max} characters at most. */
    public static String tail(String text, int max) {
        if (text.length() <= max) {
            return text;
        }
        int start = text.length() - max + 1;
        return "…" + text.substring(Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start);
    }
}
