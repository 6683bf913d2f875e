package io.reviewloop.ui.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.database.DatabaseOutage;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

class McpServletFactoryTest {
    @Test
    void aDatabaseOutageIsReportedWithTheSameMessageAsOverRest() {
        var outage = new CannotGetJdbcConnectionException("No connection", new SQLTransientConnectionException());

        assertThat(McpServletFactory.explain("get_loop", outage)).isEqualTo(DatabaseOutage.MESSAGE);
    }
}
