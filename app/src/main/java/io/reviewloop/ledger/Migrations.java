package io.reviewloop.ledger;

import io.reviewloop.model.Problem;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.stereotype.Component;

/** Brings a database up to this release. Flyway alone would only warn of one that a later release has changed. */
@Component
public class Migrations implements FlywayMigrationStrategy {
    @Override
    public void migrate(Flyway flyway) {
        MigrationInfo current = flyway.info().current();
        if (current != null && !current.getState().isResolved() && isNewer(current.getVersion(), flyway)) {
            throw Problem.invalid(
                    "A later release has upgraded the database to version %s, and this one could damage it. Run that release, or restore a backup from before the upgrade."
                            .formatted(current.getVersion()));
        }
        flyway.migrate();
    }

    /** Makes the tables as they were at an earlier version. */
    public static void migrateTo(String version, DataSource database) {
        FluentConfiguration flyway = Flyway.configure().dataSource(database).javaMigrations(new V2__Quartz());
        if (isNewer(MigrationVersion.fromVersion(version), flyway.load())) {
            throw Problem.invalid(
                    "It is from a later release, whose database has version %s. Use that release.".formatted(version));
        }
        flyway.target(version).load().migrate();
    }

    /** Whether it comes after every migration that this release has. */
    private static boolean isNewer(@Nullable MigrationVersion version, Flyway flyway) {
        return version != null
                && Stream.of(flyway.info().all())
                        .filter(migration -> migration.getState().isResolved())
                        .map(MigrationInfo::getVersion)
                        .filter(Objects::nonNull)
                        .allMatch(known -> version.compareTo(known) > 0);
    }
}
