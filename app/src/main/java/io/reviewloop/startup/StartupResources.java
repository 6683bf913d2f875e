package io.reviewloop.startup;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.platform.database.ExternalDatabase;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * The settings, the locked data folder and the database. Each needs the one before it, so invalid settings leave the
 * data folder alone.
 */
public final class StartupResources implements DisposableBean {
    /** A singleton of this type gives the service another data folder than the one in its settings. */
    interface FolderOpener {
        DataFolder open(Settings settings);
    }

    private final Once<Settings> settings;
    private final Once<DataFolder> folder;
    private final Once<JdbcConnectionDetails> database;
    private CompletableFuture<?> headStart = CompletableFuture.completedFuture(null);

    StartupResources(ConfigurableEnvironment environment, ObjectProvider<FolderOpener> openers) {
        FolderOpener opener = openers.getIfAvailable(() -> read -> DataFolder.open(read.dataFolder()));
        settings = new Once<>(() -> SettingsReader.read(environment));
        folder = new Once<>(() -> opener.open(settings()));
        database = new Once<>(() -> {
            DataFolder locked = folder();
            return ExternalDatabase.fromSettings(environment).orElseGet(() -> EmbeddedDatabase.start(locked));
        });
    }

    /**
     * Has a second thread prepare all three while Spring reads its configuration classes. That begins with the
     * context's refresh, because from then on Spring destroys this bean if the start fails.
     */
    public static void prepareEarly(GenericApplicationContext context) {
        context.registerBean(
                StartupResources.class,
                () -> new StartupResources(
                        context.getEnvironment(), context.getBeanFactory().getBeanProvider(FolderOpener.class)));
        context.addBeanFactoryPostProcessor(new BeanDefinitionRegistryPostProcessor() {
            @Override
            public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
                StartupResources resources = context.getBeanFactory().getBean(StartupResources.class);
                resources.headStart =
                        CompletableFuture.runAsync(resources::database, task -> new Thread(task, "startup").start());
            }

            /** Spring Boot next removes the default settings and adds them again, and a read could miss them meanwhile. */
            @Override
            public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
                beans.getBean(StartupResources.class).settings.complete();
            }
        });
    }

    Settings settings() {
        return settings.get();
    }

    DataFolder folder() {
        return folder.get();
    }

    JdbcConnectionDetails database() {
        return database.get();
    }

    /** Waits for a database that is still starting, which would otherwise outlive this process. */
    @Override
    public void destroy() throws IOException {
        headStart.exceptionally(failure -> null).join();
        if (database.succeeded() && database() instanceof EmbeddedDatabase embedded) {
            embedded.close();
        }
        if (folder.succeeded()) {
            folder().close();
        }
    }

    /** Runs on the first thread that asks. Every thread then gets the same result, or the same failure. */
    private static final class Once<T> {
        private final Supplier<T> step;
        private final CompletableFuture<T> result = new CompletableFuture<>();

        Once(Supplier<T> step) {
            this.step = step;
        }

        synchronized void complete() {
            if (!result.isDone()) {
                var unused = result.completeAsync(step, Runnable::run);
            }
        }

        T get() {
            complete();
            return result.join();
        }

        boolean succeeded() {
            return result.isDone() && !result.isCompletedExceptionally();
        }
    }
}
