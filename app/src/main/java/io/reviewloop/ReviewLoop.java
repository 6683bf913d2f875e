package io.reviewloop;

import static java.util.Objects.requireNonNull;

import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The service. */
@SpringBootApplication(proxyBeanMethods = false, exclude = UserDetailsServiceAutoConfiguration.class)
@EnableScheduling
public class ReviewLoop {
    public static SpringApplication application() {
        // Not an application.yml, which an operator's own file could replace whole.
        var defaults = new YamlPropertiesFactoryBean();
        defaults.setResources(new ClassPathResource("config/defaults.yml"));
        var application = new SpringApplication(ReviewLoop.class);
        application.setDefaultProperties(requireNonNull(defaults.getObject()));
        application.setLogStartupInfo(false);
        return application;
    }
}
