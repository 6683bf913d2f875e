package io.reviewloop.loop;

import io.reviewloop.review.Effort;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The groups of settings that steer loops, each named after its key under {@code reviewloop}. */
public final class LoopSettings {
    private LoopSettings() {}

    public record ChecksSettings(Duration timeout) {}

    public record SpendSettings(double perLoop, @Nullable Double perDay) {}

    public record PrivacySettings(
            Access privateRepositories, @DefaultValue List<String> embargoLabels) {
        public enum Access {
            ALLOW,
            DENY
        }
    }

    public record Poll(Duration interval) {}

    public record Keep(Duration logs, Duration mirrors) {}

    public record Retry(Duration initial) {}

    public record ReviewSettings(Duration timeout, @Nullable Effort effort, Duration quotaRetry) {}

    public record RecapSettings(int interval) {}
}
