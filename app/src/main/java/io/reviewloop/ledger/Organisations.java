package io.reviewloop.ledger;

import org.springframework.stereotype.Component;

/** Remembers which organisation a name in the settings means, since GitHub lets another take a name that is given up. */
@Component
public class Organisations {
    private final Sql sql;

    Organisations(Sql sql) {
        this.sql = sql;
    }

    /** The id of the first organisation that was seen under this name, which is {@code seenNow} if there was none. */
    public long firstNamed(String name, long seenNow) {
        sql.of("INSERT INTO first_organisation VALUES (lower(?), ?) ON CONFLICT DO NOTHING", name, seenNow)
                .update();
        return sql.of("SELECT id FROM first_organisation WHERE name = lower(?)", name)
                .query(Long.class)
                .single();
    }
}
