package io.reviewloop.ledger;

import io.reviewloop.model.OwnAccounts;
import java.util.Set;
import org.springframework.stereotype.Component;

@Component
record StoredAccounts(Sql sql) implements OwnAccounts {
    @Override
    public void add(String login) {
        sql.of("INSERT INTO own_account (login) VALUES (?) ON CONFLICT DO NOTHING", login)
                .update();
    }

    @Override
    public Set<String> all() {
        return Set.copyOf(sql.of("SELECT login FROM own_account")
                .query(Row.as(row -> row.text("login")))
                .list());
    }
}
