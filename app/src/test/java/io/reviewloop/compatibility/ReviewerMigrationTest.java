package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.database.DatabaseMigrator;
import io.reviewloop.testing.IsolatedSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The released rows refer to a review by its position in the loop. The migration has to turn that into ids. */
class ReviewerMigrationTest {
    private static SingleConnectionDataSource connection;

    /** Restoring takes seconds, so each test runs the one migration in a transaction, which is then rolled back. */
    @BeforeAll
    static void restoreAndMigrateToThePreviousVersion() throws Exception {
        IsolatedSchema database = IsolatedSchema.create();
        database.restore(Files.readString(ReleaseFixture.named("version-14").database()));
        DatabaseMigrator.migrateTo("25", database.source());
        connection = new SingleConnectionDataSource(database.url(), database.user(), database.password(), true);
        connection.setAutoCommit(false);
    }

    @AfterEach
    void rollBack() throws SQLException {
        connection.getConnection().rollback();
    }

    @AfterAll
    static void disconnect() {
        connection.destroy();
    }

    /** Loop 3 has the reviews PRR_14 and PRR_31, each with its request. The test adds an unanswered request. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        0 | PRR_14 false, PRR_31 false | PRR_14 false, PRR_31 false, - false
        1 | PRR_14 true, PRR_31 false  | PRR_14 false, PRR_31 false, - false
        3 | PRR_14 true, PRR_31 true   | PRR_14 false, PRR_31 false, - true
        4 | PRR_14 true, PRR_31 true   | PRR_14 false, - true, - true
        """)
    void positionsBecomeIds(int staleReviews, String reviews, String requests) throws Exception {
        JdbcClient sql = JdbcClient.create(connection);
        sql.sql("UPDATE loop SET sighting = jsonb_set(sighting, '{staleReviews}', to_jsonb(?)) WHERE id = 3")
                .param(staleReviews)
                .update();
        sql.sql(
                        "INSERT INTO review_request (loop_id, run, head_oid, known_reviews, outcome, requested_at) VALUES (3, 1, 'abc', 2, 'TAKEN', now())")
                .update();
        sql.sql("INSERT INTO spend VALUES (3, 2, 1, 1.5, true, now())").update();

        new JdbcTemplate(connection).execute(Files.readString(Path.of("../db/migration/V26__reviewers.sql")));

        assertThat(rows(sql, "node_id", "stale", "review", "seq")).isEqualTo(reviews);
        assertThat(rows(sql, "answered_by", "stale", "review_request", "id")).isEqualTo(requests);
        assertThat(rows(sql, "review_id", "reserved", "spend", "review_id"))
                .isEqualTo("PRR_14 false, PRR_31 false, - true");
    }

    private static String rows(JdbcClient sql, String review, String flag, String table, String order) {
        return sql.sql(
                        "SELECT string_agg(coalesce(%s, '-') || ' ' || %s, ', ' ORDER BY %s) FROM %s WHERE loop_id = 3 AND reviewer = 'Copilot'"
                                .formatted(review, flag, order, table))
                .query(String.class)
                .single();
    }
}
