package io.reviewloop.loop;

import java.time.Instant;

/** Takes a loop's notifications, in the transaction that records what they announce. */
public interface NotificationQueue {
    /** Returns false if the loop already has a notification with the same type and deduplication key. */
    boolean add(Notification notification, String deduplicationKey, Instant now);
}
