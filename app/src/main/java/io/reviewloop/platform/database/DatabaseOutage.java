package io.reviewloop.platform.database;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Distinguishes a temporarily unavailable database from an incorrect SQL statement. */
public final class DatabaseOutage {
    public static final String MESSAGE =
            "The database does not answer, or is out of resources. Check PostgreSQL and its disk. ReviewLoop continues automatically when it is back.";

    /** A connection error, an idle session timeout, a read-only standby, insufficient resources, a shutdown. */
    private static final String TRANSIENT_SQL_STATES = "08...|25P03|25006|53...|57P0.";

    private DatabaseOutage() {}

    public static boolean isCauseOf(Throwable failure) {
        return ExceptionUtils.stream(failure).anyMatch(cause -> cause instanceof SQLException sql && isOutage(sql));
    }

    private static boolean isOutage(SQLException failure) {
        return failure instanceof SQLTransientConnectionException
                || String.valueOf(failure.getSQLState()).matches(TRANSIENT_SQL_STATES)
                || "Connection is closed".equals(failure.getMessage());
    }
}
