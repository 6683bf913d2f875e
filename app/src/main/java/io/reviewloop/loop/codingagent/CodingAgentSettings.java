package io.reviewloop.loop.codingagent;

import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requirePositive;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.coding-agent.*} settings. GitHub chooses the model or agent if that setting is empty. */
public record CodingAgentSettings(
        Duration timeout,
        @DefaultValue("") String model,
        @DefaultValue("") String customAgent) {
    public CodingAgentSettings {
        model = model.strip();
        customAgent = customAgent.strip();
    }

    public void check() {
        requirePositive("coding-agent.timeout", timeout);
        require(
                model.matches("[\\w.:/-]*"),
                "coding-agent.model",
                "is not a model's id. Give it as GitHub's API spells it, with no spaces.");
        require(
                customAgent.matches("[\\w.-]*") && !customAgent.endsWith(".md"),
                "coding-agent.custom-agent",
                "is not a custom agent's name. For .github/agents/fixer.agent.md, give fixer.");
    }
}
