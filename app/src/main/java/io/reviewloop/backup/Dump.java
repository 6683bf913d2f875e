package io.reviewloop.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.ledger.Migrations;
import io.reviewloop.ledger.Restores;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Every row of the database, in the text of PostgreSQL's COPY. The embedded server comes without pg_dump, and the
 * migrations can make the tables again, so the rows and their version are all that a backup needs.
 */
public final class Dump {
    private static final String BEGINNING = "-- ReviewLoop backup, database version ";
    private static final String END_OF_TABLE = "\\.";
    private static final String END = "-- End of the backup";

    /** Nothing else in a file is run. */
    private static final Pattern TABLE = Pattern.compile("COPY [\\w\"]+ \\([\\w\", ]+\\) FROM stdin;");

    private static final Pattern SEQUENCE = Pattern.compile("SELECT setval\\('\\w+', \\d+\\);");

    /** Whoever could read these could sign in to the dashboard. */
    private static final Set<String> SESSIONS = Set.of("spring_session", "spring_session_attributes");

    private final CopyManager copy;
    private final JdbcClient jdbc;
    private final Catalogue catalogue;

    private Dump(Connection connection) throws SQLException {
        this.copy = connection.unwrap(PGConnection.class).getCopyAPI();
        this.jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
        this.catalogue = new Catalogue(jdbc);
    }

    /** Writes the database as it is at one moment, so a service may be using it. Gives the number of rows. */
    public static long write(DataSource database, Writer out) throws SQLException, IOException {
        return write(database, SESSIONS, out);
    }

    /** For a test's database, whose sessions open nothing. */
    public static long writeWithSessions(DataSource database, Writer out) throws SQLException, IOException {
        return write(database, Set.of(), out);
    }

    private static long write(DataSource database, Set<String> leftEmpty, Writer out) throws SQLException, IOException {
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            return new Dump(connection).writeTo(out, leftEmpty);
        }
    }

    /**
     * Fills an empty database, and leaves it empty if that fails. Gives the number of rows.
     *
     * @param move whether no service has run since the backup, so that nothing is lost
     */
    public static long restore(BufferedReader in, DataSource database, boolean move) throws SQLException, IOException {
        String first = in.readLine();
        if (first == null || !first.matches(BEGINNING + "\\d+(\\.\\d+)*")) {
            throw Problem.invalid("It is not a backup. Give a file that `reviewloop backup` wrote.");
        }
        JdbcClient jdbc = JdbcClient.create(database);
        var catalogue = new Catalogue(jdbc);
        if (!catalogue.tables().isEmpty()) {
            throw Problem.invalid(
                    "The database has tables already, and is never overwritten. Name a new one in spring.datasource.url or, for the embedded one, move postgres/ out of the data folder.");
        }
        try (Connection connection = database.getConnection()) {
            Migrations.migrateTo(first.substring(BEGINNING.length()), database);
            connection.setAutoCommit(false);
            var dump = new Dump(connection);
            long rows = dump.readFrom(in);
            if (!move) {
                dump.startWatchRulesNow();
                Restores.mark(dump.jdbc);
            }
            connection.commit();
            return rows;
        } catch (SQLException | IOException | RuntimeException e) {
            // A service would take the empty tables for a database with no loops.
            catalogue
                    .tables()
                    .forEach(table ->
                            jdbc.sql("DROP TABLE %s CASCADE".formatted(table)).update());
            throw e;
        }
    }

    private long writeTo(Writer out, Set<String> leftEmpty) throws SQLException, IOException {
        String version = catalogue
                .version()
                .orElseThrow(
                        () -> Problem.invalid("No service has used this database. Give the settings that serve has."));
        out.write(BEGINNING + version + "\n");
        long rows = 0;
        for (String table : catalogue.tables()) {
            String columns = "%s (%s)".formatted(table, String.join(", ", catalogue.columns(table)));
            out.write("COPY %s FROM stdin;\n".formatted(columns));
            if (!leftEmpty.contains(table)) {
                rows += copy.copyOut("COPY %s TO STDOUT".formatted(columns), out);
            }
            out.write(END_OF_TABLE + "\n");
        }
        for (String statement : catalogue.sequencePositions()) {
            out.write(statement + "\n");
        }
        out.write(END + "\n");
        return rows;
    }

    /** The foreign keys are set aside meanwhile, so that the tables may come in any order. */
    private long readFrom(BufferedReader in) throws SQLException, IOException {
        List<Catalogue.ForeignKey> keys = catalogue.foreignKeys();
        keys.forEach(key -> jdbc.sql("ALTER TABLE %s DROP CONSTRAINT %s".formatted(key.table(), key.name()))
                .update());
        jdbc.sql("TRUNCATE " + String.join(", ", catalogue.tables())).update();
        long rows = 0;
        for (String line = next(in); !line.equals(END); line = next(in)) {
            if (TABLE.matcher(line).matches()) {
                rows += readTable(line, in);
            } else if (SEQUENCE.matcher(line).matches()) {
                jdbc.sql(line).query(Long.class).single();
            } else {
                throw Problem.invalid("It is damaged, at \"%s\". Use another copy.".formatted(Prose.clip(line, 60)));
            }
        }
        keys.forEach(key -> jdbc.sql(
                        "ALTER TABLE %s ADD CONSTRAINT %s %s".formatted(key.table(), key.name(), key.definition()))
                .update());
        return rows;
    }

    /** They have forgotten what they did since the backup, and would enrol again what people have stopped. */
    private void startWatchRulesNow() {
        if (catalogue.tables().contains("watch_rule")) {
            jdbc.sql("UPDATE watch_rule SET since = now(), search_from = now()").update();
        }
    }

    private long readTable(String statement, BufferedReader in) throws SQLException, IOException {
        CopyIn table = copy.copyIn(statement);
        for (String row = next(in); !row.equals(END_OF_TABLE); row = next(in)) {
            byte[] bytes = (row + "\n").getBytes(UTF_8);
            table.writeToCopy(bytes, 0, bytes.length);
        }
        return table.endCopy();
    }

    private static String next(BufferedReader in) throws IOException {
        String line = in.readLine();
        if (line == null) {
            throw Problem.invalid("It was cut short. Use another copy.");
        }
        return line;
    }
}
