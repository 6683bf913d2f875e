package io.reviewloop.notify;

import java.io.IOException;

/** A way to reach people. */
public interface Channel {
    /** Stored with each delivery, so it must not change. */
    String name();

    /**
     * Sends a notification, given as its JSON.
     *
     * @throws IOException if it may not have arrived; the message is stored, and so holds no secret
     */
    void send(String notification) throws IOException;
}
