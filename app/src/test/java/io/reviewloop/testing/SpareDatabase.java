package io.reviewloop.testing;

import io.reviewloop.backup.Dump;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A schema of its own on the rig's server, which starts with no tables. */
public record SpareDatabase(String url, String user, String password) {
    private static final AtomicInteger MADE = new AtomicInteger();

    public static SpareDatabase create() throws IOException {
        Map<String, String> shared = Rig.shared().databaseSettings().stream()
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
        String schema = "spare_" + MADE.incrementAndGet();
        String url = shared.get("spring.datasource.url");
        var database = new SpareDatabase(
                url + (url.contains("?") ? "&" : "?") + "currentSchema=" + schema,
                shared.get("spring.datasource.username"),
                shared.get("spring.datasource.password"));
        database.jdbc().sql("CREATE SCHEMA " + schema).update();
        return database;
    }

    public List<String> settings() {
        return List.of(
                "spring.datasource.url=" + url,
                "spring.datasource.username=" + user,
                "spring.datasource.password=" + password);
    }

    public DataSource source() {
        return new DriverManagerDataSource(url, user, password);
    }

    public JdbcClient jdbc() {
        return JdbcClient.create(source());
    }

    public void restore(String backup) throws SQLException, IOException {
        Dump.restore(new BufferedReader(new StringReader(backup)), source(), true);
    }

    public String backup() throws SQLException, IOException {
        var backup = new StringWriter();
        Dump.writeWithSessions(source(), backup);
        return backup.toString();
    }
}
