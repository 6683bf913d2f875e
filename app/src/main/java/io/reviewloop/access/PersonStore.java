package io.reviewloop.access;

import io.reviewloop.github.Person;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Stores the people who have signed in with GitHub. */
@Component
public record PersonStore(SqlClient sql) {

    public void save(Person person) {
        String statement = "INSERT INTO person VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET login = excluded.login";
        sql.prepare(statement, person.id(), person.login()).update();
        sql.prepare("INSERT INTO first_login VALUES (lower(?), ?) ON CONFLICT DO NOTHING", person.login(), person.id())
                .update();
    }

    public Optional<Person> find(long id) {
        return sql.prepare("SELECT * FROM person WHERE id = ?", id)
                .query(ResultRow.mapper(row -> new Person(id, row.text("login"))))
                .optional();
    }

    /** Returns, in lower case, the logins that the person was first to sign in with, and the current one if unused. */
    public Set<String> findLogins(Person person) {
        return sql.prepare("""
                SELECT login FROM first_login WHERE person_id = ?
                UNION SELECT lower(?) WHERE NOT EXISTS (SELECT FROM first_login WHERE login = lower(?))""", person.id(), person.login(), person.login())
                .query(ResultRow.mapper(row -> row.text("login")))
                .set();
    }
}
