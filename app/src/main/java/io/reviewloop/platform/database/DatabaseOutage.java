package io.reviewloop.platform.database;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.regex.Pattern;

/** Distinguishes a temporarily unavailable database from an incorrect SQL statement. */
public final class DatabaseOutage {
    public static final String MESSAGE =
            "The database does not answer, or is out of resources. Check PostgreSQL and its disk. ReviewLoop continues automatically when it is back.";

    /**
     * The SQL states for a connection error, an idle session timeout, a read-only standby, insufficient resources and a
     * shutdown.
     */
    private static final Pattern TRANSIENT_SQL_STATES = Pattern.compile("08...|25P03|25006|53...|57P0.");

    private DatabaseOutage() {}

    public static boolean isCauseOf(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLTransientConnectionException
                    || (cause instanceof SQLException sql
                            && (TRANSIENT_SQL_STATES
                                            .matcher(String.valueOf(sql.getSQLState()))
                                            .matches()
                                    || "Connection is closed".equals(sql.getMessage())))) {
                return true;
            }
        }
        return false;
    }
}
