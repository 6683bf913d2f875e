package io.reviewloop.ledger;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.regex.Pattern;

/** Tells a database that does not answer just now from a statement that is wrong. */
public final class DatabaseOutage {
    public static final String MESSAGE =
            "The database does not answer, or has no room. Check PostgreSQL and its disk; ReviewLoop goes on by itself once it is back.";

    /** SQL states: connections, a session ended for idling, a standby that takes no writes, resources, shutdowns. */
    private static final Pattern PASSING = Pattern.compile("08...|25P03|25006|53...|57P0.");

    private DatabaseOutage() {}

    public static boolean explains(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLTransientConnectionException
                    || (cause instanceof SQLException sql
                            && (PASSING.matcher(String.valueOf(sql.getSQLState()))
                                            .matches()
                                    || "Connection is closed".equals(sql.getMessage())))) {
                return true;
            }
        }
        return false;
    }
}
