package io.reviewloop.testing;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails the next test that ends after a thread has died of an exception. Awaitility's own check does not work when tests
 * wait side by side, because each wait replaces the JVM's one handler. JUnit applies this extension to every class.
 */
public final class UncaughtExceptionCheck implements AfterEachCallback {
    private static final Queue<AssertionError> FAILURES = new ConcurrentLinkedQueue<>();

    static {
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> FAILURES.add(new AssertionError(
                "The thread %s has died. It may belong to a test that ran beside this one.".formatted(thread.getName()),
                failure)));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        AssertionError failure = FAILURES.poll();
        if (failure != null) {
            throw failure;
        }
    }
}
