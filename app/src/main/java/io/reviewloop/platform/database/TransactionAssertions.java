package io.reviewloop.platform.database;

import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Keeps slow calls out of database transactions. PostgreSQL ends a transaction that is idle for 20 s, so a stalled call
 * would hold the transaction's locks until then and lose its uncommitted work.
 */
public final class TransactionAssertions {
    private TransactionAssertions() {}

    /** Throws if this thread is in a transaction. {@code call} names the operation for the error message. */
    public static void requireNoTransaction(String call) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(call + " is not allowed inside a database transaction");
        }
    }
}
