package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.compatibility.ReleaseFixture;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.DatabaseMigrator;
import io.reviewloop.startup.BackupRunner;
import io.reviewloop.testing.IsolatedSchema;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupsTest {
    private static final Path RELEASED = ReleaseFixture.named("version-14").database();

    @TempDir
    Path folder;

    private IsolatedSchema database;
    private List<String> settings;

    @BeforeEach
    void makeDatabase() throws IOException {
        database = IsolatedSchema.create();
        settings = database.settings().stream().map("--"::concat).toList();
    }

    @Test
    void aRestoredBackupBacksUpIdenticallyAndNothingIsOverwritten() throws Exception {
        // The fixture also has dashboard sessions, which a backup leaves out.
        Path released = Files.writeString(
                folder.resolve("released"),
                Files.readString(RELEASED).replaceAll("(?msd)^(COPY spring_session[^\\n]*\\n).*?^(?=\\\\\\.$)", "$1"));
        Path copy = folder.resolve("a backup");

        assertThat(BackupRunner.restore(released, settings, true)).isEqualTo(BackupRunner.backup(copy, settings));

        assertThat(withoutTimes(copy)).containsExactlyInAnyOrderElementsOf(withoutTimes(released));
        assertThatThrownBy(() -> database.jdbc().sql("DELETE FROM loop").update())
                .hasMessageContaining("foreign key");
        assertThatThrownBy(() -> BackupRunner.backup(copy, settings)).hasMessageContaining("It exists");
        assertThatThrownBy(() -> BackupRunner.restore(copy, settings, false))
                .hasMessageContaining("has tables already");
        assertThat(database.jdbc()
                        .sql("SELECT count(*) FROM loop")
                        .query(Long.class)
                        .single())
                .isEqualTo(10);
    }

    @Test
    void aBackupHoldsNoSessionAndOnlyAfterAMoveDoTheWatchRulesCatchUp() throws Exception {
        DatabaseMigrator.migrateTo("14", database.source());
        database.jdbc().sql("""
                INSERT INTO spring_session VALUES ('row', 'a-cookie', 0, 0, 0, 0, NULL);
                INSERT INTO spring_session_attributes VALUES ('row', 'who', 'ann');
                INSERT INTO watch_rule VALUES ('rule', '2020-01-01', '2020-01-02')""").update();
        Path file = folder.resolve("backup");
        BackupRunner.backup(file, settings);

        assertThat(ReleaseFixture.countRows(Files.readString(file)))
                .containsEntry("spring_session", 0L)
                .containsEntry("spring_session_attributes", 0L);

        assertThat(restoreIntoNewDatabase(file, "--move")).isEmpty();
        assertThat(countWatchRulesSearchingThePast()).isOne();

        assertThat(isMarkedAsRestored()).isFalse();
        assertThat(restoreIntoNewDatabase(file)).contains("Named tokens are suspended");
        assertThat(isMarkedAsRestored()).isTrue();
        assertThat(countWatchRulesSearchingThePast()).isZero();
    }

    /** Restores the file into a new database, and returns the warnings that the command printed. */
    private String restoreIntoNewDatabase(Path file, String... flags) throws IOException {
        makeDatabase();
        return new TestTerminal(folder, folder)
                .run(Stream.of(List.of("restore", file.toString()), List.of(flags), settings)
                        .flatMap(List::stream)
                        .toArray())
                .exits(0)
                .err();
    }

    private boolean isMarkedAsRestored() {
        return database.jdbc()
                .sql("SELECT obj_description('loop'::regclass, 'pg_class') IS NOT NULL")
                .query(Boolean.class)
                .single();
    }

    private long countWatchRulesSearchingThePast() {
        return database.jdbc()
                .sql("SELECT count(*) FROM watch_rule WHERE least(since, search_from) < now() - interval '1 day'")
                .query(Long.class)
                .single();
    }

    /** Strips the timestamps down to their seconds, because a backup writes them in the client's time zone. */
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
                whole.replace("database version 14", "database version 999"),
                "from a later release",
                whole.substring(0, whole.indexOf("Never ends")),
                "cut short",
                whole.replace("SELECT setval('loop_id_seq', 10);", "DROP TABLE loop;"),
                "damaged, at \"DROP TABLE loop;\"",
                whole.replaceFirst("(?m)^4\tPR_.*\n", ""),
                "foreign key");

        for (var fault : faults.entrySet()) {
            Path file = Files.writeString(folder.resolve("bad"), fault.getKey());
            assertThatThrownBy(() -> BackupRunner.restore(file, settings, false))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining(fault.getValue());
        }

        assertThatThrownBy(() -> BackupRunner.backup(folder.resolve("copy"), settings))
                .hasMessageContaining("No service has used");
        assertThat(folder.toFile().list()).containsExactly("bad");
    }

    @Test
    void aBackupDoesNotCreateAMissingDatabase() {
        assertThatThrownBy(
                        () -> BackupRunner.backup(folder.resolve("copy"), List.of("--reviewloop.data-dir=" + folder)))
                .hasMessageContaining("holds no database");
        assertThat(folder).isEmptyDirectory();
    }
}
