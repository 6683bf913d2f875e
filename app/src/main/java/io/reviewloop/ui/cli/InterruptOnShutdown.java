package io.reviewloop.ui.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C into an interrupt, so that a command ends its processes and deletes files that may hold a login. */
final class InterruptOnShutdown implements AutoCloseable {
    private final CountDownLatch cleanedUp = new CountDownLatch(1);

    InterruptOnShutdown() {
        Thread commandThread = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                if (cleanedUp.getCount() > 0) {
                    commandThread.interrupt();
                    cleanedUp.await(25, TimeUnit.SECONDS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    @Override
    public void close() {
        cleanedUp.countDown();
    }
}
