package io.reviewloop.notification;

import java.util.List;

/**
 * A rendered notification. All of it is plain text, and each channel must prevent it from being interpreted as markup.
 */
record NotificationMessage(String id, String headline, List<String> paragraphs, List<Link> links) {
    record Link(String label, String url) {}
}
