package io.reviewloop.ledger;

import io.reviewloop.model.Person;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Those who have signed in with GitHub. */
@Component
public class Persons {
    private final Sql sql;

    Persons(Sql sql) {
        this.sql = sql;
    }

    public void remember(Person person) {
        sql.of(
                        "INSERT INTO person VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET login = excluded.login",
                        person.id(),
                        person.login())
                .update();
        sql.of("INSERT INTO first_login VALUES (lower(?), ?) ON CONFLICT DO NOTHING", person.login(), person.id())
                .update();
    }

    public Optional<Person> find(long id) {
        return sql.of("SELECT * FROM person WHERE id = ?", id)
                .query(Row.as(row -> new Person(id, row.text("login"))))
                .optional();
    }

    /** The logins that mean this person, in lower case: those that they were the first to sign in under, or would be now. */
    public Set<String> loginsOf(Person person) {
        return sql.of("""
                SELECT login FROM first_login WHERE person_id = ?
                UNION SELECT lower(?) WHERE NOT EXISTS (SELECT FROM first_login WHERE login = lower(?))""", person.id(), person.login(), person.login())
                .query(Row.as(row -> row.text("login")))
                .set();
    }
}
