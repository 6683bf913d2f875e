package io.reviewloop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.settings.SettingSources;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The Spring Boot application. */
@SpringBootApplication(proxyBeanMethods = false, exclude = UserDetailsServiceAutoConfiguration.class)
@EnableScheduling
public class ReviewLoop {
    public static SpringApplication application() {

        var defaults = new YamlPropertiesFactoryBean();
        defaults.setResources(SettingSources.DEFAULTS);
        var application = new SpringApplication(ReviewLoop.class);
        application.setDefaultProperties(requireNonNull(defaults.getObject()));
        application.setLogStartupInfo(false);
        return application;
    }
}
