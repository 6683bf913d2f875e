package io.reviewloop.guard;

import io.reviewloop.platform.database.SqlClient;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;
import org.springframework.stereotype.Component;

/** Stores the quarantined repositories and workers, which may only read. Names are stored in lower case. */
@Component
public record QuarantineStore(SqlClient sql) {
    private static final RowMapper<Quarantine> ROW_MAPPER = new SimplePropertyRowMapper<>(Quarantine.class);

    public List<Quarantine> findAll() {
        return sql.prepare("SELECT * FROM quarantine ORDER BY since, name")
                .query(ROW_MAPPER)
                .list();
    }

    public Optional<Quarantine> findForWorkerOrRepository(String worker, @Nullable String repository) {
        String statement =
                "SELECT * FROM quarantine WHERE (kind, name) IN (('WORKER', lower(?)), ('REPOSITORY', lower(?))) ORDER BY kind LIMIT 1";
        return sql.prepare(statement, worker, repository).query(ROW_MAPPER).optional();
    }

    /** Returns false if the repository or worker was already quarantined. */
    public boolean add(Quarantine quarantine) {
        String statement = "INSERT INTO quarantine VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
        return sql.prepare(statement, quarantine.kind(), quarantine.name(), quarantine.reason(), quarantine.since())
                        .update()
                > 0;
    }

    /** Appends a reason to a quarantine's earlier ones. Returns false if it has that reason already. */
    public boolean addReason(Quarantine.Kind kind, String name, String reason) {
        String statement =
                "UPDATE quarantine SET reason = reason || ' ' || ? WHERE kind = ? AND name = ? AND strpos(reason, ?) = 0";
        return sql.prepare(statement, reason, kind, name, reason).update() > 0;
    }

    public boolean remove(Quarantine.Kind kind, String name) {
        return sql.prepare("DELETE FROM quarantine WHERE kind = ? AND name = ?", kind, name)
                        .update()
                > 0;
    }
}
