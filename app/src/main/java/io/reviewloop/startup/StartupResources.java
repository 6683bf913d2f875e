package io.reviewloop.startup;

import com.zaxxer.hikari.HikariDataSource;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.database.ConnectionPoolFactory;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.process.JvmShutdown;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MutablePropertySources;

/**
 * The settings, the locked data folder, the database and the pool of connections to it. Each needs the one before it, so
 * invalid settings leave the data folder alone.
 */
public final class StartupResources implements DisposableBean {
    /** A singleton of this type gives the service another data folder than the one in its settings. */
    interface FolderOpener {
        DataFolder open(Settings settings);
    }

    /** Longer than it takes to create and start a database. */
    private static final Duration WAIT_AT_SHUTDOWN = Duration.ofSeconds(5);

    private final Once<Settings> settings;
    private final Once<DataFolder> folder;
    private final Once<JdbcConnectionDetails> database;
    private final Once<HikariDataSource> pool;
    private final Thread headStart;

    StartupResources(ConfigurableEnvironment environment, ObjectProvider<FolderOpener> openers) {
        FolderOpener opener = openers.getIfAvailable(() -> read -> DataFolder.open(read.dataFolder()));
        settings = new Once<>(() -> SettingsReader.read(environment));
        folder = new Once<>(() -> opener.open(settings()));
        database = new Once<>(() -> {
            DataFolder locked = folder();
            return ExternalDatabase.fromSettings(environment).orElseGet(() -> EmbeddedDatabase.start(locked));
        });
        // A copy, because the pool's settings are read while Spring Boot may be reordering the sources.
        var sources = new MutablePropertySources(environment.getPropertySources());
        var binder = new Binder(
                ConfigurationPropertySources.from(sources), new PropertySourcesPlaceholdersResolver(sources));
        pool = new Once<>(() -> ConnectionPoolFactory.openAndMigrate(database(), binder));
        headStart = new Thread(pool::complete, "startup");
    }

    /**
     * Has a second thread prepare them while Spring reads its configuration classes. That begins with the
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
                context.getBeanFactory()
                        .getBean(StartupResources.class)
                        .headStart
                        .start();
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

    DataSource pool() {
        return pool.get();
    }

    /** Waits for a database that is still starting, which would otherwise outlive this process. */
    @Override
    public void destroy() throws IOException, InterruptedException {
        // After Ctrl-C, an interrupted thread could wait for nothing.
        Thread.interrupted();
        headStart.join(WAIT_AT_SHUTDOWN.toMillis());
        if (JvmShutdown.isInProgress()) {
            // Ctrl-C also ends a server that is just starting, for which that thread would wait for a minute.
            headStart.interrupt();
        }
        headStart.join();
        if (pool.succeeded()) {
            pool.get().close();
        }
        if (database.succeeded() && database() instanceof EmbeddedDatabase embedded) {
            embedded.close();
        }
        if (folder.succeeded()) {
            folder().close();
        }
    }

    /** Runs on the first thread that asks. The others wait for its result or failure, unless the JVM shuts down. */
    private static final class Once<T> {
        private final Supplier<T> step;
        private final AtomicBoolean started = new AtomicBoolean();
        private final CompletableFuture<T> result = new CompletableFuture<>();

        Once(Supplier<T> step) {
            this.step = step;
        }

        void complete() {
            if (started.compareAndSet(false, true)) {
                var unused = result.completeAsync(step, Runnable::run);
            }
            while (!awaitResult()) {
                if (JvmShutdown.isInProgress()) {
                    throw new CancellationException("Told to end while starting");
                }
            }
        }

        private boolean awaitResult() {
            return result.handle((value, failure) -> true)
                    .completeOnTimeout(false, 100, TimeUnit.MILLISECONDS)
                    .join();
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
