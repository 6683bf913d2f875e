package io.reviewloop.review;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How serious the reviewer says that a finding is. */
public enum Severity {
    HIGH,
    MEDIUM,
    LOW;

    /** Empty for an unknown name, since GitHub may add levels. */
    public static Optional<Severity> parse(String name) {
        return Stream.of(values())
                .filter(severity -> severity.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
