package io.reviewloop.testing;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.database.EmbeddedDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A real PostgreSQL: in a container if Docker is available, and otherwise the embedded one. */
public record TestDatabase(List<String> settings, AutoCloseable server) {
    private static final Path BINARIES = Path.of("target/postgres-binaries");

    public static TestDatabase start() throws IOException {
        TestDatabase database = startServer();
        // By default the driver hashes the password 4,096 times for each connection, and tests open hundreds.
        database.client()
                .sql("SET scram_iterations = 1; ALTER ROLE CURRENT_USER PASSWORD '%s'".formatted(database.value(2)))
                .update();
        // Tests kill PostgreSQL but never the machine, so nothing is lost if it does not wait for the disk.
        database.client().sql("ALTER SYSTEM SET fsync = off").update();
        database.client().sql("SELECT pg_reload_conf()").query().singleValue();
        return database;
    }

    private static TestDatabase startServer() throws IOException {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            var container = new PostgreSQLContainer("postgres:17");
            container.start();
            return new TestDatabase(
                    settings(container.getJdbcUrl(), container.getUsername(), container.getPassword()), container);
        }
        // The library keeps using the first server's path to the binaries, so that path must outlast its server.
        Path folder = Files.createTempDirectory(BINARIES.toAbsolutePath().getParent(), "test database");
        DataFolder data = DataFolder.open(folder);
        // Unpacking PostgreSQL takes seconds, so all runs share one copy. The library locks it while unpacking.
        Files.createSymbolicLink(
                folder.resolve("postgres-binaries"),
                Files.createDirectories(BINARIES).toAbsolutePath());
        EmbeddedDatabase embedded = EmbeddedDatabase.start(data);
        return new TestDatabase(settings(embedded.getJdbcUrl(), embedded.getUsername(), embedded.getPassword()), () -> {
            embedded.close();
            FileSystemUtils.deleteRecursively(folder.resolve("postgres"));
        });
    }

    private static List<String> settings(String url, String user, String password) {
        return List.of(
                "spring.datasource.url=" + url,
                "spring.datasource.username=" + user,
                "spring.datasource.password=" + password);
    }

    /** Returns a client with its own connections, independent of the service's pool. */
    public JdbcClient client() {
        return JdbcClient.create(new DriverManagerDataSource(value(0), value(1), value(2)));
    }

    /** Returns one connection, for a caller that runs many statements. */
    public SingleConnectionDataSource openConnection() {
        return new SingleConnectionDataSource(value(0), value(1), value(2), true);
    }

    private String value(int setting) {
        return settings.get(setting).split("=", 2)[1];
    }
}
