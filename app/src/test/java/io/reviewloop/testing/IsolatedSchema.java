package io.reviewloop.testing;

import io.reviewloop.platform.backup.DatabaseDump;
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

/** A new, empty schema on the database server of the test class's rig. */
public record IsolatedSchema(String url, String user, String password) {
    private static final AtomicInteger COUNTER = new AtomicInteger();

    public static IsolatedSchema create() throws IOException {
        Map<String, String> settings = TestRigPool.borrow().databaseSettings().stream()
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
        String schema = "spare_" + COUNTER.incrementAndGet();
        String url = settings.get("spring.datasource.url");
        var database = new IsolatedSchema(
                url + (url.contains("?") ? "&" : "?") + "currentSchema=" + schema,
                settings.get("spring.datasource.username"),
                settings.get("spring.datasource.password"));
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
        DatabaseDump.restore(new BufferedReader(new StringReader(backup)), source(), true);
    }

    public String backup() throws SQLException, IOException {
        var backup = new StringWriter();
        DatabaseDump.writeWithSessions(source(), backup);
        return backup.toString();
    }
}
