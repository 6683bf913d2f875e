package io.reviewloop.github.auth;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.util.Set;
import org.springframework.stereotype.Component;

@Component
record OwnAccountStore(SqlClient sql) implements OwnAccounts {
    @Override
    public void add(String login) {
        sql.prepare("INSERT INTO own_account (login) VALUES (?) ON CONFLICT DO NOTHING", login)
                .update();
    }

    @Override
    public Set<String> all() {
        return sql.prepare("SELECT login FROM own_account")
                .query(ResultRow.mapper(row -> row.text("login")))
                .set();
    }
}
