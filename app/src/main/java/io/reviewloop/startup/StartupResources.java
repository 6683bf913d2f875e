package io.reviewloop.startup;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.database.ConnectionPool;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.platform.database.ExternalDatabase;
import io.reviewloop.platform.process.JvmShutdown;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.function.Failable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.AbstractEnvironment;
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

    private final StartupStep<Settings> settings;
    private final StartupStep<DataFolder> folder;
    private final StartupStep<JdbcConnectionDetails> database;
    private final StartupStep<ConnectionPool> pool;
    private final Thread secondThread;

    StartupResources(ConfigurableEnvironment springEnvironment, ObjectProvider<FolderOpener> openers) {
        ConfigurableEnvironment environment = copyOf(springEnvironment);
        FolderOpener opener = openers.getIfAvailable(() -> read -> DataFolder.open(read.dataFolder()));
        settings = new StartupStep<>(() -> SettingsReader.read(environment));
        folder = new StartupStep<>(() -> opener.open(settings()));
        database = new StartupStep<>(() -> {
            DataFolder locked = folder();
            return ExternalDatabase.fromSettings(environment).orElseGet(() -> EmbeddedDatabase.start(locked));
        });
        pool = new StartupStep<>(() -> ConnectionPool.open(database(), environment));
        secondThread = new Thread(pool::complete, "startup");
    }

    /** During the refresh, Spring Boot removes the default settings and adds them again, so a read could miss them. */
    private static ConfigurableEnvironment copyOf(ConfigurableEnvironment environment) {
        var copy = new AbstractEnvironment(new MutablePropertySources(environment.getPropertySources())) {};
        ConfigurationPropertySources.attach(copy);
        return copy;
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
        BeanDefinitionRegistryPostProcessor startThread = registry -> context.getBeanFactory()
                .getBean(StartupResources.class)
                .secondThread
                .start();
        context.addBeanFactoryPostProcessor(startThread);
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

    ConnectionPool pool() {
        return pool.get();
    }

    /** Closes on another thread, so that this one never waits without a time limit. See {@link StartupStep#endsSoon}. */
    @Override
    public void destroy() {
        CompletableFuture<Void> closed = CompletableFuture.runAsync(
                Failable.asRunnable(this::close), task -> new Thread(task, "startup-close").start());
        while (!StartupStep.endsSoon(closed)) {
            // Returning now would let the process exit before PostgreSQL has stopped.
        }
        closed.join();
    }

    /** Waits for a database that is still starting, which would otherwise outlive this process. */
    private void close() throws IOException, InterruptedException {
        secondThread.join(WAIT_AT_SHUTDOWN.toMillis());
        if (JvmShutdown.isInProgress()) {
            // Ctrl-C also ends a server that is just starting, for which that thread would wait for a minute.
            secondThread.interrupt();
        }
        database.awaitEnd();
        // This does not wait, because the pool may be stuck on a server that does not answer.
        pool.whenSucceeded(ConnectionPool::close);
        if (database.succeeded() && database() instanceof EmbeddedDatabase embedded) {
            embedded.close();
        }
        if (folder.succeeded()) {
            folder().close();
        }
    }
}
