package io.reviewloop.ui.dashboard;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Serves highlight.js and Swagger UI from their WebJars, at addresses without their versions. */
@Configuration(proxyBeanMethods = false)
class WebJarConfiguration implements WebMvcConfigurer {
    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        registry.addResourceHandler("/assets/highlightjs/**").addResourceLocations(locationOf("highlightjs"));
        // The API reference needs only these two files, and not Swagger UI's own pages.
        registry.addResourceHandler("/assets/swagger-ui/swagger-ui*.css", "/assets/swagger-ui/swagger-ui-bundle*.js")
                .addResourceLocations(locationOf("swagger-ui"));
    }

    private static String locationOf(String webJar) {
        var pom = new ClassPathResource("META-INF/maven/org.webjars/%s/pom.properties".formatted(webJar));
        try {
            String version = PropertiesLoaderUtils.loadProperties(pom).getProperty("version");
            return "classpath:/META-INF/resources/webjars/%s/%s/".formatted(webJar, version);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
