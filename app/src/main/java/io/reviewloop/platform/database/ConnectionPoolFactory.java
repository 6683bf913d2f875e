package io.reviewloop.platform.database;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;

/** Opens the service's connection pool. Spring Boot would open it, and run Flyway, on the thread that creates the beans. */
public final class ConnectionPoolFactory {
    private ConnectionPoolFactory() {}

    /** Returns a pool with the {@code spring.datasource.hikari} settings, once the database has been migrated. */
    public static HikariDataSource openAndMigrate(JdbcConnectionDetails database, Binder settings) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(database.getJdbcUrl());
        pool.setDriverClassName(database.getDriverClassName());
        pool.setUsername(database.getUsername());
        pool.setPassword(database.getPassword());
        settings.bind("spring.datasource.hikari", Bindable.ofInstance(pool));
        try {
            DatabaseMigrator.migrate(pool);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
        return pool;
    }
}
