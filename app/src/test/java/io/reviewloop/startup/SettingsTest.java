package io.reviewloop.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.auth.GitHubAppSettings;
import io.reviewloop.github.client.GitHubSettings;
import io.reviewloop.github.client.OwnWorkflow;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.PrivacyPolicy;
import io.reviewloop.platform.Backoff;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.worker.WorkerSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ClassPathResource;

public class SettingsTest {
    /**
     * Reads settings given as {@code name=value}. Upper-case names are environment variables, and the others are
     * arguments.
     */
    public static Settings read(String... settings) throws IOException {
        Map<String, Object> variables = new HashMap<>();
        Map<String, Object> arguments = new HashMap<>(Map.of("user.home", "/home/someone"));
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            (Character.isUpperCase(setting.charAt(0)) ? variables : arguments).put(parts[0], parts[1]);
        }
        var environment = new AbstractEnvironment() {};
        environment.getPropertySources().addLast(new MapPropertySource("arguments", arguments));
        environment.getPropertySources().addLast(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        environment
                .getPropertySources()
                .addLast(new YamlPropertySourceLoader()
                        .load("defaults", new ClassPathResource("config/defaults.yml"))
                        .get(0));
        ConfigurationPropertySources.attach(environment);
        return SettingsReader.read(environment);
    }

    @Test
    void theReviewersCanBeSetByArgumentsAndVariables() throws IOException {
        assertThat(read("reviewloop.reviewers.coderabbit=required", "REVIEWLOOP_REVIEWERS_DEPENDABOT=ignore")
                        .limits()
                        .reviewers()
                        .entries())
                .extracting(entry -> entry.name() + " " + entry.role().label())
                .containsExactlyInAnyOrder("CodeRabbit required", "dependabot ignore");
    }

    @Test
    void theDefaultsAreTheDocumentedOnes() throws IOException {
        Settings settings = read();

        assertThat(settings.limits())
                .isEqualTo(new LoopPolicy.Limits(
                        Duration.ofMinutes(20),
                        Duration.ofHours(1),
                        Duration.ofMinutes(5),
                        ReviewerRoles.COPILOT_ALONE,
                        new Backoff(Duration.ofSeconds(5)),
                        Duration.ofMinutes(2),
                        10,
                        30,
                        null,
                        Duration.ofMinutes(2),
                        Duration.ofMinutes(60),
                        new LoopPolicy.SpendCaps(50, null, 20_000_000),
                        new PrivacyPolicy(false, List.of("embargo"))));
        assertThat(settings.github())
                .isEqualTo(new GitHubSettings(
                        "https://github.com",
                        Duration.ofSeconds(30),
                        Duration.ofMinutes(2),
                        Duration.ofSeconds(1),
                        60,
                        400,
                        "",
                        new GitHubAppSettings("", ""),
                        null,
                        OwnWorkflow.NONE));
        assertThat(settings.dataFolder()).isEqualTo(Path.of("/home/someone/.reviewloop"));
        assertThat(settings.worker().uses(WorkerSettings.Kind.COMMAND)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "reviewloop.review.quota-retry=2h",
                "reviewloop.review.quotaRetry=120m",
                "REVIEWLOOP_REVIEW_QUOTA_RETRY=2h",
                "REVIEWLOOP_REVIEW_QUOTARETRY=PT2H"
            })
    void springsSpellingsAllTakeEffect(String setting) throws IOException {
        assertThat(read(
                                setting,
                                "REVIEWLOOP_API_TOKEN=x",
                                "REVIEWLOOP_SERVICE_HOST=x",
                                "reviewloop.github.webhook-secret=x")
                        .review()
                        .quotaRetry())
                .isEqualTo(Duration.ofHours(2));
    }

    @Test
    void aCommandIsAListInAnyOfSpringsForms() throws IOException {
        assertThat(List.of(
                        read("reviewloop.worker.command=git,status"),
                        read("reviewloop.worker.command[0]=git", "reviewloop.worker.command[1]=status"),
                        read("REVIEWLOOP_WORKER_COMMAND_0=git", "REVIEWLOOP_WORKER_COMMAND_1=status")))
                .extracting(settings -> settings.worker().command())
                .containsOnly(List.of("git", "status"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reviewloop.max-round=3                          | reviewloop.max-round is not a setting. Did you mean reviewloop.max-rounds?
            reviewloop.max.rounds=3                         | Did you mean reviewloop.max-rounds?
            REVIEWLOOP_MAX_ROUND=3                          | REVIEWLOOP_MAX_ROUND is not a setting
            reviewloop.max-rounds[0]=3                      | reviewloop.max-rounds[0] is not a setting
            reviewloop.spend.per-day=$5                     | an amount of US dollars
            reviewloop.spend.per-loop=0                     | reviewloop.spend.per-loop must be an amount of US dollars above zero
            reviewloop.quiet-period=-1s                     | reviewloop.quiet-period is negative
            reviewloop.spend.per-day=Infinity               | reviewloop.spend.per-day must be an amount of US dollars above zero
            reviewloop.spend.per-loop=NaN                   | reviewloop.spend.per-loop must be an amount of US dollars above zero
            reviewloop.keep.mirrors=23h                     | reviewloop.keep.mirrors is under a day
            reviewloop.privacy.embargo-labels=a,,b          | reviewloop.privacy.embargo-labels has an empty word
            reviewloop.worker.slots=13                      | reviewloop.worker.slots is 13. Set it between 1 and 12.
            reviewloop.github.writes-per-hour=0             | reviewloop.github.writes-per-hour is 0. Set it to 1 or more.
            reviewloop.privacy.private-repositories=no      | one of [allow, deny]
            reviewloop.max-rounds=0                         | reviewloop.max-rounds is 0
            reviewloop.max-rounds=many                      | reviewloop.max-rounds is "many". It must be a whole number
            reviewloop.max-rounds=                          | reviewloop.max-rounds
            reviewloop.review.timeout=20                    | reviewloop.review.timeout is "20". It must be a number with a unit
            reviewloop.review.timeout=                      | reviewloop.review.timeout
            reviewloop.github.read-lag=0s                   | reviewloop.github.read-lag must be longer than zero
            reviewloop.poll.interval=0s                     | reviewloop.poll.interval must be longer than zero
            reviewloop.reviewers.codex=maybe                | one of [required, optional, answer, ignore]
            reviewloop.reviewers.coderabit=required         | reviewloop.reviewers: `coderabit` cannot be required
            reviewloop.reviewers.copilot=ignore             | reviewloop.reviewers leaves no reviewer required
            reviewloop.reviewers=codex                      | as in reviewloop.reviewers.coderabbit=required
            reviewloop.review.effort=huge                   | one of [lite, balanced, max, adaptive]
            reviewloop.coding-agent.timeout=0s              | reviewloop.coding-agent.timeout must be longer than zero
            reviewloop.coding-agent.model=Big Model         | reviewloop.coding-agent.model is not a model's id
            reviewloop.coding-agent.custom-agent=a.agent.md | For .github/agents/fixer.agent.md, give fixer
            reviewloop.verify.mode=jail                     | reviewloop.verify.mode is "jail"
            reviewloop.verify.env=GITHUB_TOKEN              | would pass on GITHUB_TOKEN
            reviewloop.github.url=http://example.invalid    | http is for loopback only
            reviewloop.github.url=https://github.com/acme   | just the host's web address
            reviewloop.github.url=https://www.github.com    | just the host's web address
            reviewloop.github.url=https://api.acme.ghe.com  | just the host's web address
            reviewloop.github.app.client-id=Iv23abc         | app.private-key is missing
            reviewloop.github.app.private-key=app.pem       | app.client-id is missing
            reviewloop.github.app.private-key=-----BEGIN RSA | Put the key into a file
            reviewloop.github.url=github.com                | reviewloop.github.url is not a web address
            reviewloop.worker.kind=command                  | reviewloop.worker.command is not set
            reviewloop.worker.kind=copilot                  | copilot-cli
            reviewloop.worker.copilot.max-turns=0           | reviewloop.worker.copilot.max-turns is 0
            reviewloop.worker.copilot.fix.reasoning=hard    | one of [none, minimal, low, medium, high, xhigh, max]
            reviewloop.worker.command=./judge.sh            | neither the absolute path of a program nor one on the PATH
            reviewloop.notify.webhook.url=https://a.invalid | reviewloop.notify.webhook.secret is not set
            """)
    void aBadSettingIsNamed(String setting, String message) {
        assertThatThrownBy(() -> read(setting)).isInstanceOf(Problem.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            command=git fallback=gemini                       | reviewloop.worker.fallback is "gemini". It must be a list in which each entry is one of [
            command=git fallback[0]=gemini                    | reviewloop.worker.fallback[0] is "gemini". It must be one of [
            command=git fallback=model,,rules                 | has an empty entry
            command=git fallback=auto                         | has auto, which cannot be a fallback. Choose from rules, command,
            command=git fallback=external                     | has external, which cannot be a fallback
            command=git fallback=coding-agent                 | has coding-agent, which cannot be a fallback
            command=git fallback=command                      | has command, which is the first worker already
            model.name=m fallback=model                       | has model, which is the first worker already
            command=git fallback=codex,codex                  | has codex twice
            command=git fallback=rules,codex                  | Put rules last
            command=git fallback=model                        | reviewloop.worker.model.name is not set
            model.name=m fallback=command                     | reviewloop.worker.command is not set
            command=git copilot.program=no fallback=copilot-cli | reviewloop.worker.copilot.program is "no"
            copilot.program=no fallback=rules                 | there is no first worker
            kind=rules command=git fallback=command           | would never be used
            kind=external command=git fallback=command        | would never be used
            """)
    void anInvalidFallbackListIsRefused(String settings, String message) {
        String[] all =
                Stream.of(settings.split(" ")).map("reviewloop.worker."::concat).toArray(String[]::new);

        assertThatThrownBy(() -> read(all)).isInstanceOf(Problem.class).hasMessageContaining(message);
    }
}
