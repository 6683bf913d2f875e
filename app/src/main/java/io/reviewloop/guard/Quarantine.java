package io.reviewloop.guard;

import io.reviewloop.platform.messages.TextFormat;
import java.time.Instant;
import java.util.Locale;

/** Restricts a repository or a worker to read-only tools, until a person releases it. */
public record Quarantine(Kind kind, String name, String reason, Instant since) {
    public enum Kind {
        REPOSITORY,
        WORKER;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String explanation() {
        return "The %s %s is in quarantine, so only tools that read may be used. %s A person releases it on the dashboard, or with `reviewloop guard release --%s %s`."
                .formatted(kind.word(), name, TextFormat.asSentence(reason), kind.word(), name);
    }
}
