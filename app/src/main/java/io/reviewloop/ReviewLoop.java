package io.reviewloop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.startup.StartupResources;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.env.DefaultPropertiesPropertySource;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.PersistenceExceptionTranslationAutoConfiguration;
import org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.boot.validation.autoconfigure.ValidationAutoConfiguration;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.EnableScheduling;

/**
 * The Spring Boot application. It leaves out the auto-configurations that would examine every bean's methods at each
 * start: no bean has a proxy, and transactions go through {@code TransactionTemplate}.
 */
@SpringBootConfiguration(proxyBeanMethods = false)
// Half of all class files are nested classes, and none of those is a component.
@ComponentScan(resourcePattern = "**/{topLevelClass:[^$]+}.class")
// Spring Boot would otherwise scan all packages again, for Jackson's mix-ins.
@AutoConfigurationPackage(basePackageClasses = StartupResources.class)
@EnableAutoConfiguration(
        exclude = {
            UserDetailsServiceAutoConfiguration.class,
            AopAutoConfiguration.class,
            TransactionAutoConfiguration.class,
            PersistenceExceptionTranslationAutoConfiguration.class,
            ValidationAutoConfiguration.class,
            DataSourceInitializationAutoConfiguration.class
        })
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
