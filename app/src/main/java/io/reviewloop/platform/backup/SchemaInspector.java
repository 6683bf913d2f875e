package io.reviewloop.platform.backup;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads the tables, columns, keys and sequences of the current schema. Names are returned quoted for SQL. */
record SchemaInspector(JdbcClient jdbc) {
    record ForeignKey(String table, String name, String definition) {}

    List<String> tables() {
        return queryStrings(
                "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1");
    }

    /** Lists a table's columns, except generated ones. */
    List<String> columns(String table) {
        return queryStrings("""
                SELECT quote_ident(attname) FROM pg_attribute
                WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum""", table);
    }

    List<ForeignKey> foreignKeys() {
        return jdbc.sql("""
                SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint
                WHERE contype = 'f' AND connamespace = quote_ident(current_schema())::regnamespace""")
                .query((row, number) -> new ForeignKey(row.getString(1), row.getString(2), row.getString(3)))
                .list();
    }

    /** Returns one statement for each sequence that has been used, which restores the sequence's current value. */
    List<String> sequenceStatements() {
        return queryStrings("""
                SELECT format('SELECT setval(%L, %s);', sequencename, last_value) FROM pg_sequences
                WHERE schemaname = current_schema() AND last_value IS NOT NULL ORDER BY 1""");
    }

    Optional<String> version() {
        String query =
                "SELECT version FROM flyway_schema_history WHERE success AND version IS NOT NULL ORDER BY installed_rank DESC";
        return tables().contains("flyway_schema_history")
                ? queryStrings(query).stream().findFirst()
                : Optional.empty();
    }

    private List<String> queryStrings(String query, Object... parameters) {
        return jdbc.sql(query)
                .params(parameters)
                .query((row, number) -> row.getString(1))
                .list();
    }
}
