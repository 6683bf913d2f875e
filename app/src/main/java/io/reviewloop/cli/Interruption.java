package io.reviewloop.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C into an interrupt of the command, so that it ends its processes and removes its files, which can hold a login. */
final class Interruption implements AutoCloseable {
    private final CountDownLatch cleanedUp = new CountDownLatch(1);

    Interruption() {
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                if (cleanedUp.getCount() > 0) {
                    command.interrupt();
                    cleanedUp.await(10, TimeUnit.SECONDS);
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
