package io.reviewloop.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.ledger.DatabaseOutage;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

class ServerTest {
    @Test
    void aDatabaseThatIsAwayIsNamedAsItIsOverRest() {
        var outage = new CannotGetJdbcConnectionException("No connection", new SQLTransientConnectionException());

        assertThat(Server.explain("get_loop", outage)).isEqualTo(DatabaseOutage.MESSAGE);
    }
}
