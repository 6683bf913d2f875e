package io.reviewloop.ledger;

import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Keeps slow calls out of database transactions. PostgreSQL ends a transaction that is idle for 20 s, so a call that
 * stalls would lose the work that the transaction was about to store, and hold its locks until then.
 */
public final class TransactionGuard {
    private TransactionGuard() {}

    /** Throws if this thread is in a transaction. {@code call} names what was about to happen. */
    public static void requireNoTransaction(String call) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(call + " is not allowed inside a database transaction");
        }
    }
}
