package io.reviewloop.platform.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.Environment;

/**
 * The service's connection pool. Unlike Spring Boot's, it can be opened on a second thread during the start, and most
 * starts then find that there is nothing to migrate.
 */
public final class ConnectionPool implements AutoCloseable {
    private final HikariDataSource source;
    private final boolean wasCurrent;

    private ConnectionPool(HikariDataSource source, boolean wasCurrent) {
        this.source = source;
        this.wasCurrent = wasCurrent;
    }

    /** Connects with the {@code spring.datasource.hikari} settings, and changes nothing in the database. */
    public static ConnectionPool open(JdbcConnectionDetails database, Environment environment) {
        var config = new HikariConfig();
        config.setJdbcUrl(database.getJdbcUrl());
        config.setDriverClassName(database.getDriverClassName());
        config.setUsername(database.getUsername());
        config.setPassword(database.getPassword());
        Binder.get(environment).bind("spring.datasource.hikari", Bindable.ofInstance(config));
        var source = new HikariDataSource(config);
        try {
            return new ConnectionPool(source, DatabaseMigrator.isCurrent(source));
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /** Applies any pending migrations, and returns the pool. */
    public DataSource migrated() {
        if (!wasCurrent) {
            DatabaseMigrator.migrate(source);
        }
        return source;
    }

    @Override
    public void close() {
        source.close();
    }
}
