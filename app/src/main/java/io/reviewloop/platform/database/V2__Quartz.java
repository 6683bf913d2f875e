package io.reviewloop.platform.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.SQLException;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;

/** Creates Quartz's tables from the script in the Quartz jar, so that they always match the Quartz version in use. */
@Component
class V2__Quartz extends BaseJavaMigration {
    @Override
    public void migrate(org.flywaydb.core.api.migration.Context context) throws IOException, SQLException {
        String script =
                new ClassPathResource("org/quartz/impl/jdbcjobstore/tables_postgres.sql").getContentAsString(UTF_8);
        try (var statement = context.getConnection().createStatement()) {
            statement.execute(script.replaceAll("(?im)^\\s*(DROP|COMMIT)\\b.*$", ""));
        }
    }
}
