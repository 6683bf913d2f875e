package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.variables;

import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.verify.*} settings. */
public record VerifySettings(
        Mode mode, Duration timeout, @DefaultValue List<String> env) {
    public enum Mode {
        CONFINED,
        HOST
    }

    void check() {
        positive("verify.timeout", timeout);
        variables("verify.env", env);
    }
}
