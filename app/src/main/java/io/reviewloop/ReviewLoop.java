package io.reviewloop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.startup.StartupResources;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.env.DefaultPropertiesPropertySource;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The Spring Boot application. {@code META-INF/spring/io.reviewloop.ReviewLoop.imports} lists its auto-configurations. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ComponentScan
@ImportAutoConfiguration
@EnableScheduling
public class ReviewLoop {
    public static SpringApplication application() {
        var defaults = new YamlPropertiesFactoryBean();
        defaults.setResources(SettingSources.DEFAULTS);
        var application = new SpringApplication(ReviewLoop.class);
        application.setDefaultProperties(requireNonNull(defaults.getObject()));
        application.setLogStartupInfo(false);
        application.addListeners(new SettingsFileLoader());
        application.addInitializers((GenericApplicationContext context) -> StartupResources.prepareEarly(context));
        return application;
    }

    /** Runs after Spring has read its own files, which can name the data folder, and before it configures logging. */
    private static final class SettingsFileLoader
            implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {
        @Override
        public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
            SettingSources.addSettingsFile(event.getEnvironment(), DefaultPropertiesPropertySource.NAME);
        }

        @Override
        public int getOrder() {
            return LoggingApplicationListener.DEFAULT_ORDER - 1;
        }
    }
}
