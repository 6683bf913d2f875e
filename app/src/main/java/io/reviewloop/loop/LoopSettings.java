package io.reviewloop.loop;

import io.reviewloop.review.Effort;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.time.Duration;
import java.util.List;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The groups of settings that steer loops, each named after its key under {@code reviewloop}. */
public final class LoopSettings {
    private LoopSettings() {}

    public record ChecksSettings(@DurationMin(millis = 1) Duration timeout) {}

    public record StatusSettings(boolean enabled) implements CommitStatusSetting {}

    public record SpendSettings(
            @Positive(message = "{dollars}") @Max(value = Long.MAX_VALUE, message = "{dollars}")
            double perLoop,

            @Positive(message = "{dollars}") @Max(value = Long.MAX_VALUE, message = "{dollars}") @Nullable
            Double perDay,

            @Min(1) long tokensPerLoop) {}

    public record PrivacySettings(
            Access privateRepositories,

            @DefaultValue
            List<@NotBlank(message = "has an empty word, which every label would match. Remove it.") String>
                    embargoLabels) {
        public enum Access {
            ALLOW,
            DENY
        }
    }

    public record Poll(@DurationMin(millis = 1) Duration interval) {}

    public record Keep(
            @DurationMin(millis = 1) Duration logs,

            @DurationMin(
                    days = 1,
                    message =
                            "is under a day, so a mirror could be deleted while a build uses it. Set it to 1d or more.")
            Duration mirrors) {}

    public record Retry(@DurationMin(millis = 1) Duration initial) {}

    public record ReviewSettings(
            @DurationMin(millis = 1) Duration timeout,
            @Nullable Effort effort,
            @DurationMin(millis = 1) Duration quotaRetry,
            @DurationMin(millis = 1) Duration startTimeout) {}

    public record RecapSettings(@Min(1) int interval) {}
}
