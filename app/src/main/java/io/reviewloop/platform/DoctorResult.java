package io.reviewloop.platform;

import org.jspecify.annotations.Nullable;

/** The result of one set-up check. {@code remedy} is empty if there is nothing to do. */
public record DoctorResult(String check, Level level, String message, String remedy) {
    public enum Level {
        OK,
        SKIPPED,
        WARNING,
        FAILURE
    }

    public static DoctorResult ok(String check, String message) {
        return new DoctorResult(check, Level.OK, message, "");
    }

    public static DoctorResult skipped(String check, String message) {
        return new DoctorResult(check, Level.SKIPPED, message, "");
    }

    public static DoctorResult warning(String check, String message, String remedy) {
        return new DoctorResult(check, Level.WARNING, message, remedy);
    }

    public static DoctorResult failure(String check, String message, String remedy) {
        return new DoctorResult(check, Level.FAILURE, message, remedy);
    }

    /** Splits one of our own error messages, whose last sentence is always the remedy. */
    public static DoctorResult from(String check, Level level, @Nullable String causeAndRemedy) {
        String text = String.valueOf(causeAndRemedy).strip();
        int end = text.lastIndexOf(". ") + 1;
        String remedy =
                end == 0 ? "Correct that, and try again." : text.substring(end).strip();
        return new DoctorResult(check, level, end == 0 ? text : text.substring(0, end), remedy);
    }

    public static DoctorResult failure(String check, RuntimeException cause) {
        return from(check, Level.FAILURE, cause.getMessage());
    }
}
