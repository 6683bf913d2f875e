package io.reviewloop.ledger;

import io.reviewloop.model.Quarantine;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** The repositories and workers that may only read. Names are kept in lower case. */
@Component
public class Quarantines {
    private static final RowMapper<Quarantine> QUARANTINE = Row.as(row -> new Quarantine(
            row.constant("kind", Quarantine.Kind.class), row.text("name"), row.text("reason"), row.instant("since")));

    private final Sql sql;

    Quarantines(Sql sql) {
        this.sql = sql;
    }

    public List<Quarantine> all() {
        return sql.of("SELECT * FROM quarantine ORDER BY since, name")
                .query(QUARANTINE)
                .list();
    }

    public Optional<Quarantine> over(String worker, @Nullable String repository) {
        return sql.of(
                        "SELECT * FROM quarantine WHERE (kind, name) IN (('WORKER', lower(?)), ('REPOSITORY', lower(?))) ORDER BY kind LIMIT 1",
                        worker,
                        repository)
                .query(QUARANTINE)
                .optional();
    }

    /** False if it was in quarantine already. */
    public boolean add(Quarantine quarantine) {
        return sql.of(
                                "INSERT INTO quarantine VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                                quarantine.kind(),
                                quarantine.name(),
                                quarantine.reason(),
                                quarantine.since())
                        .update()
                > 0;
    }

    public boolean remove(Quarantine.Kind kind, String name) {
        return sql.of("DELETE FROM quarantine WHERE kind = ? AND name = ?", kind, name)
                        .update()
                > 0;
    }
}
