package io.reviewloop.platform.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.DatabaseMigrator;
import io.reviewloop.platform.messages.TextFormat;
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
 * Writes and restores all rows of the database in PostgreSQL's COPY text format. The embedded server has no pg_dump,
 * and the migrations can recreate the tables, so a backup needs only the rows and the schema version.
 */
public final class DatabaseDump {
    private static final String HEADER = "-- ReviewLoop backup, database version ";
    private static final String END_OF_TABLE = "\\.";
    private static final String FOOTER = "-- End of the backup";

    /** A restore executes only statements that match these two patterns. */
    private static final Pattern COPY_STATEMENT = Pattern.compile("COPY [\\w\"]+ \\([\\w\", ]+\\) FROM stdin;");

    private static final Pattern SETVAL_STATEMENT = Pattern.compile("SELECT setval\\('\\w+', \\d+\\);");

    /** These rows are not backed up, because anyone who could read them could sign in to the dashboard. */
    private static final Set<String> SESSION_TABLES = Set.of("spring_session", "spring_session_attributes");

    private final CopyManager copy;
    private final JdbcClient jdbc;
    private final SchemaInspector schema;

    private DatabaseDump(Connection connection) throws SQLException {
        this.copy = connection.unwrap(PGConnection.class).getCopyAPI();
        this.jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
        this.schema = new SchemaInspector(jdbc);
    }

    /** Writes a consistent view of the database, so a service may be running. Returns the number of rows. */
    public static long write(DataSource database, Writer out) throws SQLException, IOException {
        return write(database, SESSION_TABLES, out);
    }

    /** Also writes the dashboard sessions. Only for test databases, whose sessions give access to nothing. */
    public static long writeWithSessions(DataSource database, Writer out) throws SQLException, IOException {
        return write(database, Set.of(), out);
    }

    private static long write(DataSource database, Set<String> excludedTables, Writer out)
            throws SQLException, IOException {
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            return new DatabaseDump(connection).writeTo(out, excludedTables);
        }
    }

    /**
     * Restores into an empty database, and leaves it empty on failure. Returns the number of rows.
     *
     * @param move true if no service has run since the backup, so that no later changes are lost
     */
    public static long restore(BufferedReader in, DataSource database, boolean move) throws SQLException, IOException {
        String first = in.readLine();
        if (first == null || !first.matches(HEADER + "\\d+(\\.\\d+)*")) {
            throw Problem.invalid("It is not a backup. Give a file that `reviewloop backup` wrote.");
        }
        JdbcClient jdbc = JdbcClient.create(database);
        var schema = new SchemaInspector(jdbc);
        if (!schema.tables().isEmpty()) {
            throw Problem.invalid(
                    "The database has tables already, and is never overwritten. Name a new one in spring.datasource.url or, for the embedded one, move postgres/ out of the data folder.");
        }
        try (Connection connection = database.getConnection()) {
            DatabaseMigrator.migrateTo(first.substring(HEADER.length()), database);
            connection.setAutoCommit(false);
            var dump = new DatabaseDump(connection);
            long rows = dump.readFrom(in);
            if (!move) {
                dump.resetWatchRulesToNow();
                RestoredDatabaseHandler.markRestored(dump.jdbc);
            }
            connection.commit();
            return rows;
        } catch (SQLException | IOException | RuntimeException e) {
            // Drop the tables, because a service would mistake empty tables for a database with no loops.
            schema.tables()
                    .forEach(table ->
                            jdbc.sql("DROP TABLE %s CASCADE".formatted(table)).update());
            throw e;
        }
    }

    private long writeTo(Writer out, Set<String> excludedTables) throws SQLException, IOException {
        String version = schema.version()
                .orElseThrow(
                        () -> Problem.invalid("No service has used this database. Give the settings that serve has."));
        out.write(HEADER + version + "\n");
        long rows = 0;
        for (String table : schema.tables()) {
            String columns = "%s (%s)".formatted(table, String.join(", ", schema.columns(table)));
            out.write("COPY %s FROM stdin;\n".formatted(columns));
            if (!excludedTables.contains(table)) {
                rows += copy.copyOut("COPY %s TO STDOUT".formatted(columns), out);
            }
            out.write(END_OF_TABLE + "\n");
        }
        for (String statement : schema.sequenceStatements()) {
            out.write(statement + "\n");
        }
        out.write(FOOTER + "\n");
        return rows;
    }

    /** Drops the foreign keys while loading, so that the tables may come in any order. */
    private long readFrom(BufferedReader in) throws SQLException, IOException {
        List<SchemaInspector.ForeignKey> keys = schema.foreignKeys();
        keys.forEach(key -> jdbc.sql("ALTER TABLE %s DROP CONSTRAINT %s".formatted(key.table(), key.name()))
                .update());
        jdbc.sql("TRUNCATE " + String.join(", ", schema.tables())).update();
        long rows = 0;
        for (String line = readRequiredLine(in); !line.equals(FOOTER); line = readRequiredLine(in)) {
            if (COPY_STATEMENT.matcher(line).matches()) {
                rows += readTable(line, in);
            } else if (SETVAL_STATEMENT.matcher(line).matches()) {
                jdbc.sql(line).query(Long.class).single();
            } else {
                throw Problem.invalid(
                        "It is damaged, at \"%s\". Use another copy.".formatted(TextFormat.truncate(line, 60)));
            }
        }
        keys.forEach(key -> jdbc.sql(
                        "ALTER TABLE %s ADD CONSTRAINT %s %s".formatted(key.table(), key.name(), key.definition()))
                .update());
        return rows;
    }

    /** The watch rules do not know what they did after the backup, and would enrol stopped pull requests again. */
    private void resetWatchRulesToNow() {
        jdbc.sql("UPDATE watch_rule SET since = now(), search_from = now()").update();
    }

    private long readTable(String statement, BufferedReader in) throws SQLException, IOException {
        CopyIn table = copy.copyIn(statement);
        for (String row = readRequiredLine(in); !row.equals(END_OF_TABLE); row = readRequiredLine(in)) {
            byte[] bytes = (row + "\n").getBytes(UTF_8);
            table.writeToCopy(bytes, 0, bytes.length);
        }
        return table.endCopy();
    }

    private static String readRequiredLine(BufferedReader in) throws IOException {
        String line = in.readLine();
        if (line == null) {
            throw Problem.invalid("It was cut short. Use another copy.");
        }
        return line;
    }
}
