package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.workspace.CleanEnvironment;
import io.reviewloop.workspace.Verifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes what runs a repository's commands. */
@Configuration(proxyBeanMethods = false)
class BuildWiring {
    @Bean
    Verifier verifier(Settings settings) {
        return new Verifier(
                CleanEnvironment.of(System.getenv(), settings.verify().env()),
                settings.verify().timeout());
    }
}
