package io.reviewloop.notification;

import java.util.List;

/** A rendered notification. It is all plain text, which a channel must not let be interpreted as markup. */
record NotificationMessage(String id, String headline, List<String> paragraphs, List<Link> links) {
    record Link(String label, String url) {}
}
