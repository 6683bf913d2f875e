package io.reviewloop.access;

import io.reviewloop.platform.database.SqlClient;
import org.springframework.stereotype.Component;

/** Stores which organisation a configured name refers to, because another can take a name that was given up. */
@Component
public record OrganisationStore(SqlClient sql) {

    /** Returns the id of the first organisation seen with this name, which may be {@code currentId}. */
    public long pinId(String name, long currentId) {
        sql.prepare("INSERT INTO first_organisation VALUES (lower(?), ?) ON CONFLICT DO NOTHING", name, currentId)
                .update();
        return sql.prepare("SELECT id FROM first_organisation WHERE name = lower(?)", name)
                .query(Long.class)
                .single();
    }
}
