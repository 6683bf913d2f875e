package io.reviewloop.startup;

import io.reviewloop.access.SignInSettings;
import io.reviewloop.enrolment.WatchRuleList;
import io.reviewloop.github.client.GitHubSettings;
import io.reviewloop.guard.policy.GuardSettings;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.codingagent.CodingAgentSettings;
import io.reviewloop.loop.commit.CommitSettings;
import io.reviewloop.notification.NotifySettings;
import io.reviewloop.platform.PublicUrl;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.workspace.build.VerifySettings;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/** Reads the settings, and gives each feature its own part of them. */
@Configuration(proxyBeanMethods = false)
class SettingsConfiguration {
    @Bean
    Settings settings(ConfigurableEnvironment environment) {
        return SettingsReader.read(environment);
    }

    @Bean
    GitHubSettings githubSettings(Settings settings) {
        return settings.github();
    }

    @Bean
    VerifySettings verifySettings(Settings settings) {
        return settings.verify();
    }

    @Bean
    WorkerSettings workerSettings(Settings settings) {
        return settings.worker();
    }

    @Bean
    CodingAgentSettings codingAgentSettings(Settings settings) {
        return settings.codingAgent();
    }

    @Bean
    CommitSettings commitSettings(Settings settings) {
        return settings.commit();
    }

    @Bean
    GuardSettings guardSettings(Settings settings) {
        return settings.guard();
    }

    @Bean
    SignInSettings signInSettings(Settings settings) {
        return settings.signIn();
    }

    @Bean
    NotifySettings notifySettings(Settings settings) {
        return settings.notifications();
    }

    @Bean
    LoopSettings.Poll pollSettings(Settings settings) {
        return settings.poll();
    }

    @Bean
    LoopSettings.Keep keepSettings(Settings settings) {
        return settings.keep();
    }

    @Bean
    LoopPolicy.Limits limits(Settings settings) {
        return settings.limits();
    }

    @Bean
    WatchRuleList watchRules(Settings settings) {
        return new WatchRuleList(settings.watchRules());
    }

    @Bean
    PublicUrl publicUrl(Settings settings) {
        return new PublicUrl(settings.linkBase());
    }
}
