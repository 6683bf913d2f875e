package io.reviewloop.platform.database;

import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Keeps slow calls out of transactions, whose locks they would hold until PostgreSQL aborts them after 20 s. */
public final class TransactionAssertions {
    private TransactionAssertions() {}

    /** Throws if this thread is in a transaction. {@code call} names the operation for the error message. */
    public static void requireNoTransaction(String call) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(call + " is not allowed inside a database transaction");
        }
    }
}
