package io.reviewloop.platform.messages;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats counts, lists, times and other small parts of messages for people. */
public final class TextFormat {
    /** Invisible characters that can control a terminal, or make code look like something else. */
    public static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\t]]");

    private static final Pattern SPACES_AND_CONTROLS = Pattern.compile("[\\s\\v\\p{Cc}]+");

    private TextFormat() {}

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String needYou(long findings) {
        return findings + (findings == 1 ? " needs you" : " need you");
    }

    /** Returns text such as "a, b and 3 more". */
    public static String list(List<?> items) {
        int shown = 5;
        String some = items.stream()
                .limit(shown)
                .map(item -> truncate(oneLine(item.toString()), 80))
                .collect(joining(", "));
        return items.size() > shown ? "%s and %d more".formatted(some, items.size() - shown) : some;
    }

    public static String dollars(double amount) {
        // One call of a model can cost less than a cent, which must not look free.
        return String.format(Locale.ROOT, amount > 0 && amount < 0.01 ? "$%.4f" : "$%,.2f", amount);
    }

    /** Returns text such as "12,000". */
    public static String grouped(long number) {
        return String.format(Locale.ROOT, "%,d", number);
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
        return SPACES_AND_CONTROLS.matcher(text).replaceAll(" ").strip();
    }

    /** Spells out each {@link #INVISIBLE} character but the line feed, because people must see what they approve. */
    public static String escapeInvisible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> found.group().equals("\n")
                        ? "\n"
                        : "<U+%04X>".formatted(found.group().codePointAt(0)));
    }

    /** PostgreSQL rejects NUL characters, and one stray byte must not block a loop. */
    public static String replaceNul(String text) {
        return text.replace('\0', '\uFFFD');
    }

    /** Adds a full stop, unless the text already ends a sentence. */
    public static String asSentence(String text) {
        String stripped = text.strip();
        return stripped.isEmpty() || ".!?…".indexOf(stripped.charAt(stripped.length() - 1)) >= 0
                ? stripped
                : stripped + ".";
    }

    /** Returns the start of the text, in at most {@code max} characters. */
    public static String truncate(String text, int max) {
        if (text.length() <= max) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(max - 2)) ? max - 2 : max - 1;
        return text.substring(0, end) + "…";
    }

    /** Returns the end of the text, in at most {@code max} characters. */
    public static String truncateStart(String text, int max) {
        if (text.length() <= max) {
            return text;
        }
        int start = text.length() - max + 1;
        return "…" + text.substring(Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start);
    }
}
