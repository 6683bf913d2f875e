package io.reviewloop.backup;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What the current schema holds. Every name comes quoted as SQL needs it. */
record Catalogue(JdbcClient jdbc) {
    record ForeignKey(String table, String name, String definition) {}

    List<String> tables() {
        return texts("SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1");
    }

    /** Without those that the server computes. */
    List<String> columns(String table) {
        return texts("""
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

    /** A statement for each sequence that has been used, which puts it where it is now. */
    List<String> sequencePositions() {
        return texts("""
                SELECT format('SELECT setval(%L, %s);', sequencename, last_value) FROM pg_sequences
                WHERE schemaname = current_schema() AND last_value IS NOT NULL ORDER BY 1""");
    }

    /** The last migration that was applied. */
    Optional<String> version() {
        return tables().contains("flyway_schema_history")
                ? texts(
                                "SELECT version FROM flyway_schema_history WHERE success AND version IS NOT NULL ORDER BY installed_rank DESC")
                        .stream()
                        .findFirst()
                : Optional.empty();
    }

    private List<String> texts(String query, Object... parameters) {
        return jdbc.sql(query)
                .params(parameters)
                .query((row, number) -> row.getString(1))
                .list();
    }
}
