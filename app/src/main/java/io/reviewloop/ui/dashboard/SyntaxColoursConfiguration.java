package io.reviewloop.ui.dashboard;

import java.io.IOException;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Serves highlight.js from its WebJar, at an address without its version. */
@Configuration(proxyBeanMethods = false)
class SyntaxColoursConfiguration implements WebMvcConfigurer {
    private final String version;

    SyntaxColoursConfiguration() throws IOException {
        version = PropertiesLoaderUtils.loadAllProperties("META-INF/maven/org.webjars/highlightjs/pom.properties")
                .getProperty("version");
    }

    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        registry.addResourceHandler("/assets/highlightjs/**")
                .addResourceLocations("classpath:/META-INF/resources/webjars/highlightjs/%s/".formatted(version));
    }
}
