package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.backup.Backups;
import io.reviewloop.cli.BackupCommand;
import io.reviewloop.cli.Shell;
import io.reviewloop.compatibility.Fixture;
import io.reviewloop.ledger.Migrations;
import io.reviewloop.model.Problem;
import io.reviewloop.testing.SpareDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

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

        assertThat(Backups.restore(RELEASED, settings, false)).isEqualTo(Backups.backup(copy, settings));

        assertThat(withoutTimes(copy)).containsExactlyInAnyOrderElementsOf(withoutTimes(RELEASED));
        assertThatThrownBy(() -> database.jdbc().sql("DELETE FROM loop").update())
                .hasMessageContaining("foreign key");
        assertThatThrownBy(() -> Backups.backup(copy, settings)).hasMessageContaining("It exists");
        assertThatThrownBy(() -> Backups.restore(copy, settings, false)).hasMessageContaining("has tables already");
        assertThat(database.jdbc()
                        .sql("SELECT count(*) FROM loop")
                        .query(Long.class)
                        .single())
                .isEqualTo(7);
    }

    @Test
    void aBackupHoldsNoSessionAndOnlyAfterAMoveDoTheWatchRulesCatchUp() throws Exception {
        Migrations.migrateTo("14", database.source());
        database.jdbc().sql("""
                INSERT INTO spring_session VALUES ('row', 'a-cookie', 0, 0, 0, 0, NULL);
                INSERT INTO spring_session_attributes VALUES ('row', 'who', 'ann');
                INSERT INTO watch_rule VALUES ('rule', '2020-01-01', '2020-01-02')""").update();
        Path file = folder.resolve("backup");
        Backups.backup(file, settings);

        assertThat(Fixture.rowsIn(Files.readString(file)))
                .containsEntry("spring_session", 0L)
                .containsEntry("spring_session_attributes", 0L);

        assertThat(restoreAfresh(file, "--move")).isEmpty();
        assertThat(rulesThatReachBack()).isOne();

        assertThat(isMarkedAsRestored()).isFalse();
        assertThat(restoreAfresh(file)).contains("Named tokens are suspended");
        assertThat(isMarkedAsRestored()).isTrue();
        assertThat(rulesThatReachBack()).isZero();
    }

    /** Gives the warnings. */
    private String restoreAfresh(Path file, String... flags) throws IOException {
        makeDatabase();
        var err = new StringWriter();
        var shell = new Shell(
                Map.of(),
                folder,
                new BufferedReader(Reader.nullReader()),
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(err),
                false);
        String[] arguments = Stream.of(List.of("restore", file.toString()), List.of(flags), settings)
                .flatMap(List::stream)
                .toArray(String[]::new);
        assertThat(BackupCommand.addTo(
                                new CommandLine(CommandLine.Model.CommandSpec.create()),
                                Backups::backup,
                                Backups::restore,
                                shell)
                        .execute(arguments))
                .as("%s", err)
                .isZero();
        return err.toString();
    }

    private boolean isMarkedAsRestored() {
        return database.jdbc()
                .sql("SELECT obj_description('loop'::regclass, 'pg_class') IS NOT NULL")
                .query(Boolean.class)
                .single();
    }

    private long rulesThatReachBack() {
        return database.jdbc()
                .sql("SELECT count(*) FROM watch_rule WHERE least(since, search_from) < now() - interval '1 day'")
                .query(Long.class)
                .single();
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
            assertThatThrownBy(() -> Backups.restore(file, settings, false))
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
