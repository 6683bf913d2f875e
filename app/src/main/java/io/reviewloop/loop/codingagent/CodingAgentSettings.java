package io.reviewloop.loop.codingagent;

import jakarta.validation.constraints.Pattern;
import java.time.Duration;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.coding-agent.*} settings. GitHub chooses the model or agent if that setting is empty. */
public record CodingAgentSettings(
        @DurationMin(millis = 1) Duration timeout,

        @DefaultValue("")
        @Pattern(
                regexp = "[\\w.:/-]*",
                message = "is not a model's id. Give it as GitHub's API spells it, with no spaces.")
        String model,

        @DefaultValue("")
        @Pattern(
                regexp = "[\\w.-]*(?<!\\.md)",
                message = "is not a custom agent's name. For .github/agents/fixer.agent.md, give fixer.")
        String customAgent) {
    public CodingAgentSettings {
        model = model.strip();
        customAgent = customAgent.strip();
    }
}
