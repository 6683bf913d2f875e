package io.reviewloop.startup;

import io.reviewloop.access.SignInSettings;
import io.reviewloop.enrolment.WatchRuleList;
import io.reviewloop.notification.NotifySettings;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.platform.settings.SettingSources;
import io.reviewloop.workspace.confinement.HostBuildConsent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;

/**
 * Starts a service for one command: {@code run}, or the dry run of {@code init}. It has the operator's settings, but an
 * empty database, no watch rules and no notifications, so that it continues no real loop and starts none. It listens on
 * loopback, and accepts only a token of its own.
 */
public final class TrialService {

    private static final Map<String, Object> OVERRIDES = Map.ofEntries(
            Map.entry("spring.datasource.url", ""),
            Map.entry("server.address", "127.0.0.1"),
            Map.entry("server.port", "0"),
            Map.entry("server.ssl.enabled", "false"),
            Map.entry("management.server.port", "-1"),
            Map.entry("server.shutdown", "immediate"),
            Map.entry("spring.lifecycle.timeout-per-shutdown-phase", "2s"),
            Map.entry("reviewloop.public-url", ""),
            Map.entry("REVIEWLOOP_API_TOKEN", ""),
            Map.entry("logging.file.name", ""),
            Map.entry("logging.file.path", ""));

    private TrialService() {}

    /** {@code reviewloop.data-dir} keeps its value, so that the real folder's settings apply and builds cannot see it. */
    public static ConfigurableApplicationContext start(
            SpringApplication application, List<String> settings, Path folder) {
        // Spring configures logging from here on, and would warn about the command line's configuration.
        System.clearProperty("logback.configurationFile");
        // After Ctrl-C the caller stops the service, because the database must be down before its folder is deleted.
        application.setRegisterShutdownHook(false);
        // The library of the embedded PostgreSQL creates this folder, although it is given another to use.
        System.setProperty("ot.epg.working-dir", folder.resolve("embedded-pg").toString());
        application.addListeners(new Overrides());
        StartupResources.FolderOpener opener = read -> open(folder, read);
        application.addInitializers(context -> context.getBeanFactory().registerSingleton("folderOpener", opener));
        application.addInitializers(context -> context.addBeanFactoryPostProcessor(beans -> {
            requireNoOtherDatabase(context.getEnvironment());
            replace(beans, "watchRuleList", () -> new WatchRuleList(List.of()));
            replace(beans, "notifySettings", () -> new Binder(List.of()).bindOrCreate("none", NotifySettings.class));
            replace(
                    beans,
                    "signInSettings",
                    () -> new SignInSettings("", "", List.of(), List.of(), List.of(), Duration.ofMinutes(1)));
            beans.registerSingleton("temporaryTomcatFolders", new TomcatFolders(folder));
        }));
        try {
            return application.run(settings.toArray(String[]::new));
        } catch (RuntimeException reported) {
            // Spring has already reported the cause.
            throw Problem.invalid("The temporary service did not start.");
        }
    }

    /** This setting would take the temporary service to the operator's database, past the overrides. */
    private static void requireNoOtherDatabase(Environment environment) {
        if (Binder.get(environment)
                .bind("spring.datasource.hikari.jdbc-url", String.class)
                .isBound()) {
            throw Problem.invalid(
                    "spring.datasource.hikari.jdbc-url names a database, and this command uses a temporary one. Name the service's database with spring.datasource.url instead.");
        }
    }

    private static DataFolder open(Path folder, Settings settings) {
        DataFolder opened = DataFolder.open(folder);
        new HostBuildConsent(settings.dataFolder()).copyTo(opened.path());
        Optional.ofNullable(System.getProperty("launcher.postgres"))
                .ifPresent(unpacked -> EmbeddedDatabase.linkBinaries(opened, Path.of(unpacked)));
        return opened;
    }

    /** Comes before every other source. As arguments, the overrides would be joined with the person's own by a comma. */
    private static final class Overrides implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {
        @Override
        public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
            MutablePropertySources sources = event.getEnvironment().getPropertySources();
            Map<String, Object> overrides = new HashMap<>(OVERRIDES);
            // The command prints the loop's progress itself, unless the person has asked for the log.
            if (!SettingSources.isExplicitlySet(event.getEnvironment(), "logging.level.io.reviewloop")) {
                overrides.put("logging.level.io.reviewloop", "ERROR");
            }
            sources.addFirst(new MapPropertySource("temporary service", overrides));
        }

        @Override
        public int getOrder() {
            return LoggingApplicationListener.DEFAULT_ORDER - 1;
        }
    }

    /** Tomcat would leave two folders in the system's temporary folder. */
    private record TomcatFolders(Path folder) implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
        @Override
        public void customize(TomcatServletWebServerFactory tomcat) {
            try {
                tomcat.setBaseDirectory(folder.resolve("tomcat").toFile());
                tomcat.setDocumentRoot(
                        Files.createDirectories(folder.resolve("tomcat/root")).toFile());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void replace(ConfigurableListableBeanFactory beans, String name, Supplier<?> bean) {
        ((AbstractBeanDefinition) beans.getBeanDefinition(name)).setInstanceSupplier(bean);
    }
}
