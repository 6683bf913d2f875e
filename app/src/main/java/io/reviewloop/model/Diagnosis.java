package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/** What one check of a set-up found. {@code remedy} is empty where there is nothing to do. */
public record Diagnosis(String check, Level level, String message, String remedy) {
    public enum Level {
        OK,
        SKIPPED,
        WARNING,
        FAILURE
    }

    public static Diagnosis ok(String check, String message) {
        return new Diagnosis(check, Level.OK, message, "");
    }

    public static Diagnosis skipped(String check, String message) {
        return new Diagnosis(check, Level.SKIPPED, message, "");
    }

    public static Diagnosis warning(String check, String message, String remedy) {
        return new Diagnosis(check, Level.WARNING, message, remedy);
    }

    public static Diagnosis failure(String check, String message, String remedy) {
        return new Diagnosis(check, Level.FAILURE, message, remedy);
    }

    /** From one of our own messages, whose last sentence is its remedy. */
    public static Diagnosis from(String check, Level level, @Nullable String causeAndRemedy) {
        String text = String.valueOf(causeAndRemedy).strip();
        int end = text.lastIndexOf(". ") + 1;
        return end == 0
                ? new Diagnosis(check, level, text, "Correct that, and try again.")
                : new Diagnosis(
                        check,
                        level,
                        text.substring(0, end),
                        text.substring(end).strip());
    }

    public static Diagnosis failure(String check, RuntimeException cause) {
        return from(check, Level.FAILURE, cause.getMessage());
    }
}
