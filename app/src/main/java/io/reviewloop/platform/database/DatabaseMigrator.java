package io.reviewloop.platform.database;

import io.reviewloop.platform.Problem;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jspecify.annotations.Nullable;

/** Migrates the database, and rejects one that a later release has migrated, about which Flyway would only warn. */
public final class DatabaseMigrator {
    private DatabaseMigrator() {}

    /** Returns whether the database has exactly this release's migrations. It changes nothing. */
    static boolean isCurrent(DataSource database) {
        return strict(database).validateWithResult().validationSuccessful;
    }

    static void migrate(DataSource database) {
        Flyway flyway = strict(database);
        try {
            flyway.migrate();
        } catch (FlywayValidateException e) {
            requireNotFromLaterRelease(flyway);
            throw e;
        } catch (FlywayException e) {
            if (e.getErrorCode() == CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE) {
                throw Problem.invalid(
                        "The database holds tables that are not ReviewLoop's. Name an empty one in spring.datasource.url.");
            }
            throw e;
        }
    }

    private static void requireNotFromLaterRelease(Flyway flyway) {
        MigrationInfo current = flyway.info().current();
        if (current != null && !current.getState().isResolved() && isNewer(current.getVersion(), flyway)) {
            throw Problem.invalid(
                    "A later release has upgraded the database to version %s, and this one could damage it. Run that release, or restore a backup from before the upgrade."
                            .formatted(current.getVersion()));
        }
    }

    public static void migrateTo(String version, DataSource database) {
        FluentConfiguration flyway = configure(database);
        if (isNewer(MigrationVersion.fromVersion(version), flyway.load())) {
            throw Problem.invalid(
                    "It is from a later release, whose database has version %s. Use that release.".formatted(version));
        }
        flyway.target(version).load().migrate();
    }

    /** By default, Flyway's validation ignores migrations that are later than all it knows. */
    private static Flyway strict(DataSource database) {
        return configure(database).ignoreMigrationPatterns(new String[0]).load();
    }

    private static FluentConfiguration configure(DataSource database) {
        return Flyway.configure().dataSource(database).javaMigrations(new V2__Quartz());
    }

    /** Returns whether the version is later than every migration in this release. */
    private static boolean isNewer(@Nullable MigrationVersion version, Flyway flyway) {
        return version != null
                && Stream.of(flyway.info().all())
                        .filter(migration -> migration.getState().isResolved())
                        .map(MigrationInfo::getVersion)
                        .filter(Objects::nonNull)
                        .allMatch(known -> version.compareTo(known) > 0);
    }
}
