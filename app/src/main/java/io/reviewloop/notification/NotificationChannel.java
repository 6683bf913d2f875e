package io.reviewloop.notification;

/** A destination for notifications, such as Slack or email. */
public interface NotificationChannel {
    /** Sends a notification, given as JSON. Implementations must put a timeout on every blocking call. */
    void send(String notification);
}
