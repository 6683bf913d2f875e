package io.reviewloop.startup;

import io.reviewloop.enrolment.WatchRuleList;
import io.reviewloop.notification.NotifySettings;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts a service for one dry run. It has the operator's settings, but an empty database, no watch rules and no
 * notifications, so that it continues no real loop and starts none.
 */
public final class TrialService {
    private static final List<String> OVERRIDES = List.of(
            "--spring.datasource.url=",
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--server.ssl.enabled=false",
            "--management.server.port=-1",
            "--server.shutdown=immediate",
            "--spring.lifecycle.timeout-per-shutdown-phase=2s",
            "--reviewloop.public-url=",
            "--REVIEWLOOP_API_TOKEN=",
            "--logging.level.io.reviewloop=ERROR");

    private TrialService() {}

    /** {@code reviewloop.data-dir} keeps its value, so that the real folder's settings apply and builds cannot see it. */
    public static ConfigurableApplicationContext start(
            SpringApplication application, List<String> settings, Path folder) {
        // Spring configures logging from here on, and would warn about the command line's configuration.
        System.clearProperty("logback.configurationFile");
        // After Ctrl-C the caller stops the service, because the database must be down before its folder is deleted.
        application.setRegisterShutdownHook(false);
        application.addInitializers(context -> context.addBeanFactoryPostProcessor(beans -> {
            replace(beans, "dataFolder", () -> DataFolder.open(folder));
            replace(beans, "watchRuleList", () -> new WatchRuleList(List.of()));
            replace(beans, "notifySettings", () -> new Binder(List.of()).bindOrCreate("none", NotifySettings.class));
        }));
        try {
            return application.run(Lists.concat(settings, OVERRIDES).toArray(String[]::new));
        } catch (RuntimeException reported) {
            // Spring has already reported the cause.
            throw Problem.invalid("The settings are saved, but the service for the dry run did not start.");
        }
    }

    private static void replace(ConfigurableListableBeanFactory beans, String name, Supplier<?> bean) {
        ((AbstractBeanDefinition) beans.getBeanDefinition(name)).setInstanceSupplier(bean);
    }
}
