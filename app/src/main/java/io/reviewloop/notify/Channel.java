package io.reviewloop.notify;

/** A way to reach people. */
public interface Channel {
    /** Sends a notification, given as its JSON. Every wait in here has a time limit. */
    void send(String notification) throws Undelivered;
}
