package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.compatibility.Fixture;
import io.reviewloop.ledger.Migrations;
import io.reviewloop.model.Problem;
import io.reviewloop.testing.SpareDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupsTest {
    private static final Path RELEASED = Fixture.named("version-10").database();

    @TempDir
    Path folder;

    private SpareDatabase database;
    private List<String> settings;

    @BeforeEach
    void makeDatabase() throws IOException {
        database = SpareDatabase.create();
        settings = database.settings().stream().map("--"::concat).toList();
    }

    @Test
    void whatIsRestoredIsBackedUpAgainAsItWasAndNothingIsOverwritten() throws Exception {
        Path copy = folder.resolve("a backup");

        assertThat(Backups.restore(RELEASED, settings)).isEqualTo(Backups.backup(copy, settings));

        assertThat(withoutTimes(copy)).containsExactlyInAnyOrderElementsOf(withoutTimes(RELEASED));
        assertThatThrownBy(() -> database.jdbc().sql("DELETE FROM loop").update())
                .hasMessageContaining("foreign key");
        assertThatThrownBy(() -> Backups.backup(copy, settings)).hasMessageContaining("It exists");
        assertThatThrownBy(() -> Backups.restore(copy, settings)).hasMessageContaining("has tables already");
        assertThat(database.jdbc()
                        .sql("SELECT count(*) FROM loop")
                        .query(Long.class)
                        .single())
                .isEqualTo(7);
    }

    /** A time is written in the zone of whoever asks. */
    private static List<String> withoutTimes(Path backup) throws IOException {
        return Files.readString(backup)
                .replaceAll("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d(:[\\d.]+)[+-][\\d:]+", "$1")
                .lines()
                .toList();
    }

    @Test
    void aBadFileIsNamedAndLeavesTheDatabaseEmpty() throws IOException {
        String whole = Files.readString(RELEASED);
        Map<String, String> faults = Map.of(
                "",
                "not a backup",
                whole.replace("database version 10", "database version 999"),
                "from a later release",
                whole.substring(0, whole.indexOf("Never ends")),
                "cut short",
                whole.replace("SELECT setval('loop_id_seq', 7);", "DROP TABLE loop;"),
                "damaged, at \"DROP TABLE loop;\"",
                whole.replaceFirst("(?m)^4\tPR_.*\n", ""),
                "foreign key");

        for (var fault : faults.entrySet()) {
            Path file = Files.writeString(folder.resolve("bad"), fault.getKey());
            assertThatThrownBy(() -> Backups.restore(file, settings))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining(fault.getValue());
        }

        assertThatThrownBy(() -> Backups.backup(folder.resolve("copy"), settings))
                .hasMessageContaining("No service has used");
        assertThat(folder.toFile().list()).containsExactly("bad");
    }

    @Test
    void aBackupMakesNoDatabaseWhereThereIsNone() {
        assertThatThrownBy(() -> Backups.backup(folder.resolve("copy"), List.of("--reviewloop.data-dir=" + folder)))
                .hasMessageContaining("holds no database");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aDatabaseThatALaterReleaseUpgradedIsRefused() {
        Migrations.migrateTo("1", database.source());
        database.jdbc()
                .sql(
                        "INSERT INTO flyway_schema_history VALUES (2, '999', 'later', 'SQL', 'V999__later.sql', 1, 'postgres', now(), 1, true)")
                .update();

        assertThatThrownBy(() -> new Migrations()
                        .migrate(
                                Flyway.configure().dataSource(database.source()).load()))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("A later release has upgraded the database to version 999");
    }
}
